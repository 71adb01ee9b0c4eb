package androidctl.helper.screen;

import android.os.SystemClock;
import androidctl.helper.service.Animations;
import java.util.Objects;

/**
 * Finds out from the window manager what trees cannot show.
 *
 * <p>While a window slides in, accessibility reports it as standing still where it started. While an activity starts,
 * it goes on reporting the window before as the one with the focus.
 */
public final class Transitions {
    /** Android reports where a window has come to rest 35 ms later. */
    private static final long REPORT_MS = 70;
    /** Android's own animations are over by then. */
    private static final long USUAL_ANIMATION_MS = 500;

    /** Which window the window manager gives keys to. */
    public interface Focus {
        /** A name that is that window's alone. Null if none has the focus. */
        String current();

        /** After `current`: whether the default display is not about to get it, as it is off or another has it. */
        boolean isAway();
    }

    private final Animations animations;
    private final Focus focus;

    private int restingWindows;
    private long restedAt;
    private boolean hasAgreed;
    private String agreedFocus;
    private int agreedFront;

    public Transitions(Animations animations, Focus focus) {
        this.animations = animations;
        this.focus = focus;
    }

    boolean hasNewWindows(Scene scene) {
        return scene.windowIds != restingWindows;
    }

    /** Waits for the scene's windows to come to rest, and gives the time by which accessibility will know where. */
    long awaitRest(Scene scene, long giveUp) throws InterruptedException {
        restingWindows = scene.windowIds;
        if (animations.awaitEnd(giveUp - SystemClock.uptimeMillis())) {
            long now = SystemClock.uptimeMillis();
            // A window that is listed just after a transition came with it. No animation of its own is that short.
            restedAt = now - restedAt > REPORT_MS ? now : restedAt;
            return restedAt + REPORT_MS;
        }
        return SystemClock.uptimeMillis() + (hasAgreed && scene.frontWindow != agreedFront ? USUAL_ANIMATION_MS : 0);
    }

    /**
     * Whether the scene is of the window that has the focus now. If it `mustAgree`, what it finds is the norm from
     * now on, so that a display that stays without a focus is waited for only once.
     */
    boolean isCurrent(Scene scene, boolean mustAgree) {
        String now = focus.current();
        if (focus.isAway()) {
            hasAgreed = false;
            return true;
        }
        boolean isSame = hasAgreed && Objects.equals(now, agreedFocus);
        boolean isCurrent =
                isSame || now != null && (!hasAgreed || agreedFocus == null || scene.frontWindow != agreedFront);
        if (isCurrent || mustAgree) {
            hasAgreed = true;
            agreedFocus = now;
            agreedFront = scene.frontWindow;
        }
        return isCurrent;
    }

    /** Waits a while for an activity to start. Looking at the old one would only hold up its thread. */
    void awaitFocus(long giveUp) throws InterruptedException {
        animations.awaitEnd(giveUp - SystemClock.uptimeMillis());
    }
}
