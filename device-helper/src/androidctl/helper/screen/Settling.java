package androidctl.helper.screen;

import java.util.Map;

/** Follows the looks of one read, and says when another is no longer worth taking. Times are in milliseconds. */
final class Settling {
    /** Longer than the 100 ms in which a web page batches its changes. */
    static final long STILL_MS = 150;
    /** Over two frames. What has moved once, and not again in that time, was put there and is not on its way. */
    private static final long JUMP_MS = 40;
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

    private final Occasion occasion;
    /** The stillness that is enough once the screen has answered. */
    private final long briefMs;
    /** Either is null when it is not known. */
    private final Scene before;

    private final Impression remembered;

    private final long began;

    private boolean hasChanged;
    private boolean wasAtRest;
    private boolean isLate;
    private boolean isInDoubt;
    private int moves;
    private long lookedAt;
    private long firstChange;
    private long lastSubstance;
    private long lastNumber;
    private long lastMove;
    private long lastGlide;
    private long lastNews;
    private long doubtSince;
    private long fadeEnd;
    private long heldUntil;

    /** `quietMs` is how long the first scene's content is known to have been as it is. */
    Settling(Occasion occasion, long briefMs, Settled last, Impression remembered, Scene first, long quietMs) {
        this.occasion = occasion;
        this.briefMs = briefMs;
        this.remembered = remembered;
        before = last == null ? null : last.scene;
        scene = first;
        began = lookedAt = firstChange = lastMove = first.takenAt;
        hasChanged = before == null || first.digest != before.digest;
        lastSubstance = lastNumber = began - quietMs;
        lastGlide = began - WARY_MS;
        followFade(before, first, began);
        judgeWords(first, began - quietMs);
        if (last != null && occasion != Occasion.AFTER_INPUT) {
            carryOn(last);
        }
    }

    /** A screen that is as the last read left it has been still since. */
    private void carryOn(Settled last) {
        if (!last.isAtRest || hasAnswered()) {
            return;
        }
        wasAtRest = true;
        lastMove = began - STILL_MS;
        lastSubstance = last.provenAt - STILL_MS;
        if (last.isStill && !hasChanged) {
            lastNumber = lastSubstance;
        }
        if (began - last.scene.takenAt < STILL_MS) {
            lastNews = Math.min(lastNews, last.watchedSince);
        }
    }

    /** Words that have changed with no input may be about to again, and would then pass for its effect. */
    private void judgeWords(Scene whole, long since) {
        isInDoubt = occasion.isBeforeInput()
                && (remembered == null || remembered.gist != whole.gist || remembered.isInDoubt);
        doubtSince = whole.takenAt;
        lastNews = isInDoubt ? since : since - WARY_MS;
    }

    /** After a transition, which says nothing about whether the screen that follows it ever rests. */
    void restart(long now) {
        firstChange = now;
        moves = 0;
    }

    /** Only a look from this time on counts. */
    void holdUntil(long time) {
        heldUntil = time;
    }

    /** A look can be held up by the app, so a change counts from its end, and stillness only up to its start. */
    void add(Scene next) {
        long end = next.takenAt;
        lookedAt = next.begunAt;
        if (next.digest != scene.digest) {
            firstChange = hasChanged ? firstChange : end;
            hasChanged = true;
            followFade(scene, next, end);
        }
        lastSubstance = next.substance == scene.substance ? lastSubstance : end;
        // A change that no hash has, as of a hint, counts as much as a number's.
        boolean isDetail = next.numbers != scene.numbers || next.digest != scene.digest && next.layout == scene.layout;
        lastNumber = isDetail ? end : lastNumber;
        lastGlide = next.heights == scene.heights ? lastGlide : end;
        if (next.layout != scene.layout) {
            lastMove = end;
            moves++;
        }
        if (next.gist != scene.gist) {
            lastNews = end;
            isInDoubt = occasion.isBeforeInput();
        }
        isLate |= before != null && next.gist == before.gist && lookedAt - began >= PROMPT_MS;
        // Windows register anew with a new connection, and a look that meets them at it gets part of a tree.
        boolean wasConnecting = before == null && next.windowIds != scene.windowIds;
        if (wasConnecting || awaitsContent(scene) && !awaitsContent(next)) {
            judgeWords(next, end);
            restart(end);
        }
        scene = next;
    }

    /** Time that has passed since the last look began shows nothing. */
    boolean isOver() {
        return lookedAt >= overAt();
    }

    /** When a look could next tell something, even if the screen has not changed. */
    long nextDeadline() {
        return lookedAt < began + PROMPT_MS ? Math.min(overAt(), began + PROMPT_MS) : overAt();
    }

    /** Whether the screen is likely to change again with the next frame. */
    boolean isAstir() {
        return lookedAt - Math.max(firstChange, Math.max(lastMove, lastSubstance)) < JUMP_MS;
    }

    private long overAt() {
        long patience = lookedAt - lastGlide < 2 * STILL_MS ? GLIDING_MS : MOVING_MS;
        boolean numbersMatter = !isBrief() && !occasion.isBeforeInput();
        long calm = Math.min(numbersMatter ? stillAt() : restsAt(), firstChange + patience);
        long sure = occasion == Occasion.BEFORE_OPEN_INPUT && isInDoubt
                ? Math.min(lastNews + WARY_MS, doubtSince + 2 * WARY_MS)
                : 0;
        return Math.max(Math.max(calm, sure), Math.max(firstChange + timeForMore(), Math.max(fadeEnd, heldUntil)));
    }

    private long restsAt() {
        return Math.max(lastSubstance + stillMs(), lastMove + (moves > 1 || scene.hasPage ? STILL_MS : JUMP_MS));
    }

    private long stillAt() {
        return Math.max(restsAt(), lastNumber + stillMs());
    }

    private long stillMs() {
        if (occasion == Occasion.BEFORE_DRAG && wasAtRest && !hasAnswered()) {
            return 0;
        }
        return isBrief() ? briefMs : STILL_MS;
    }

    private boolean isBrief() {
        return briefMs < STILL_MS && hasAnswered() && !scene.hasPage;
    }

    /** Whether more than numbers differs from the last read. */
    private boolean hasAnswered() {
        return before == null || scene.substance != before.substance || scene.layout != before.layout;
    }

    /** Whether the screen was at rest, but not yet for as long as a read usually waits. */
    boolean endedEarly() {
        return lookedAt >= restsAt() && lookedAt < lastSubstance + STILL_MS;
    }

    Settled result() {
        Settled result = new Settled();
        result.scene = scene;
        result.isAtRest = lookedAt >= restsAt();
        result.isStill = lookedAt >= stillAt();
        result.provenAt = lastSubstance + STILL_MS;
        boolean mayBeRepeated = occasion.isBeforeInput() && occasion != Occasion.BEFORE_OPEN_INPUT;
        result.watchedSince = mayBeRepeated ? lastNews : lookedAt;
        boolean remainsInDoubt = isInDoubt && lookedAt - lastNews < WARY_MS;
        result.isRestless = occasion == Occasion.BEFORE_OPEN_INPUT && remainsInDoubt
                || !result.isAtRest && lookedAt - lastNews < 2 * STILL_MS;
        // A brief read is too short to clear a page of suspicion.
        boolean wasInDoubt =
                remembered != null && remembered.isInDoubt && before != null && before.frontWindow == scene.frontWindow;
        result.isInDoubt = result.isRestless || remainsInDoubt || wasInDoubt && isBrief();
        result.isPrompt = occasion == Occasion.AFTER_INPUT && before != null && !isLate;
        return result;
    }

    /** How long this scene may just be the calm before another. */
    private long timeForMore() {
        boolean followsInput = occasion == Occasion.AFTER_INPUT;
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
