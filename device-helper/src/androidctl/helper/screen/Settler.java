package androidctl.helper.screen;

import android.os.SystemClock;
import androidctl.helper.wire.Link;
import androidctl.helper.wire.Message;
import androidctl.helper.wire.Refusal;
import androidctl.helper.wire.Schema.ReplyField;

/** Waits for a screen to be still by comparing fresh trees, since a screen can move in silence, or never be quiet. */
public final class Settler {
    /** The stillness that a read waits for, unless the host asks for less. */
    public static final long STILL_MS = Settling.STILL_MS;

    /** For an activity to start, and its window to come to rest. */
    private static final long TRANSITION_MS = 4000;
    /** For all the waits of one read together. */
    private static final long LONGEST_MS = 6000;
    /** Views gather their changes for this long before they send an event. */
    private static final long EVENT_DELAY_MS = 100;

    private final Slot slot;
    private final Transitions transitions;
    private Settled last;
    private Impression remembered;
    private boolean foundNothingNew;

    public Settler(Slot slot, Transitions transitions) {
        this.slot = slot;
        this.transitions = transitions;
    }

    /** Takes over what another helper last saw. */
    public void recall(String impression) {
        remembered = Impression.parse(impression);
    }

    /** Whether the last read found the screen of the one before, with no input and no event between them. */
    public boolean foundNothingNew() {
        return foundNothingNew;
    }

    /** A screen that cannot be read is no failure, because keys and points work without it. */
    public void read(int display, boolean withScenery, Occasion occasion, long briefMs, Message reply)
            throws InterruptedException {
        foundNothingNew = false;
        Eye eye = new Eye(slot, display, withScenery, lastScene());
        try {
            slot.take();
            settle(eye, eye.look(), occasion, briefMs, reply);
        } catch (Refusal refusal) {
            refusal.addTo(reply, ReplyField.UNREADABLE);
        }
    }

    /** Reads the screen once it differs from a digest, or the time is up. It gives up, with none, when others wait. */
    public void watch(int display, long digest, int patienceMs, long briefMs, Link link, Message reply)
            throws InterruptedException {
        foundNothingNew = false;
        long giveUp = SystemClock.uptimeMillis() + patienceMs;
        long nextLook = 0;
        Scene seen = lastScene();
        try {
            while (slot.isHeld() && !slot.isWanted() && !link.hasRequest()) {
                long now = SystemClock.uptimeMillis();
                if (slot.events.awaitNews(Math.min(nextLook, now + Eye.OFTEN_MS)) || now >= nextLook) {
                    Eye eye = new Eye(slot, display, false, seen);
                    eye.rest();
                    seen = eye.look();
                    if (seen.digest != digest || seen.begunAt >= giveUp) {
                        settle(eye, seen, Occasion.LOOK, briefMs, reply);
                        return;
                    }
                    nextLook = Math.min(giveUp, seen.takenAt + Eye.SELDOM_MS);
                }
            }
        } catch (Refusal refusal) {
            refusal.addTo(reply, ReplyField.UNREADABLE);
        }
    }

    private Scene lastScene() {
        return last == null ? null : last.scene;
    }

    private void settle(Eye eye, Scene first, Occasion occasion, long briefMs, Message reply)
            throws Refusal, InterruptedException {
        long start = first.begunAt;
        long endOfTransitions = start + TRANSITION_MS;
        long quietMs = occasion == Occasion.AFTER_INPUT ? 0 : quietMs(first);
        if (last != null && mayHaveChangedUnseen(first)) {
            last.provenAt = first.takenAt - quietMs + STILL_MS;
        }
        Settling settling = new Settling(occasion, briefMs, last, remembered, first, quietMs);
        boolean isCurrent = false;
        while (true) {
            long now = SystemClock.uptimeMillis();
            if (now < endOfTransitions && transitions.hasNewWindows(settling.scene)) {
                settling.holdUntil(transitions.awaitRest(settling.scene, endOfTransitions));
                settling.restart(SystemClock.uptimeMillis());
                // The next event is likely to say where the window has come to rest.
                slot.events.forgetNews();
            } else if (settling.isOver() || now - start >= LONGEST_MS) {
                // Only the default display is sure to have a focus.
                isCurrent = eye.display != 0 || transitions.isCurrent(settling.scene, now >= endOfTransitions);
                if (isCurrent || now >= endOfTransitions) {
                    break;
                }
                transitions.awaitFocus(endOfTransitions);
                settling.holdUntil(SystemClock.uptimeMillis() + Eye.OFTEN_MS);
                settling.restart(SystemClock.uptimeMillis());
            }
            long pause = settling.scene.isSilent || settling.isAstir() ? Eye.OFTEN_MS : Eye.SELDOM_MS;
            eye.await(pause, settling.nextDeadline());
            settling.add(eye.look());
        }
        foundNothingNew = occasion != Occasion.AFTER_INPUT
                && last != null
                && last.scene.digest == settling.scene.digest
                && slot.events.lastAt() < last.scene.begunAt;
        last = settling.result();
        last.isAtRest &= isCurrent;
        last.isStill &= isCurrent;
        remembered = new Impression(last.scene.gist, last.isInDoubt);
        reply.bytes(ReplyField.SCENE, last.scene.bytes).number(ReplyField.DIGEST, last.scene.digest);
        reply.flag(ReplyField.UNSETTLED, !last.isStill || last.isRestless).flag(ReplyField.RESTLESS, last.isInDoubt);
        reply.flag(ReplyField.PROMPT, last.isPrompt).flag(ReplyField.BRIEF, settling.endedEarly());
        reply.text(ReplyField.IMPRESSION, remembered.toString());
    }

    /** After a brief read, words that take turns can be found as they were left. */
    private boolean mayHaveChangedUnseen(Scene scene) {
        return last.scene.begunAt < last.provenAt
                && scene.begunAt - last.scene.takenAt >= STILL_MS
                && (scene.isSilent || slot.events.lastAt() > last.provenAt);
    }

    /** How long the scene's content has been the same, going by events. Silence counts only once they have come. */
    private long quietMs(Scene scene) {
        boolean sendsEvents =
                !scene.isSilent && last != null && slot.events.lastFrom(scene.frontWindow) > last.scene.takenAt;
        return sendsEvents ? Math.max(0, scene.begunAt - slot.events.lastAt() - EVENT_DELAY_MS) : 0;
    }
}
