package androidctl.helper.screen;

/** Why a screen is read, which decides how much doubt is worth waiting out. */
public enum Occasion {
    LOOK,
    /** Before a scroll, which presses nothing and so is not harmed by a late shift of the layout. */
    BEFORE_DRAG,
    /** Before input that will be judged by its own target, or by an element that is expected. */
    BEFORE_INPUT,
    /** Before input that any change may verify, so words that change by themselves have to be found out. */
    BEFORE_OPEN_INPUT,
    AFTER_INPUT;

    boolean isBeforeInput() {
        return this != LOOK && this != AFTER_INPUT;
    }
}
