package androidctl.helper.input;

import android.os.Bundle;
import android.text.InputType;
import android.view.accessibility.AccessibilityNodeInfo;
import android.view.accessibility.AccessibilityNodeInfo.AccessibilityAction;
import androidctl.helper.screen.Slot;
import androidctl.helper.screen.Windows;
import androidctl.helper.wire.Refusal;
import java.util.Arrays;

/** Text for the field that has the focus. It uses neither the clipboard nor a keyboard app of its own. */
public final class Typist {
    private final Slot slot;
    private final Keys keys;
    private final int display;

    public Typist(Slot slot, Keys keys, int display) {
        this.slot = slot;
        this.keys = keys;
        this.display = display;
    }

    /** At the cursor. Keys come first, because games, terminals and the boxes of a code take nothing else. */
    public void type(String text) throws Refusal, InterruptedException {
        if (Keys.canType(text)) {
            keys.type(text);
            return;
        }
        AccessibilityNodeInfo field = settableField();
        if (field == null) {
            throw needsKeys();
        }
        String old = field.isShowingHintText() || field.getText() == null
                ? ""
                : field.getText().toString();
        if (field.isPassword() && !old.isEmpty()) {
            throw new Refusal(Refusal.UNSUPPORTED, "nothing was typed: only ASCII can be added to a hidden text");
        }
        int anchor = within(old, field.getTextSelectionStart());
        int cursor = within(old, field.getTextSelectionEnd());
        String upToCursor = old.substring(0, Math.min(anchor, cursor)) + text;
        if (!setText(field, upToCursor + old.substring(Math.max(anchor, cursor)))) {
            throw needsKeys();
        }
        Bundle selection = new Bundle();
        selection.putInt(AccessibilityNodeInfo.ACTION_ARGUMENT_SELECTION_START_INT, upToCursor.length());
        selection.putInt(AccessibilityNodeInfo.ACTION_ARGUMENT_SELECTION_END_INT, upToCursor.length());
        field.performAction(AccessibilityNodeInfo.ACTION_SET_SELECTION, selection);
    }

    /** In place of all that is there. */
    public void fill(String text) throws Refusal, InterruptedException {
        AccessibilityNodeInfo field = settableField();
        // Setting the text would get past what a field for numbers, or one that only offers choices, lets a person
        // type.
        boolean isFreeText =
                field != null && (field.getInputType() & InputType.TYPE_MASK_CLASS) == InputType.TYPE_CLASS_TEXT;
        if (field != null && (isFreeText || !Keys.canType(text)) && setText(field, text)) {
            return;
        } else if (!Keys.canType(text)) {
            throw needsKeys();
        }
        keys.pressTogether(Arrays.asList("KEYCODE_CTRL_LEFT", "KEYCODE_A"));
        keys.pressEach(Arrays.asList("KEYCODE_DEL"));
        keys.type(text);
    }

    private AccessibilityNodeInfo settableField() throws Refusal, InterruptedException {
        AccessibilityNodeInfo field = Windows.focusedField(slot, display);
        return field != null && field.getActionList().contains(AccessibilityAction.ACTION_SET_TEXT) ? field : null;
    }

    private static int within(String text, int position) {
        return position < 0 || position > text.length() ? text.length() : position;
    }

    private static boolean setText(AccessibilityNodeInfo field, String text) {
        Bundle arguments = new Bundle();
        arguments.putCharSequence(AccessibilityNodeInfo.ACTION_ARGUMENT_SET_TEXT_CHARSEQUENCE, text);
        return field.performAction(AccessibilityNodeInfo.ACTION_SET_TEXT, arguments);
    }

    private static Refusal needsKeys() {
        return new Refusal(
                Refusal.UNSUPPORTED, "nothing was typed: what has the focus takes only keys, which carry only ASCII");
    }
}
