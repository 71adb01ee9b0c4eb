package androidctl.helper.screen;

import android.os.SystemClock;
import androidctl.helper.wire.Link;
import androidctl.helper.wire.Message;
import androidctl.helper.wire.Refusal;
import androidctl.helper.wire.Reply;

/** Waits for a screen to be still by comparing fresh trees, since a screen can move in silence, or never be quiet. */
public final class Settler {
    /** Longer than the 100 ms in which views batch their changes. */
    private static final long STILL_MS = 150;
    /** For an app to show any sign of input. */
    private static final long REACTION_MS = 1000;
    /** From the first change. A screen that is moving still is sent as it is. */
    private static final long MOVING_MS = 700;
    /** The same while a list glides, which it will soon stop doing. */
    private static final long GLIDING_MS = 3000;
    /** For a field that has just got the focus. A keyboard that came up later could take the next touch. */
    private static final long KEYBOARD_MS = 500;
    /** For a window or a web page to describe itself. */
    private static final long LATE_TREE_MS = 2500;

    private static final long BETWEEN_LOOKS_MS = 25;
    private static final long BETWEEN_SILENT_LOOKS_MS = 200;

    private final Slot slot;
    private Scene last;
    private boolean lastWasStill;

    public Settler(Slot slot) {
        this.slot = slot;
    }

    /** A screen that cannot be read is no failure, because keys and points work without it. */
    public void read(int display, boolean withScenery, boolean followsInput, Message reply)
            throws InterruptedException {
        long start = SystemClock.uptimeMillis();
        try {
            slot.take();
            settle(new View(display, withScenery, start), followsInput, reply);
        } catch (Refusal refusal) {
            refusal.addTo(reply, Reply.UNREADABLE);
        }
    }

    /** Reads the screen once it differs from a digest, or the time is up. It gives up, with none, when others wait. */
    public void watch(int display, long digest, int patienceMs, Link link, Message reply) throws InterruptedException {
        long giveUp = SystemClock.uptimeMillis() + patienceMs;
        long nextLook = 0;
        try {
            while (slot.isHeld() && !slot.isWanted() && !link.hasRequest()) {
                long now = SystemClock.uptimeMillis();
                View view = new View(display, false, now);
                if (now >= giveUp || now >= nextLook && view.look().digest != digest) {
                    settle(view, false, reply);
                    return;
                }
                nextLook = now >= nextLook ? now + BETWEEN_SILENT_LOOKS_MS : nextLook;
                if (slot.events.await(BETWEEN_LOOKS_MS)) {
                    nextLook = 0;
                    Thread.sleep(BETWEEN_LOOKS_MS);
                }
            }
        } catch (Refusal refusal) {
            refusal.addTo(reply, Reply.UNREADABLE);
        }
    }

    private void settle(View view, boolean followsInput, Message reply) throws Refusal, InterruptedException {
        Scene before = last;
        Scene scene = view.look();
        long start = SystemClock.uptimeMillis();
        boolean hasChanged = before == null || scene.digest != before.digest;
        boolean isStill = !hasChanged && !followsInput && lastWasStill;
        long firstChange = start;
        long lastChange = start;
        long lastGlide = start - STILL_MS;
        while (!isStill) {
            Thread.sleep(BETWEEN_LOOKS_MS);
            long now = SystemClock.uptimeMillis();
            Scene next = view.look();
            if (next.digest != scene.digest) {
                lastChange = SystemClock.uptimeMillis();
                firstChange = hasChanged ? firstChange : lastChange;
                hasChanged = true;
            }
            lastGlide = next.heights == scene.heights ? lastGlide : now;
            scene = next;
            if (now - firstChange < timeForMore(before, scene, hasChanged, followsInput)) {
                continue;
            }
            isStill = now - lastChange >= STILL_MS;
            if (now - firstChange >= (now - lastGlide < 2 * STILL_MS ? GLIDING_MS : MOVING_MS)) {
                break;
            }
        }
        last = scene;
        lastWasStill = isStill;
        reply.bytes(Reply.SCENE, scene.bytes).number(Reply.DIGEST, scene.digest).flag(Reply.UNSETTLED, !isStill);
    }

    /** How long this scene may just be the calm before another. */
    private static long timeForMore(Scene before, Scene scene, boolean hasChanged, boolean followsInput) {
        if (!hasChanged) {
            return followsInput ? REACTION_MS : 0;
        }
        // A page that stayed empty once, as a canvas does, is not waited for again.
        boolean isNewPage = scene.hasEmptyWebView && (before == null || !before.hasEmptyWebView);
        if (!scene.hasFront || isNewPage) {
            return LATE_TREE_MS;
        }
        boolean isNewField = scene.focusedField != 0 && before != null && scene.focusedField != before.focusedField;
        return followsInput && isNewField && !scene.hasKeyboard ? KEYBOARD_MS : 0;
    }

    private final class View {
        private final int display;
        private final boolean withScenery;
        private final long start;

        View(int display, boolean withScenery, long start) {
            this.display = display;
            this.withScenery = withScenery;
            this.start = start;
        }

        Scene look() throws Refusal {
            return new Scene(Windows.fresh(slot.held(), display), withScenery, slot.events.toastsSince(start));
        }
    }
}
