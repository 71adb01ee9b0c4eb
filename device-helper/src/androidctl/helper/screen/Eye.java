package androidctl.helper.screen;

import android.os.SystemClock;
import androidctl.helper.wire.Refusal;

/** Takes the looks of one request, and paces them, because each runs on the app's own thread. */
final class Eye {
    /** Between looks at a screen that may be changing in silence. */
    static final long OFTEN_MS = 25;
    /** Between looks at one that should send an event when it changes. */
    static final long SELDOM_MS = 200;

    final int display;

    private final Slot slot;
    private final boolean withScenery;
    private final long start = SystemClock.uptimeMillis();
    private Scene previous;

    Eye(Slot slot, int display, boolean withScenery, Scene previous) {
        this.slot = slot;
        this.display = display;
        this.withScenery = withScenery;
        this.previous = previous;
    }

    Scene look() throws Refusal {
        slot.events.forgetNews();
        previous = new Scene(slot.held(), display, withScenery, slot.events.toastsSince(start), previous);
        return previous;
    }

    /** Leaves the app alone for as long as the last look took. */
    void rest() throws InterruptedException {
        if (previous != null) {
            long end = previous.takenAt + Math.min(previous.takenAt - previous.begunAt, SELDOM_MS);
            Thread.sleep(Math.max(0, end - SystemClock.uptimeMillis()));
        }
    }

    /** Rests, and then waits for an event or for that time. */
    void await(long time) throws InterruptedException {
        rest();
        slot.events.awaitNews(time);
    }
}
