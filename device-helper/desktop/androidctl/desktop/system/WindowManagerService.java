package androidctl.desktop.system;

import static android.view.WindowManager.LayoutParams.*;

import android.content.Context;
import android.graphics.Matrix;
import android.graphics.Rect;
import android.os.Build;
import android.os.IBinder;
import android.view.IWindowManager;
import android.view.IWindowSession;
import android.view.InsetsState;
import android.view.animation.Transformation;
import androidctl.desktop.plumbing.Call;
import androidctl.desktop.plumbing.Fakes;
import androidctl.desktop.plumbing.Reflect;
import androidctl.desktop.plumbing.RemoteBinder;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.function.Predicate;

/** Stacks the windows, animates them as they appear, and gives one of them the focus. */
public final class WindowManagerService {
    /** Android gives up waiting for animations after this. */
    private static final long ANIMATIONS_MS = 5000;

    /** In the order in which they were added. */
    final List<WindowState> all = new CopyOnWriteArrayList<>();

    final WindowSession session;

    private final Device device;
    private WindowState focus;
    private boolean isInTouchMode = true;
    private volatile Composition composition = new Composition(new Rect(), List.of(), null, false);

    WindowManagerService(Device device) {
        this.device = device;
        session = new WindowSession(device, this);
        Fakes.addService(Context.WINDOW_SERVICE, IWindowManager.class, new Service());
    }

    /** For any thread. */
    public Composition composition() {
        return composition;
    }

    /** For any thread. Null if there is none. */
    WindowState find(Predicate<WindowState> test) {
        return all.stream().filter(test).findFirst().orElse(null);
    }

    WindowState withToken(IBinder token) {
        return find(window -> RemoteBinder.of(window.client.asBinder()) == RemoteBinder.of(token));
    }

    WindowState focus() {
        return focus;
    }

    void update() {
        for (WindowState window : all) {
            boolean shows = window.wantsToShow
                    && window.lastFrame() != null
                    && (window.activity == null || window.activity.isVisible);
            if (shows && !window.isShown && window.attrs.type != TYPE_BASE_APPLICATION) {
                window.animate(android.R.attr.windowEnterAnimation, device.displays.bounds());
            }
            window.isShown = shows;
        }
        List<WindowState> shown = new ArrayList<>(all.reversed());
        shown.removeIf(window -> !window.isShown);
        shown.sort(Comparator.comparing(this::height).reversed());
        // While an activity starts, no window of the one before may keep the focus.
        ActivityRecord focusedApp = device.activities.top(0);
        moveFocusTo(shown.stream()
                .filter(window -> window.activity == focusedApp && !window.has(FLAG_NOT_FOCUSABLE))
                .findFirst()
                .orElse(null));
        List<Composition.Layer> layers = shown.stream().map(this::describe).toList();
        boolean isAnimating = shown.stream().anyMatch(WindowState::isAnimating) || device.activities.isInTransition();
        composition = new Composition(
                device.displays.bounds(), layers, focus == null ? null : layers.get(shown.indexOf(focus)), isAnimating);
    }

    private int height(WindowState window) {
        int aboveApps = 100_000;
        if (window.activity == null) {
            return aboveApps + (window.attrs.type == TYPE_INPUT_METHOD ? 0 : window.attrs.type == TYPE_TOAST ? 2 : 3);
        }
        boolean isBase = window.attrs.type == TYPE_BASE_APPLICATION;
        return !isBase && !window.canBeKeyboardTarget() && device.keyboard.isShown()
                ? aboveApps + 1
                : device.activities.depthOf(window.activity) * 2 + (isBase ? 0 : 1);
    }

    private Composition.Layer describe(WindowState window) {
        Transformation now = window.transformation();
        return new Composition.Layer(
                RemoteBinder.of(window.client.asBinder()),
                window.attrs.getTitle().toString(),
                window.attrs.accessibilityTitle,
                window.app,
                window.display,
                window.attrs.type,
                window.attrs.flags,
                new Rect(window.frame),
                new Matrix(now.getMatrix()),
                now.getAlpha(),
                window.has(FLAG_DIM_BEHIND) ? window.attrs.dimAmount : 0,
                new Rect(window.attrs.surfaceInsets),
                window.lastFrame());
    }

    private void moveFocusTo(WindowState window) {
        if (window == focus) {
            return;
        }
        if (focus != null) {
            Reflect.call(focus.root, "windowFocusChanged", false, isInTouchMode);
        }
        focus = window;
        if (focus != null) {
            Reflect.call(focus.root, "windowFocusChanged", true, isInTouchMode);
            device.keyboard.followFocus(focus);
        }
    }

    boolean isInTouchMode() {
        return isInTouchMode;
    }

    void setTouchMode(boolean isOn) {
        if (isOn != isInTouchMode && Build.VERSION.SDK_INT >= 33) {
            all.forEach(window -> window.root.touchModeChanged(isOn));
        }
        isInTouchMode = isOn;
    }

    /** `IWindowManager`. */
    private final class Service {
        IWindowSession openSession(Call call) {
            return Fakes.of(IWindowSession.class, session);
        }

        float getCurrentAnimatorScale(Call call) {
            return 1;
        }

        boolean hasNavigationBar(Call call) {
            return true;
        }

        boolean isInTouchMode(Call call) {
            return isInTouchMode;
        }

        void setInTouchMode(Call call) {
            setTouchMode(call.first(boolean.class));
        }

        void getWindowInsets(Call call) {
            call.first(InsetsState.class).set(device.displays.insets(false), true);
        }

        void syncInputTransactions(Call call) {
            if (!Boolean.FALSE.equals(call.first(boolean.class))) {
                Device.await(ANIMATIONS_MS, () -> !composition.isAnimating());
            }
        }
    }
}
