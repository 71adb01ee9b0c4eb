package androidctl.desktop.system;

import static android.view.WindowManager.LayoutParams.FLAG_NOT_TOUCHABLE;

import android.graphics.Point;
import android.graphics.Rect;
import android.graphics.Region;
import android.os.Build;
import android.os.IBinder;
import android.os.SystemClock;
import android.view.WindowInfo;
import android.view.accessibility.AccessibilityNodeInfo;
import androidctl.desktop.plumbing.Reflect;
import androidctl.desktop.system.Composition.Layer;
import com.android.server.wm.AccessibilityWindowsPopulator.AccessibilityWindow;
import com.android.server.wm.WindowManagerInternal.WindowsForAccessibilityCallback;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Supplier;
import org.robolectric.util.ReflectionHelpers;

/**
 * Tells the accessibility service about the windows of one display, as late as Android's window manager does.
 *
 * <p>A change in the set of windows is reported at once. Movement is reported when it has rested, or has gone on for
 * long, so a window that slides in seems to stand still where it started. Nothing is reported without a focus.
 */
final class WindowReporter {
    private static final long RESTED_MS = 35;
    private static final long LONGEST_SILENCE_MS = 450;

    private final int display;
    private final WindowsForAccessibilityCallback callback;

    private List<Object> lastSet = List.of();
    private List<Rect> lastPlaces = List.of();
    private long firstMove = -1;
    private long lastMove;
    private volatile boolean hasReported;

    WindowReporter(int display, WindowsForAccessibilityCallback callback) {
        this.display = display;
        this.callback = callback;
    }

    void follow(Composition now) {
        List<Object> set = windowsAndFocus(now);
        List<Rect> places = touchable(now).stream().map(Layer::shownArea).toList();
        long time = SystemClock.uptimeMillis();
        if (!places.equals(lastPlaces)) {
            firstMove = firstMove < 0 ? time : firstMove;
            lastMove = time;
        }
        boolean isDue = firstMove >= 0 && (time - lastMove >= RESTED_MS || time - firstMove >= LONGEST_SILENCE_MS);
        if (isDue || !set.equals(lastSet)) {
            firstMove = -1;
            report(now, false);
        }
        lastSet = set;
        lastPlaces = places;
    }

    /** For any thread. It starts again if the windows changed meanwhile, as it may have undone the newer report. */
    void reportOnRequest(Supplier<Composition> current) {
        Composition reported;
        do {
            reported = current.get();
            report(reported, true);
        } while (!windowsAndFocus(reported).equals(windowsAndFocus(current.get())));
    }

    private List<Object> windowsAndFocus(Composition now) {
        List<Object> tokens =
                new ArrayList<>(touchable(now).stream().map(Layer::token).toList());
        tokens.add(now.focus() == null ? null : now.focus().token());
        return tokens;
    }

    private List<Layer> touchable(Composition now) {
        return now.on(display).stream()
                .filter(layer -> !layer.has(FLAG_NOT_TOUCHABLE))
                .toList();
    }

    private void report(Composition now, boolean isAskedFor) {
        if (now.focus() == null) {
            return;
        }
        // The first report is forced too, or the service would wait for a display that has no windows.
        boolean isForced = isAskedFor || !hasReported;
        hasReported = true;
        IBinder focus = now.focus().token();
        if (Build.VERSION.SDK_INT >= 36) {
            // Here the service works out for itself which windows are hidden.
            List<Object> windows = touchable(now).stream()
                    .map(layer -> forPopulator(now, layer))
                    .toList();
            Point size = new Point(now.bounds().width(), now.bounds().height());
            Reflect.call(callback, "onAccessibilityWindowsChanged", isForced, 0, focus, size, windows);
            return;
        }
        List<WindowInfo> windows = new ArrayList<>();
        Region uncovered = new Region(now.bounds());
        for (Layer layer : touchable(now)) {
            if (layer == now.focus() || !uncovered.quickReject(layer.shownArea())) {
                WindowInfo info = describe(now, layer);
                info.layer = windows.size();
                windows.add(info);
                uncovered.op(layer.isModal() ? now.bounds() : layer.shownArea(), Region.Op.DIFFERENCE);
            }
        }
        Reflect.call(callback, "onWindowsForAccessibilityChanged", isForced, 0, focus, windows);
    }

    private WindowInfo describe(Composition now, Layer layer) {
        WindowInfo info = WindowInfo.obtain();
        info.token = layer.token();
        info.type = layer.type();
        info.title = layer.accessibilityTitle();
        info.focused = layer == now.focus();
        info.displayId = display;
        info.accessibilityIdOfAnchor = AccessibilityNodeInfo.UNDEFINED_NODE_ID;
        info.regionInScreen.set(layer.shownArea());
        info.regionInScreen.op(now.bounds(), Region.Op.INTERSECT);
        if (Build.VERSION.SDK_INT >= 33) {
            layer.transform().getValues(info.mTransformMatrix);
        }
        return info;
    }

    private Object forPopulator(Composition now, Layer layer) {
        Object window = ReflectionHelpers.callConstructor(AccessibilityWindow.class);
        WindowInfo info = describe(now, layer);
        ReflectionHelpers.setField(window, "mWindowInfo", info);
        ReflectionHelpers.setField(window, "mType", layer.type());
        ReflectionHelpers.setField(window, "mIsFocused", info.focused);
        ReflectionHelpers.<Region>getField(window, "mTouchableRegionInWindow").set(info.regionInScreen);
        ReflectionHelpers.<Region>getField(window, "mTouchableRegionInScreen")
                .set(layer.isModal() ? now.bounds() : layer.shownArea());
        return window;
    }
}
