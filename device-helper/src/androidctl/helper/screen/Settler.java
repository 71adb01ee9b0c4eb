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

    /** Words that stay for this long before input cannot be told from ones that never change, as with `uiautomator`. */
    private static final long WARY_MS = 1000;

    private static final long BETWEEN_LOOKS_MS = 25;
    private static final long BETWEEN_SILENT_LOOKS_MS = 200;

    public enum Occasion {
        LOOK,
        BEFORE_INPUT,
        AFTER_INPUT
    }

    private final Slot slot;
    private Scene last;
    private boolean lastWasStill;
    private boolean lastWasRestless;

    public Settler(Slot slot) {
        this.slot = slot;
    }

    /** A screen that cannot be read is no failure, because keys and points work without it. */
    public void read(int display, boolean withScenery, Occasion occasion, Message reply) throws InterruptedException {
        long start = SystemClock.uptimeMillis();
        try {
            slot.take();
            settle(new View(display, withScenery, start), occasion, reply);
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
                    settle(view, Occasion.LOOK, reply);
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

    private void settle(View view, Occasion occasion, Message reply) throws Refusal, InterruptedException {
        Scene before = last;
        boolean followsInput = occasion == Occasion.AFTER_INPUT;
        long start = SystemClock.uptimeMillis();
        Scene scene = view.look();
        boolean hasChanged = before == null || scene.digest != before.digest;
        // Words that have changed with no input may be about to again, and would then pass for its effect.
        boolean isWary = occasion == Occasion.BEFORE_INPUT
                && (before == null
                        || before.frontWindow == scene.frontWindow && (before.gist != scene.gist || lastWasRestless));
        boolean isStill = !hasChanged && !followsInput && !isWary && lastWasStill;
        boolean isRestless = false;
        long firstChange = start;
        long lastChange = start;
        long lastGlide = start - WARY_MS;
        long lastNews = isWary ? start : start - WARY_MS;
        for (boolean isOver = isStill; !isOver; ) {
            Thread.sleep(BETWEEN_LOOKS_MS);
            // A change counts from the start of the look that found it, so that two slow looks are enough.
            long lookedAt = SystemClock.uptimeMillis();
            Scene next = view.look();
            long now = SystemClock.uptimeMillis();
            if (next.digest != scene.digest) {
                lastChange = lookedAt;
                firstChange = hasChanged ? firstChange : lookedAt;
                hasChanged = true;
            }
            lastGlide = next.heights == scene.heights ? lastGlide : now;
            lastNews = next.gist == scene.gist ? lastNews : now;
            isStill = next.digest == scene.digest && now - lastChange >= STILL_MS;
            isRestless = isWary ? now - lastNews < WARY_MS : !isStill && now - lastNews < 2 * STILL_MS;
            scene = next;
            long patience = now - lastGlide < 2 * STILL_MS ? GLIDING_MS : MOVING_MS;
            isOver = (isStill || now - firstChange >= patience)
                    && now - firstChange >= timeForMore(before, scene, hasChanged, followsInput)
                    && !(isWary && isRestless && now - start < 2 * WARY_MS);
        }
        last = scene;
        lastWasStill = isStill;
        lastWasRestless = isRestless;
        reply.bytes(Reply.SCENE, scene.bytes).number(Reply.DIGEST, scene.digest);
        reply.flag(Reply.UNSETTLED, !isStill || isRestless).flag(Reply.RESTLESS, isRestless);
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
