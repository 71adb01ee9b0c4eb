package androidctl.helper.input;

import android.os.Bundle;
import android.os.SystemClock;
import android.text.InputType;
import android.view.accessibility.AccessibilityNodeInfo;
import android.view.accessibility.AccessibilityNodeInfo.AccessibilityAction;
import androidctl.helper.screen.Slot;
import androidctl.helper.screen.Windows;
import androidctl.helper.wire.Refusal;
import androidctl.helper.wire.Schema.RefusalKind;
import java.util.List;

/** Text for the field that has the focus. It uses neither the clipboard nor a keyboard app of its own. */
public final class Typist {
    /** A virtual field shows a change only with its app's next frame, and until then works from what it had. */
    private static final long SLOWEST_FRAME_MS = 500;

    private static final long FRAME_MS = 16;

    private final Slot slot;
    private final Keys keys;
    private final int display;

    public Typist(Slot slot, Keys keys, int display) {
        this.slot = slot;
        this.keys = keys;
        this.display = display;
    }

    /** At the cursor. Keys come first, because games, terminals and the boxes of a code take nothing else. */
    public void type(String text, boolean followsEndKey) throws Refusal, InterruptedException {
        AccessibilityNodeInfo field = followsEndKey || !Keys.canType(text) ? settableField() : null;
        if (followsEndKey && field != null) {
            awaitFrame(field, textOf(field).length());
        }
        if (Keys.canType(text)) {
            keys.type(text);
            return;
        }
        if (field == null) {
            throw needsKeys();
        }
        String old = textOf(field);
        if (field.isPassword() && !old.isEmpty()) {
            throw new Refusal(RefusalKind.UNSUPPORTED, "nothing was typed: only ASCII can be added to a hidden text");
        }
        int anchor = within(old, field.getTextSelectionStart());
        int cursor = within(old, field.getTextSelectionEnd());
        String upToCursor = old.substring(0, Math.min(anchor, cursor)) + text;
        String whole = upToCursor + old.substring(Math.max(anchor, cursor));
        if (!setText(field, whole)) {
            throw needsKeys();
        }
        awaitFrame(field, whole.length());
        Bundle selection = new Bundle();
        selection.putInt(AccessibilityNodeInfo.ACTION_ARGUMENT_SELECTION_START_INT, upToCursor.length());
        selection.putInt(AccessibilityNodeInfo.ACTION_ARGUMENT_SELECTION_END_INT, upToCursor.length());
        field.performAction(AccessibilityNodeInfo.ACTION_SET_SELECTION, selection);
    }

    /** In place of all that is there. `deleting` is the keys that would empty it, or null if it holds too much. */
    public void fill(String text, List<String> deleting) throws Refusal, InterruptedException {
        AccessibilityNodeInfo field = settableField();
        if (field != null && (isFreeText(field) || !Keys.canType(text)) && setText(field, text)) {
            return;
        } else if (!Keys.canType(text)) {
            throw needsKeys();
        } else if (deleting == null) {
            throw new Refusal(
                    RefusalKind.UNSUPPORTED, "nothing was typed: the field holds too much to be emptied with keys");
        }
        // Not by selecting all: some vendors' fields then delete one character.
        keys.pressEach(deleting);
        keys.type(text);
    }

    /** Setting the text would get past what a field for numbers, or one that only offers choices, lets a person type. */
    private boolean isFreeText(AccessibilityNodeInfo field) throws Refusal, InterruptedException {
        return (field.getInputType() & InputType.TYPE_MASK_CLASS) == InputType.TYPE_CLASS_TEXT
                || Toolkit.of(field, slot.take()) == Toolkit.COMPOSE;
    }

    /** Waits until a virtual field has a text of this length, with the cursor at its end. */
    private void awaitFrame(AccessibilityNodeInfo field, int length) throws Refusal, InterruptedException {
        long giveUp = SystemClock.uptimeMillis() + (slot.take().isVirtual(field) ? SLOWEST_FRAME_MS : 0);
        while (SystemClock.uptimeMillis() < giveUp
                && (textOf(field).length() != length
                        || within(textOf(field), field.getTextSelectionStart()) != length)) {
            Thread.sleep(FRAME_MS);
            field.refresh();
        }
    }

    private static String textOf(AccessibilityNodeInfo field) {
        return field.isShowingHintText() || field.getText() == null
                ? ""
                : field.getText().toString();
    }

    private AccessibilityNodeInfo settableField() throws Refusal, InterruptedException {
        AccessibilityNodeInfo field = Windows.focusedField(slot.take(), display);
        return field != null && field.getActionList().contains(AccessibilityAction.ACTION_SET_TEXT) ? field : null;
    }

    private static int within(String text, int position) {
        return position < 0 || position > text.length() ? text.length() : position;
    }

    private boolean setText(AccessibilityNodeInfo field, String text) throws Refusal, InterruptedException {
        int cursor = field.getTextSelectionEnd();
        Bundle arguments = new Bundle();
        arguments.putCharSequence(AccessibilityNodeInfo.ACTION_ARGUMENT_SET_TEXT_CHARSEQUENCE, text);
        if (!field.performAction(AccessibilityNodeInfo.ACTION_SET_TEXT, arguments)) {
            return false;
        }
        // Only the cursor shows whether Flutter's app has taken the text.
        if (cursor >= 0 && cursor != text.length() && Toolkit.of(field, slot.take()) == Toolkit.FLUTTER) {
            awaitFrame(field, text.length());
            if (textOf(field).equals(text) && field.getTextSelectionEnd() == cursor) {
                throw new Refusal(RefusalKind.UNSUPPORTED, "the app did not accept the text");
            }
        }
        return true;
    }

    private static Refusal needsKeys() {
        return new Refusal(
                RefusalKind.UNSUPPORTED,
                "nothing was typed: what has the focus takes only keys, which carry only ASCII");
    }
}
