package androidctl.helper.screen;

import android.os.SystemClock;
import androidctl.helper.wire.Link;
import androidctl.helper.wire.Message;
import androidctl.helper.wire.Refusal;
import androidctl.helper.wire.Schema.ReplyField;

/** Waits for a screen to be still by comparing fresh trees, since a screen can move in silence, or never be quiet. */
public final class Settler {
    /** For an activity to start, and its window to come to rest. */
    private static final long TRANSITION_MS = 4000;
    /** For all the waits of one read together. */
    private static final long LONGEST_MS = 6000;

    private static final long BETWEEN_LOOKS_MS = 25;
    private static final long BETWEEN_SILENT_LOOKS_MS = 200;

    public enum Occasion {
        LOOK,
        BEFORE_INPUT,
        AFTER_INPUT
    }

    private final Slot slot;
    private final Transitions transitions;
    private Scene last;
    private boolean lastWasStill;
    private Impression remembered;

    public Settler(Slot slot, Transitions transitions) {
        this.slot = slot;
        this.transitions = transitions;
    }

    /** Takes over what another helper last saw. */
    public void recall(String impression) {
        remembered = Impression.parse(impression);
    }

    /** A screen that cannot be read is no failure, because keys and points work without it. */
    public void read(int display, boolean withScenery, Occasion occasion, Message reply) throws InterruptedException {
        long start = SystemClock.uptimeMillis();
        try {
            slot.take();
            settle(new View(display, withScenery, start), occasion, reply);
        } catch (Refusal refusal) {
            refusal.addTo(reply, ReplyField.UNREADABLE);
        }
    }

    /** Reads the screen once it differs from a digest, or the time is up. It gives up, with none, when others wait. */
    public void watch(int display, long digest, int patienceMs, Link link, Message reply) throws InterruptedException {
        long giveUp = SystemClock.uptimeMillis() + patienceMs;
        long nextLook = 0;
        long pause = BETWEEN_LOOKS_MS;
        try {
            while (slot.isHeld() && !slot.isWanted() && !link.hasRequest()) {
                long now = SystemClock.uptimeMillis();
                View view = new View(display, false, now);
                if (now >= giveUp || now >= nextLook && view.look().digest != digest) {
                    settle(view, Occasion.LOOK, reply);
                    return;
                } else if (now >= nextLook) {
                    pause = view.pause;
                    nextLook = SystemClock.uptimeMillis() + BETWEEN_SILENT_LOOKS_MS;
                }
                if (slot.events.await(BETWEEN_LOOKS_MS)) {
                    nextLook = 0;
                    Thread.sleep(pause);
                }
            }
        } catch (Refusal refusal) {
            refusal.addTo(reply, ReplyField.UNREADABLE);
        }
    }

    private void settle(View view, Occasion occasion, Message reply) throws Refusal, InterruptedException {
        long start = SystemClock.uptimeMillis();
        long endOfTransitions = start + TRANSITION_MS;
        Scene first = view.look();
        Settling settling = new Settling(occasion, last, remembered, first, SystemClock.uptimeMillis());
        settling.isStill = lastWasStill && settling.isUntouched();
        boolean isOver = settling.isStill;
        boolean isCurrent = false;
        while (true) {
            long now = SystemClock.uptimeMillis();
            if (now < endOfTransitions && transitions.awaitNewWindows(settling.scene, endOfTransitions)) {
                settling.restart(SystemClock.uptimeMillis());
            } else if (isOver || now - start >= LONGEST_MS) {
                // Only the default display is sure to have a focus.
                isCurrent = view.display != 0 || transitions.isCurrent(settling.scene, now >= endOfTransitions);
                if (isCurrent || now >= endOfTransitions) {
                    break;
                }
                transitions.awaitFocus(endOfTransitions);
                Thread.sleep(BETWEEN_LOOKS_MS);
                settling.restart(SystemClock.uptimeMillis());
            } else {
                Thread.sleep(view.pause);
            }
            long lookedAt = SystemClock.uptimeMillis();
            Scene next = view.look();
            settling.add(next, lookedAt, SystemClock.uptimeMillis());
            isOver = settling.isOver(lookedAt);
        }
        last = settling.scene;
        lastWasStill = settling.isStill && isCurrent;
        remembered = new Impression(last.gist, settling.isRestless);
        reply.bytes(ReplyField.SCENE, last.bytes).number(ReplyField.DIGEST, last.digest);
        reply.flag(ReplyField.UNSETTLED, !lastWasStill || settling.isRestless)
                .flag(ReplyField.RESTLESS, settling.isRestless);
        reply.flag(ReplyField.PROMPT, settling.hasAnsweredPromptly());
        reply.text(ReplyField.IMPRESSION, remembered.toString());
    }

    private final class View {
        final int display;
        /** As long as the last look took, because looks run on the app's own thread. */
        long pause = BETWEEN_LOOKS_MS;

        private final boolean withScenery;
        private final long start;
        private Scene previous = last;

        View(int display, boolean withScenery, long start) {
            this.display = display;
            this.withScenery = withScenery;
            this.start = start;
        }

        Scene look() throws Refusal {
            long lookedAt = SystemClock.uptimeMillis();
            previous = new Scene(slot.held(), display, withScenery, slot.events.toastsSince(start), previous);
            long ms = SystemClock.uptimeMillis() - lookedAt;
            pause = Math.max(BETWEEN_LOOKS_MS, Math.min(ms, BETWEEN_SILENT_LOOKS_MS));
            return previous;
        }
    }
}
