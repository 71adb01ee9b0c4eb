package androidctl.desktop.apps;

import static android.view.accessibility.AccessibilityNodeInfo.*;

import android.os.Bundle;
import android.view.KeyEvent;
import android.view.View;
import android.view.accessibility.AccessibilityNodeInfo;

/**
 * A text field as Compose has it. A change is reported to the app, and comes back as the field's value only with the
 * next frame. Until then a selection is made from the old value, and an edit does not see a new selection.
 */
final class VirtualField {
    private record Value(String text, int start, int end) {
        Value replacingSelection(String with) {
            int cursor = start + with.length();
            return new Value(text.substring(0, start) + with + text.substring(end), cursor, cursor);
        }
    }

    private final View host;
    /** As of the last frame. */
    private Value composed;
    /** What edits are applied to. */
    private Value buffer;

    private Value reported;

    /** As a Flutter field with a formatter for digits. An edit that changes nothing brings no new description. */
    boolean isFlutterForDigits;

    private String predicted;

    VirtualField(View host, String text) {
        this.host = host;
        // Where a touch on the middle of a text leaves the cursor.
        composed = buffer = reported = new Value(text, text.length() / 2, text.length() / 2);
    }

    String text() {
        return composed.text;
    }

    void describe(AccessibilityNodeInfo info) {
        info.setEditable(true);
        info.setText(predicted == null ? composed.text : predicted);
        info.setTextSelection(composed.start, composed.end);
        info.addAction(AccessibilityAction.ACTION_SET_TEXT);
        info.addAction(AccessibilityAction.ACTION_SET_SELECTION);
    }

    boolean perform(int action, Bundle arguments) {
        if (action == ACTION_SET_TEXT) {
            String text = arguments.getString(ACTION_ARGUMENT_SET_TEXT_CHARSEQUENCE);
            predicted = isFlutterForDigits ? text : null;
            return edit(new Value(text, text.length(), text.length()));
        }
        return action == ACTION_SET_SELECTION
                && select(
                        arguments.getInt(ACTION_ARGUMENT_SELECTION_START_INT),
                        arguments.getInt(ACTION_ARGUMENT_SELECTION_END_INT));
    }

    boolean press(KeyEvent key) {
        int length = composed.text.length();
        if (key.isCtrlPressed()) {
            return key.getKeyCode() == KeyEvent.KEYCODE_A && select(0, length);
        }
        return switch (key.getKeyCode()) {
            case KeyEvent.KEYCODE_MOVE_END -> select(length, length);
            case KeyEvent.KEYCODE_MOVE_HOME -> select(0, 0);
            case KeyEvent.KEYCODE_DEL -> {
                int from = buffer.start == buffer.end ? Math.max(0, buffer.start - 1) : buffer.start;
                yield edit(new Value(buffer.text, from, buffer.end).replacingSelection(""));
            }
            default ->
                key.getUnicodeChar() >= ' '
                        && edit(buffer.replacingSelection(Character.toString(key.getUnicodeChar())));
        };
    }

    private boolean select(int start, int end) {
        return end <= composed.text.length() && report(new Value(composed.text, start, end));
    }

    private boolean edit(Value value) {
        if (isFlutterForDigits && !value.text.matches("\\d*")) {
            return true;
        }
        buffer = value;
        return report(value);
    }

    private boolean report(Value value) {
        reported = value;
        host.postOnAnimation(() -> {
            composed = buffer = reported;
            predicted = null;
            host.invalidate();
        });
        return true;
    }
}
