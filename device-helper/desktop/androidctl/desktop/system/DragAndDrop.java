package androidctl.desktop.system;

import android.content.ClipData;
import android.os.Binder;
import android.os.IBinder;
import android.view.DragEvent;
import android.view.InputDevice;
import android.view.MotionEvent;
import androidctl.desktop.plumbing.Call;
import org.robolectric.util.ReflectionHelpers;

/** A drag that an app has handed to the window manager. It stays within the window where it began. */
final class DragAndDrop {
    private final Device device;
    private WindowState window;
    private ClipData data;

    DragAndDrop(Device device) {
        this.device = device;
    }

    IBinder start(WindowState source, Call call) {
        if (device.input.fingers() == 0) {
            return null;
        }
        window = source;
        data = call.first(ClipData.class);
        // The touch now belongs to the drag.
        MotionEvent cancel = MotionEvent.obtain(0, 0, MotionEvent.ACTION_CANCEL, 0, 0, 0);
        cancel.setSource(InputDevice.SOURCE_TOUCHSCREEN);
        Device.after(0, () -> InputDispatcher.deliver(source, cancel));
        send(
                DragEvent.ACTION_DRAG_STARTED,
                call.all(float.class).get(0),
                call.all(float.class).get(1),
                false);
        return new Binder();
    }

    /** Says whether a drag is under way, and so has used this touch. */
    boolean takes(MotionEvent event) {
        if (window == null) {
            return false;
        }
        switch (event.getAction()) {
            case MotionEvent.ACTION_MOVE -> send(DragEvent.ACTION_DRAG_LOCATION, event.getX(), event.getY(), false);
            case MotionEvent.ACTION_UP -> send(DragEvent.ACTION_DROP, event.getX(), event.getY(), false);
            default -> end(false);
        }
        return true;
    }

    void end(boolean wasDropped) {
        send(DragEvent.ACTION_DRAG_ENDED, 0, 0, wasDropped);
        window = null;
    }

    private void send(int action, float x, float y, boolean result) {
        DragEvent event = ReflectionHelpers.callConstructor(DragEvent.class);
        ReflectionHelpers.setField(event, "mAction", action);
        ReflectionHelpers.setField(event, "mX", x);
        ReflectionHelpers.setField(event, "mY", y);
        ReflectionHelpers.setField(event, "mDragResult", result);
        ReflectionHelpers.setField(event, "mClipDescription", data == null ? null : data.getDescription());
        ReflectionHelpers.setField(event, "mClipData", action == DragEvent.ACTION_DROP ? data : null);
        window.root.dispatchDragEvent(event);
    }
}
