package androidctl.views.system;

import android.view.InputEvent;
import android.view.KeyEvent;
import android.view.MotionEvent;
import android.view.ViewRootImpl;
import androidctl.helper.service.Injector;
import androidx.test.platform.app.InstrumentationRegistry;
import java.lang.reflect.Field;
import java.util.List;
import java.util.stream.Stream;
import org.robolectric.util.ReflectionHelpers;

/** A fake of the input dispatcher, which hands events to the real input pipeline of a window. */
public final class Touches implements Injector {
    public int fingers;

    private final Device device;
    private Desk.Pane touched;
    private int entriesBefore;
    private boolean hasMoved;
    private String possibleMiss;

    Touches(Device device) {
        this.device = device;
    }

    @Override
    public void check() {
        // It needs nothing.
    }

    @Override
    public void inject(InputEvent event, int display, int waiting) {
        if (device.faults.contains("InputBlocked")) {
            throw new SecurityException(
                    "Injecting input events requires the caller to have the INJECT_EVENTS permission.");
        }
        Device.onMain(() -> {
            if (event instanceof MotionEvent touch) {
                touch(touch, display);
            } else {
                press((KeyEvent) event, display);
            }
            return null;
        });
    }

    private void touch(MotionEvent event, int display) {
        int action = event.getActionMasked();
        boolean begins = action == MotionEvent.ACTION_DOWN || action == MotionEvent.ACTION_POINTER_DOWN;
        // Android 15 refuses an event that does not follow from the one before.
        if (event.getPointerCount() != fingers + (begins ? 1 : 0)) {
            throw new IllegalArgumentException("with " + fingers + " fingers down: " + event);
        }
        if (action == MotionEvent.ACTION_DOWN) {
            begin((int) event.getX(), (int) event.getY(), display);
        }
        hasMoved |= action == MotionEvent.ACTION_MOVE;
        fingers += begins
                ? 1
                : action == MotionEvent.ACTION_MOVE ? 0 : action == MotionEvent.ACTION_CANCEL ? -fingers : -1;
        if (touched != null && touched.root().isAttachedToWindow()) {
            event.offsetLocation(-touched.frame().left, -touched.frame().top);
            deliver(touched, event);
        }
        if (action == MotionEvent.ACTION_UP) {
            possibleMiss = hasMoved ? "swipe nothing" : "tap nothing";
        }
    }

    /** A view may take a while to click, so only later does it show that the last touch hit nothing. */
    void noteMiss() {
        if (possibleMiss != null && device.journal.size() == entriesBefore) {
            device.record(possibleMiss);
        }
        possibleMiss = null;
    }

    /** At once, so that it has been handled when the injection returns. */
    private static void deliver(Desk.Pane pane, InputEvent event) {
        // Robolectric's key map gives a letter even with Ctrl, so a field would take the shortcut for text.
        if (event instanceof KeyEvent key && key.isCtrlPressed() && key.getAction() == KeyEvent.ACTION_DOWN) {
            pane.root().dispatchKeyShortcutEvent(key);
            return;
        }
        ViewRootImpl window = pane.root().getViewRootImpl();
        window.enqueueInputEvent(event);
        ReflectionHelpers.callInstanceMethod(window, "doProcessInputEvents");
    }

    private void begin(int x, int y, int display) {
        List<Desk.Pane> panes = device.desk.panes(display);
        noteMiss();
        InstrumentationRegistry.getInstrumentation().setInTouchMode(true);
        entriesBefore = device.journal.size();
        hasMoved = false;
        // A window that takes the focus is modal, and takes the touches around it too.
        touched = panes.stream()
                .filter(pane -> pane.frame().contains(x, y) || pane.takesFocus())
                .findFirst()
                .orElse(null);
        if (display == 0 && device.desk.hasKeyboard && Desk.KEYBOARD.contains(x, y)) {
            device.record("tap keyboard");
            touched = null;
        }
    }

    private static String nameOf(int code) {
        return Stream.of(KeyEvent.class.getFields())
                .map(Field::getName)
                .filter(name -> name.startsWith("KEYCODE_") && KeyEvent.keyCodeFromString(name) == code)
                .findFirst()
                .orElseThrow()
                .substring("KEYCODE_".length());
    }

    private void press(KeyEvent event, int display) {
        noteMiss();
        int code = event.getKeyCode();
        boolean isTyped = event.isPrintingKey() || code == KeyEvent.KEYCODE_SPACE || KeyEvent.isModifierKey(code);
        if (event.getAction() == KeyEvent.ACTION_DOWN && event.getRepeatCount() == 0 && !isTyped) {
            device.record("key " + nameOf(code));
        }
        if (code != KeyEvent.KEYCODE_BACK && code != KeyEvent.KEYCODE_HOME) {
            device.desk.panes(display).stream()
                    .filter(Desk.Pane::takesFocus)
                    .findFirst()
                    .ifPresent(pane -> deliver(pane, event));
        } else if (event.getAction() == KeyEvent.ACTION_UP && code == KeyEvent.KEYCODE_BACK) {
            device.desk.goBack();
        } else if (event.getAction() == KeyEvent.ACTION_UP) {
            device.desk.bringToFront("com.android.launcher3");
        }
    }
}
