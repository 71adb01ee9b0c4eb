package androidctl.desktop.system;

import static android.view.WindowManager.LayoutParams.*;
import static org.robolectric.Shadows.shadowOf;

import android.graphics.Color;
import android.view.Gravity;
import android.view.View;
import android.view.WindowManager;
import android.view.inputmethod.InputMethodManager;
import android.widget.TextView;
import org.robolectric.RuntimeEnvironment;

/** A keyboard with no working keys. Apps ask for it as usual, and Android's own code pans or resizes them. */
public final class Keyboard {
    /** Longer than a still screen needs to count as settled, so that the helper has to wait for it. */
    private static final long DELAY_MS = 300;

    private final Device device;
    private final InputMethodManager manager =
            RuntimeEnvironment.getApplication().getSystemService(InputMethodManager.class);
    private View keys;

    Keyboard(Device device) {
        this.device = device;
        shadowOf(manager)
                .setSoftInputVisibilityHandler(isWanted -> Device.after(isWanted ? DELAY_MS : 0, this::follow));
    }

    boolean isShown() {
        return keys != null;
    }

    void hide() {
        manager.hideSoftInputFromWindow(null, 0, null);
    }

    /** A new window starts without the keyboard, unless it has asked for it or has no use for one. */
    void followFocus(WindowState window) {
        int wish = window.attrs.softInputMode & SOFT_INPUT_MASK_STATE;
        View focused = window.view().findFocus();
        if (wish >= SOFT_INPUT_STATE_VISIBLE && focused != null && focused.onCheckIsTextEditor()) {
            manager.showSoftInput(focused, 0);
        } else if (window.canBeKeyboardTarget()) {
            hide();
        }
    }

    private void follow() {
        if (device.faults.contains("NoKeyboard")) {
            hide();
        }
        boolean isWanted = shadowOf(manager).isSoftInputVisible();
        if (isWanted == isShown()) {
            return;
        } else if (isWanted) {
            keys = keys();
            int height = device.displays.keyboard().height();
            SystemBars.addAtEdge(keys, "InputMethod", TYPE_INPUT_METHOD, Gravity.BOTTOM, height);
        } else {
            keys.getContext().getSystemService(WindowManager.class).removeViewImmediate(keys);
            keys = null;
        }
        device.windows.session.layOutAll();
    }

    private View keys() {
        TextView view = new TextView(device.packages.context(Packages.KEYBOARD));
        view.setText("q w e r t y u i o p\na s d f g h j k l\nz x c v b n m");
        view.setTextSize(30);
        view.setGravity(Gravity.CENTER);
        view.setBackgroundColor(Color.LTGRAY);
        view.setOnClickListener(tapped -> device.truth.record("tap keyboard"));
        return view;
    }
}
