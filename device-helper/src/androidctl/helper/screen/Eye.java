package androidctl.helper.screen;

import android.os.SystemClock;
import androidctl.helper.wire.Refusal;

/** Takes the looks of one request, and paces them, because each runs on the app's own thread. */
final class Eye {
    /** Between looks at a screen that may be changing in silence. */
    static final long OFTEN_MS = 25;
    /** Between looks at one that should send an event when it changes. */
    static final long SELDOM_MS = 200;

    private static final long FRAME_MS = 16;

    final int display;

    private final Slot slot;
    private final boolean withScenery;
    private final long start = SystemClock.uptimeMillis();
    private Scene previous;
    /** What a look costs the app. One that took longer than the one before may only have waited for it. */
    private long costMs;

    Eye(Slot slot, int display, boolean withScenery, Scene previous) {
        this.slot = slot;
        this.display = display;
        this.withScenery = withScenery;
        this.previous = previous;
        costMs = previous == null ? 0 : msFor(previous);
    }

    Scene look() throws Refusal {
        slot.events.forgetNews();
        Scene next = new Scene(slot.held(), display, withScenery, slot.events.toastsSince(start), previous);
        costMs = previous == null ? msFor(next) : Math.min(msFor(previous), msFor(next));
        previous = next;
        return next;
    }

    private static long msFor(Scene scene) {
        return Math.min(scene.takenAt - scene.begunAt, SELDOM_MS);
    }

    /** Leaves the app alone for as long as a look takes, and at least for a frame. */
    void rest() throws InterruptedException {
        if (previous != null) {
            sleepUntil(previous.takenAt + Math.max(FRAME_MS, costMs));
        }
    }

    /** Waits for an event or a pause, but for the deadline instead if a look and its rest would run past that. */
    void await(long pauseMs, long deadline) throws InterruptedException {
        long due = Math.min(deadline, SystemClock.uptimeMillis() + pauseMs);
        rest();
        slot.events.awaitNews(due);
        if (SystemClock.uptimeMillis() + 2 * costMs > deadline) {
            sleepUntil(deadline);
        }
    }

    private static void sleepUntil(long time) throws InterruptedException {
        for (long now = SystemClock.uptimeMillis(); now < time; now = SystemClock.uptimeMillis()) {
            Thread.sleep(time - now);
        }
    }
}
