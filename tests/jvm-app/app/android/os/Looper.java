package android.os;

import java.util.concurrent.BlockingQueue;
import java.util.concurrent.LinkedBlockingQueue;

public final class Looper {
    private static final Looper MAIN = new Looper();
    final BlockingQueue<Message> queue = new LinkedBlockingQueue<>();

    public static Looper getMainLooper() {
        return MAIN;
    }

    public static void loop(Runnable first) {
        new Handler(MAIN).post(first);
        try {
            while (true) {
                Message message = MAIN.queue.take();
                message.target().dispatchMessage(message);
            }
        } catch (InterruptedException cause) {
            throw new IllegalStateException(cause);
        }
    }
}
