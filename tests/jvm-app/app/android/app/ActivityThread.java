package android.app;

import android.os.Binder;
import android.os.Looper;
import com.example.shop.Shop;
import java.io.IOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.net.Socket;

/** Serves each connection as a Binder call, and ends when its input does. */
public final class ActivityThread {
    private static final Application APPLICATION = new Shop();

    public static Application currentApplication() {
        return APPLICATION;
    }

    public static void main(String[] arguments) throws IOException {
        ServerSocket server = new ServerSocket(0, 50, InetAddress.getLoopbackAddress());
        Binder binder = new Binder();
        new Thread(() -> {
            try {
                while (true) {
                    Socket call = server.accept();
                    new Thread(() -> binder.execTransact(call), "binder").start();
                }
            } catch (IOException cause) {
                throw new IllegalStateException(cause);
            }
        }).start();
        new Thread(() -> {
            try {
                System.in.read();
            } catch (IOException cause) {
                cause.printStackTrace();
            }
            Runtime.getRuntime().halt(0);
        }).start();
        Looper.loop(() -> System.out.println("port " + server.getLocalPort()));
    }
}
