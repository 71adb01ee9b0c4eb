package androidctl.helper.screen;

import java.util.Map;

/** Follows the looks of one read, and says when another is no longer worth taking. Times are in milliseconds. */
final class Settling {
    /** Longer than the 100 ms in which views batch their changes. */
    private static final long STILL_MS = 150;
    /** For an app to show any sign of input. */
    private static final long REACTION_MS = 1000;
    /** Words that are still the same this long after input, and then change, may have done so by themselves. */
    private static final long PROMPT_MS = 400;
    /** From the first change. A screen that is moving still is sent as it is. */
    private static final long MOVING_MS = 700;
    /** The same while a list glides, which it will soon stop doing. */
    private static final long GLIDING_MS = 3000;
    /** For a field that has just got the focus. A keyboard that came up later could take the next touch. */
    private static final long KEYBOARD_MS = 500;
    /** For a window, a web page or Flutter to describe itself. */
    private static final long LATE_TREE_MS = 2500;
    /** Compose Navigation shows both pages for 700 ms, and moves neither. */
    private static final long CROSS_FADE_MS = 750;
    /** Fewer new labels than this are not a page. */
    private static final int LABELS_OF_A_PAGE = 3;
    /** Words that stay for this long before input cannot be told from ones that never change, as with `uiautomator`. */
    private static final long WARY_MS = 1000;

    Scene scene;
    boolean isStill;
    boolean isRestless;

    private final Settler.Occasion occasion;
    /** Either is null when it is not known. */
    private final Scene before;

    private final Impression remembered;

    private final long began;

    private boolean hasChanged;
    private boolean isLate;
    private boolean isWary;
    private long firstChange;
    private long lastChange;
    private long lastGlide;
    private long lastNews;
    private long warySince;
    private long fadeEnd;

    Settling(Settler.Occasion occasion, Scene before, Impression remembered, Scene first, long now) {
        this.occasion = occasion;
        this.before = before;
        this.remembered = remembered;
        scene = first;
        began = now;
        hasChanged = before == null || first.digest != before.digest;
        firstChange = lastChange = now;
        lastGlide = now - WARY_MS;
        followFade(before, first, now);
        judgeWords(first, now);
    }

    /** Whether it is as it was last time, and nothing has been done to it. */
    boolean isUntouched() {
        return !hasChanged && !isWary && occasion != Settler.Occasion.AFTER_INPUT;
    }

    boolean hasAnsweredPromptly() {
        return occasion == Settler.Occasion.AFTER_INPUT && before != null && !isLate;
    }

    /** Words that have changed with no input may be about to again, and would then pass for its effect. */
    private void judgeWords(Scene whole, long now) {
        isWary = occasion == Settler.Occasion.BEFORE_INPUT
                && (remembered == null || remembered.gist != whole.gist || remembered.isRestless);
        warySince = now;
        lastNews = isWary ? now : now - WARY_MS;
    }

    /** After a transition, which says nothing about whether the screen that follows it ever rests. */
    void restart(long now) {
        firstChange = now;
    }

    /** A look can be held up by the app, so a change counts from its end, and stillness only up to its start. */
    void add(Scene next, long start, long end) {
        if (next.digest != scene.digest) {
            lastChange = end;
            firstChange = hasChanged ? firstChange : end;
            hasChanged = true;
            followFade(scene, next, end);
        }
        isLate |= before != null && next.gist == before.gist && start - began >= PROMPT_MS;
        lastGlide = next.heights == scene.heights ? lastGlide : end;
        lastNews = next.gist == scene.gist ? lastNews : end;
        // Windows register anew with a new connection, and a look that meets them at it gets part of a tree.
        boolean wasConnecting = before == null && next.windowIds != scene.windowIds;
        if (wasConnecting || awaitsContent(scene) && !awaitsContent(next)) {
            judgeWords(next, end);
            restart(end);
        }
        isStill = start - lastChange >= STILL_MS;
        isRestless = isWary ? end - lastNews < WARY_MS : !isStill && end - lastNews < 2 * STILL_MS;
        scene = next;
    }

    /** `now` is when the last look began, since time that has passed unwatched shows nothing. */
    boolean isOver(long now) {
        long patience = now - lastGlide < 2 * STILL_MS ? GLIDING_MS : MOVING_MS;
        return (isStill || now - firstChange >= patience)
                && now - firstChange >= timeForMore()
                && now >= fadeEnd
                && !(isWary && isRestless && now - warySince < 2 * WARY_MS);
    }

    /** How long this scene may just be the calm before another. */
    private long timeForMore() {
        boolean followsInput = occasion == Settler.Occasion.AFTER_INPUT;
        if (!hasChanged) {
            return followsInput ? REACTION_MS : 0;
        } else if (awaitsContent(scene)) {
            return LATE_TREE_MS;
        }
        return followsInput && hasEnteredField() && !scene.hasKeyboard ? KEYBOARD_MS : 0;
    }

    /** A touch on a field that has the focus already shows the cursor's handle, which is a window. */
    private boolean hasEnteredField() {
        return scene.focusedField != 0
                && before != null
                && (scene.focusedField != before.focusedField
                        || !before.hasKeyboard && scene.windowIds != before.windowIds);
    }

    /**
     * A window that stayed empty once, as a canvas does, is not waited for again. Its id lasts only as long as the
     * connection, and so does a tree that is built on demand.
     */
    private boolean awaitsContent(Scene seen) {
        boolean wasEmpty = before != null && before.lacksContent && before.frontWindow == seen.frontWindow;
        return !seen.hasFront || seen.lacksContent && !wasEmpty;
    }

    /** A fade begins when a page's worth of labels joins others that stay in place. It is over when some go. */
    private void followFade(Scene old, Scene next, long now) {
        int kept = 0;
        for (Map.Entry<Integer, Integer> label : next.virtualLabels.entrySet()) {
            Integer place = old == null ? null : old.virtualLabels.get(label.getKey());
            if (place != null && !place.equals(label.getValue())) {
                fadeEnd = 0;
                return;
            }
            kept += place == null ? 0 : 1;
        }
        if (kept > 0 && next.virtualLabels.size() - kept >= LABELS_OF_A_PAGE) {
            fadeEnd = fadeEnd == 0 ? now + CROSS_FADE_MS : fadeEnd;
        } else if (old != null && kept < old.virtualLabels.size()) {
            fadeEnd = 0;
        }
    }
}
