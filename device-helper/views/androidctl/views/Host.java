package androidctl.views;

import static org.robolectric.Shadows.shadowOf;

import android.os.Build;
import android.os.Looper;
import androidctl.views.system.Device;
import androidctl.views.system.WindowsInPlace;
import java.io.IOException;
import java.io.OutputStream;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.time.Duration;
import java.util.concurrent.locks.LockSupport;
import org.junit.Test;
import org.junit.runner.RunWith;
import org.robolectric.RobolectricTestRunner;
import org.robolectric.RuntimeEnvironment;
import org.robolectric.annotation.Config;
import org.robolectric.annotation.ConscryptMode;
import org.robolectric.annotation.GraphicsMode;
import org.robolectric.shadows.ShadowChoreographer;

/** The main thread of the apps. Robolectric's clock stands still by itself, so this keeps it in step with the real one. */
@RunWith(RobolectricTestRunner.class)
@Config(
        sdk = {34, 36},
        qualifiers = "w360dp-h800dp-xxhdpi",
        shadows = WindowsInPlace.class)
@GraphicsMode(GraphicsMode.Mode.NATIVE)
@ConscryptMode(ConscryptMode.Mode.OFF)
public final class Host {
    /** On a busy computer the device's time slows down, and the helper's waits with it. */
    private static final long LONGEST_TICK_MS = 20;
    /** Each node that the helper reads waits for one turn of the loop. */
    private static final long TURN_NANOS = 200_000;

    private static final long IDLE_TURN_NANOS = 5_000_000;

    @Test
    public void serve() throws IOException {
        // Otherwise each frame of an animation would move the clock on.
        ShadowChoreographer.setPaused(true);
        ShadowChoreographer.setFrameDelay(Duration.ofMillis(16));
        RuntimeEnvironment.getApplication().getApplicationInfo().targetSdkVersion = Build.VERSION.SDK_INT;
        Device device = new Device();
        Thread parent = new Thread(Host::awaitEndOfInput);
        parent.start();
        try (ServerSocket server = new ServerSocket(0, 50, InetAddress.getLoopbackAddress())) {
            Control control = new Control(device);
            new Thread(() -> control.accept(server)).start();
            System.out.println("port " + server.getLocalPort());
            for (long last = System.nanoTime(); parent.isAlive(); ) {
                LockSupport.parkNanos(control.hasHelpers() ? TURN_NANOS : IDLE_TURN_NANOS);
                long ms = (System.nanoTime() - last) / 1_000_000;
                last += ms * 1_000_000;
                shadowOf(Looper.getMainLooper()).idleFor(Duration.ofMillis(Math.min(ms, LONGEST_TICK_MS)));
                device.noticeToasts();
            }
        }
    }

    private static void awaitEndOfInput() {
        try {
            System.in.transferTo(OutputStream.nullOutputStream());
        } catch (IOException ended) {
            // As good as its end.
        }
    }
}
