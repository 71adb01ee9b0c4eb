package androidctl.desktop.system;

import static android.view.WindowManager.LayoutParams.*;

import android.graphics.Rect;
import android.os.Build;
import android.os.IBinder;
import android.util.MergedConfiguration;
import android.view.DisplayCutout;
import android.view.IWindow;
import android.view.IWindowId;
import android.view.InsetsState;
import android.view.SurfaceControl;
import android.view.View;
import android.view.WindowManager.LayoutParams;
import android.view.WindowRelayoutResult;
import android.window.ClientWindowFrames;
import androidctl.desktop.plumbing.Call;
import androidctl.desktop.plumbing.Reflect;
import java.util.ArrayList;
import java.util.List;
import org.robolectric.shadow.api.Shadow;

/** `IWindowSession`: what an app's `ViewRootImpl` asks of the window manager, and what that tells it in turn. */
final class WindowSession {
    private static final int ADDED_IN_TOUCH_MODE = 1;
    private static final int ADDED_VISIBLE = 2;

    private final Device device;
    private final WindowManagerService windows;

    WindowSession(Device device, WindowManagerService windows) {
        this.device = device;
        this.windows = windows;
    }

    int addToDisplayAsUser(Call call) {
        LayoutParams attrs = call.first(LayoutParams.class);
        boolean isAttached = attrs.type >= FIRST_SUB_WINDOW && attrs.type <= LAST_SUB_WINDOW;
        WindowState window = new WindowState(
                call.first(IWindow.class),
                attrs,
                call.number(Build.VERSION.SDK_INT == 30 ? 2 : 1),
                isAttached ? windows.withToken(attrs.token) : null,
                device.activities.withToken(attrs.token));
        windows.all.add(window);
        layOut(window);
        call.first(InsetsState.class).set(insets(window), true);
        // API 30 wants the window's own frame. Later ones want its parent's, and work the rest out.
        Rect frame = call.first(Rect.class);
        if (Build.VERSION.SDK_INT == 30) {
            frame.set(window.frame);
        } else {
            frame.set(window.parent == null ? new Rect(0, 0, -1, -1) : window.parent.frame);
            call.first(float[].class)[0] = 1;
        }
        return ADDED_VISIBLE | (windows.isInTouchMode() ? ADDED_IN_TOUCH_MODE : 0);
    }

    void remove(Call call) {
        IWindow client = call.first(IWindow.class);
        windows.all.remove(windows.withToken(client == null ? call.first(IBinder.class) : client.asBinder()));
    }

    void relayoutAsync(Call call) {
        resize(call);
    }

    int relayout(Call call) {
        WindowState window = resize(call);
        if (window == null) {
            return 0;
        } else if (Build.VERSION.SDK_INT >= 35) {
            WindowRelayoutResult result = call.first(WindowRelayoutResult.class);
            describe(window, result.frames);
            fillIn(window, result.insetsState, result.mergedConfiguration, result.surfaceControl);
            return 0;
        }
        fillIn(
                window,
                call.first(InsetsState.class),
                call.first(MergedConfiguration.class),
                call.first(SurfaceControl.class));
        if (Build.VERSION.SDK_INT >= 31) {
            describe(window, call.first(ClientWindowFrames.class));
            return 0;
        }
        call.first(Rect.class).set(window.frame);
        return windows.isInTouchMode() ? ADDED_IN_TOUCH_MODE : 0;
    }

    private void fillIn(
            WindowState window, InsetsState insets, MergedConfiguration configuration, SurfaceControl control) {
        insets.set(insets(window), true);
        configuration.setGlobalConfiguration(device.displays.configuration());
        if (!window.wantsToShow) {
            control.release();
        } else if (!control.isValid()) {
            Reflect.call(Shadow.extract(control), "initializeNativeObject");
        }
        if (window.wantsToShow) {
            window.surface().allocate();
        }
    }

    private WindowState resize(Call request) {
        WindowState window = windows.withToken(request.first(IWindow.class).asBinder());
        if (window != null) {
            if (request.first(LayoutParams.class) != null) {
                window.attrs.copyFrom(request.first(LayoutParams.class));
            }
            int first = Build.VERSION.SDK_INT == 30 ? 1 : 0;
            window.requestedWidth = request.number(first);
            window.requestedHeight = request.number(first + 1);
            window.wantsToShow = request.number(first + 2) == View.VISIBLE;
            layOut(window);
        }
        return window;
    }

    void getDisplayFrame(Call call) {
        WindowState window = windows.withToken(call.first(IWindow.class).asBinder());
        call.first(Rect.class).set(window.displayFrame(device.displays, hasKeyboard(window)));
    }

    IWindowId getWindowId(Call call) {
        return new IWindowId.Default() {
            private final IBinder token = call.first(IBinder.class);

            @Override
            public IBinder asBinder() {
                return token;
            }
        };
    }

    boolean getInTouchMode(Call call) {
        return windows.isInTouchMode();
    }

    void setInTouchMode(Call call) {
        windows.setTouchMode(call.first(boolean.class));
    }

    IBinder performDrag(Call call) {
        return device.drag.start(windows.withToken(call.first(IWindow.class).asBinder()), call);
    }

    void reportDropResult(Call call) {
        device.drag.end(call.first(boolean.class));
    }

    /** Tells every window that the keyboard or the shape of the display has changed. */
    void layOutAll() {
        for (WindowState window : windows.all) {
            layOut(window);
            List<Object> facts = new ArrayList<>(List.of(
                    new MergedConfiguration(device.displays.configuration()),
                    insets(window),
                    false,
                    true,
                    window.display));
            if (Build.VERSION.SDK_INT == 30) {
                Reflect.call(window.client, "insetsChanged", insets(window));
                facts.addAll(
                        List.of(new Rect(window.frame), new Rect(), new Rect(), new Rect(), new Rect(window.frame)));
                facts.add(new DisplayCutout.ParcelableWrapper());
            } else {
                facts.add(describe(window, new ClientWindowFrames()));
            }
            Reflect.call(window.client, "resized", facts.toArray());
        }
    }

    private boolean hasKeyboard(WindowState window) {
        return device.keyboard.isShown() && window.canBeKeyboardTarget() && window.display == 0;
    }

    private void layOut(WindowState window) {
        window.layOut(device.displays, hasKeyboard(window));
    }

    private InsetsState insets(WindowState window) {
        return device.displays.insets(hasKeyboard(window));
    }

    private ClientWindowFrames describe(WindowState window, ClientWindowFrames frames) {
        frames.frame.set(window.frame);
        frames.displayFrame.set(window.displayFrame(device.displays, hasKeyboard(window)));
        frames.parentFrame.set(window.parentFrame(device.displays, hasKeyboard(window)));
        frames.attachedFrame = window.parent == null ? null : new Rect(window.parent.frame);
        return frames;
    }
}
