package androidctl.helper.screen;

/** Why a screen is read, which decides how much doubt is worth waiting out. */
public enum Occasion {
    LOOK,
    /** Before input that will be judged by its own target, or by an element that is expected. */
    BEFORE_INPUT,
    /** Before input that any change may verify, so words that change by themselves have to be found out. */
    BEFORE_OPEN_INPUT,
    AFTER_INPUT;

    boolean isBeforeInput() {
        return this == BEFORE_INPUT || this == BEFORE_OPEN_INPUT;
    }
}
