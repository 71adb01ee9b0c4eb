package androidctl.desktop.system;

import static android.view.WindowManager.LayoutParams.*;

import android.content.Context;
import android.graphics.Matrix;
import android.hardware.input.IInputManager;
import android.hardware.input.InputManager;
import android.hardware.input.InputManagerGlobal;
import android.os.Build;
import android.os.SystemClock;
import android.view.InputEvent;
import android.view.KeyEvent;
import android.view.MotionEvent;
import androidctl.desktop.plumbing.Call;
import androidctl.desktop.plumbing.Fakes;
import androidctl.desktop.plumbing.Reflect;
import androidctl.desktop.system.Composition.Layer;
import androidctl.helper.service.Injector;
import java.util.Queue;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentLinkedQueue;
import org.robolectric.util.ReflectionHelpers;

/** The input manager. It chooses a window for each injected event, and hands it to that window's real pipeline. */
public final class InputDispatcher {
    /** A key waits this long for a window to get the focus. */
    private static final long NO_FOCUS_MS = 5000;

    private record Pending(InputEvent event, CompletableFuture<Void> handled) {}

    private final Device device;
    private final Queue<Pending> queue = new ConcurrentLinkedQueue<>();
    private volatile int fingers;
    private WindowState touched;

    InputDispatcher(Device device) {
        this.device = device;
        Fakes.addService(Context.INPUT_SERVICE, IInputManager.class, this);
        // Robolectric has already made one, on its own service.
        ReflectionHelpers.setStaticField(
                Build.VERSION.SDK_INT >= 34 ? InputManagerGlobal.class : InputManager.class, "sInstance", null);
    }

    public int fingers() {
        return fingers;
    }

    int[] getInputDeviceIds(Call call) {
        return new int[0];
    }

    boolean injectInputEventToTarget(Call call) {
        return injectInputEvent(call);
    }

    boolean injectInputEvent(Call call) {
        if (device.faults.contains("InputBlocked")) {
            throw new SecurityException(
                    "Injecting input events requires the caller to have the INJECT_EVENTS permission.");
        }
        InputEvent event = call.first(InputEvent.class);
        if (event instanceof MotionEvent touch) {
            countFingers(touch);
        }
        Pending pending = new Pending(event.copy(), new CompletableFuture<>());
        pending.event.setDisplayId(event.getDisplayId());
        queue.add(pending);
        Device.after(0, this::update);
        // Having been delivered does not mean that the app has seen it.
        if (call.number(0) == Injector.UNTIL_HANDLED) {
            pending.handled.join();
        }
        return true;
    }

    /** Android 15 refuses an event that does not follow from the one before. */
    private synchronized void countFingers(MotionEvent event) {
        int action = event.getActionMasked();
        boolean begins = action == MotionEvent.ACTION_DOWN || action == MotionEvent.ACTION_POINTER_DOWN;
        if (event.getPointerCount() != fingers + (begins ? 1 : 0)) {
            throw new IllegalArgumentException("with " + fingers + " fingers down: " + event);
        }
        fingers = action == MotionEvent.ACTION_CANCEL
                ? 0
                : begins || action == MotionEvent.ACTION_MOVE ? event.getPointerCount() : fingers - 1;
    }

    void update() {
        for (Pending next; (next = queue.peek()) != null && !waitsForFocus(next.event); ) {
            queue.remove();
            try {
                if (next.event instanceof MotionEvent touch) {
                    dispatchTouch(touch);
                } else {
                    dispatchKey((KeyEvent) next.event);
                }
            } catch (RuntimeException thrown) {
                device.activities.crash(thrown);
            }
            next.handled.complete(null);
        }
    }

    private boolean waitsForFocus(InputEvent event) {
        return event instanceof KeyEvent
                && device.windows.focus() == null
                && SystemClock.uptimeMillis() - event.getEventTime() < NO_FOCUS_MS;
    }

    private void dispatchTouch(MotionEvent event) {
        Composition screen = device.windows.composition();
        int x = (int) event.getX();
        int y = (int) event.getY();
        boolean begins = event.getAction() == MotionEvent.ACTION_DOWN;
        if (begins) {
            device.windows.setTouchMode(true);
            touched = windowUnder(event, screen);
        }
        WindowState window = touched;
        Layer layer = screen.layers().stream()
                .filter(each -> window != null && device.windows.withToken(each.token()) == window)
                .findFirst()
                .orElse(null);
        device.truth.noteTouch(event.getAction());
        if (layer == null || window.view() == null) {
            return;
        }
        // Touches follow a window as it is shown, and not as accessibility was last told.
        Matrix toWindow = new Matrix();
        layer.transform().invert(toWindow);
        float[] point = {event.getX(), event.getY()};
        toWindow.mapPoints(point);
        event.offsetLocation(point[0] - event.getX(), point[1] - event.getY());
        if (!device.drag.takes(event) && !appIgnoresInput()) {
            deliver(window, event);
        }
        if (begins) {
            device.truth.noteReceiver(window, x, y);
        }
    }

    /** Those above it that have asked are told that the touch went elsewhere. */
    private WindowState windowUnder(MotionEvent event, Composition screen) {
        for (Layer layer : screen.on(event.getDisplayId())) {
            WindowState window = device.windows.withToken(layer.token());
            boolean isHit = layer.isModal() || layer.shownArea().contains((int) event.getX(), (int) event.getY());
            if (isHit && !layer.has(FLAG_NOT_TOUCHABLE)) {
                return window;
            } else if (window != null && layer.has(FLAG_WATCH_OUTSIDE_TOUCH)) {
                MotionEvent outside = event.copy();
                outside.setAction(MotionEvent.ACTION_OUTSIDE);
                deliver(window, outside);
            }
        }
        return null;
    }

    private void dispatchKey(KeyEvent event) {
        device.truth.noteKey(event);
        boolean isUp = event.getAction() == KeyEvent.ACTION_UP;
        ActivityRecord top = device.activities.top(Math.max(0, event.getDisplayId()));
        WindowState window = event.getDisplayId() <= 0
                ? device.windows.focus()
                : device.windows.find(each -> each.activity == top && each.isShown);
        if (event.getKeyCode() == KeyEvent.KEYCODE_HOME) {
            if (isUp) {
                device.activities.goHome();
            }
        } else if (window == null || window.view() == null || appIgnoresInput()) {
            return;
        } else if (event.getKeyCode() == KeyEvent.KEYCODE_BACK
                && device.keyboard.isShown()
                && window.canBeKeyboardTarget()) {
            // A field's list of suggestions sees it before the keyboard does.
            if (!window.view().dispatchKeyEventPreIme(event) && isUp) {
                device.keyboard.hide();
            }
        } else {
            deliver(window, event);
        }
    }

    private boolean appIgnoresInput() {
        return device.faults.contains("AppIgnoresInput");
    }

    static void deliver(WindowState window, InputEvent event) {
        boolean atOnce = true;
        Reflect.call(window.root, "enqueueInputEvent", event, atOnce);
    }
}
