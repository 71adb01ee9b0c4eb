package androidctl.helper.screen;

import android.graphics.Rect;
import android.graphics.Region;
import android.os.Build;
import android.view.accessibility.AccessibilityNodeInfo;
import android.view.accessibility.AccessibilityWindowInfo;
import androidctl.helper.service.Accessibility;
import androidctl.helper.wire.Schema.WindowPart;
import java.util.ArrayList;
import java.util.List;

/** The windows of one display, and the part that each plays. */
public final class Windows {
    /** A heads-up notification is about 4 times as wide as it is high, and a status bar 7 times or more. */
    private static final int BAR_PROPORTION = 6;

    /** By default Android drops what it is fetching ahead as soon as we ask for the next node, which we do at once. */
    private static final int IN_BATCHES = AccessibilityNodeInfo.FLAG_PREFETCH_DESCENDANTS_DEPTH_FIRST
            | AccessibilityNodeInfo.FLAG_PREFETCH_UNINTERRUPTIBLE;

    static final class Window {
        int id;
        int part;
        int layer;
        boolean isKeyboard;
        final Rect bounds = new Rect();
        /** The smallest rectangle around all of it that no other window covers. */
        Rect uncovered = bounds;

        AccessibilityWindowInfo info;
        AccessibilityNodeInfo knownRoot;

        AccessibilityNodeInfo root() {
            if (info == null) {
                return knownRoot;
            }
            return Build.VERSION.SDK_INT >= 33 ? info.getRoot(IN_BATCHES) : info.getRoot();
        }
    }

    private Windows() {}

    /** From the top down. */
    static List<Window> fresh(Accessibility.Connection connection, int display) {
        // Only events clear it otherwise, and some toolkits send none.
        connection.clearCache();
        List<AccessibilityWindowInfo> listed = connection.windows(display);
        List<Window> windows = new ArrayList<>();
        AccessibilityWindowInfo chosen = inFront(listed);
        Window front = null;
        Region covered = new Region();
        for (AccessibilityWindowInfo info : listed) {
            Window window = new Window();
            window.info = info;
            window.id = info.getId();
            window.layer = listed.size() - windows.size();
            window.isKeyboard = info.getType() == AccessibilityWindowInfo.TYPE_INPUT_METHOD;
            info.getBoundsInScreen(window.bounds);
            Region free = new Region(window.bounds);
            free.op(covered, Region.Op.DIFFERENCE);
            window.uncovered = free.getBounds();
            if (info.getType() != AccessibilityWindowInfo.TYPE_ACCESSIBILITY_OVERLAY) {
                covered.union(window.bounds);
            }
            boolean isBeneath = front != null && Rect.intersects(front.bounds, window.bounds);
            window.part = info == chosen
                    ? WindowPart.FRONT
                    : window.isKeyboard || isBeneath || isBar(window) ? WindowPart.SCENERY : WindowPart.BESIDE;
            front = info == chosen ? window : front;
            windows.add(window);
        }
        // The list is empty for a moment after connecting, and for good on some devices.
        AccessibilityNodeInfo active = listed.isEmpty() && display == 0 ? connection.activeRoot() : null;
        if (active != null) {
            Window window = new Window();
            window.part = WindowPart.FRONT;
            window.id = active.getWindowId();
            window.knownRoot = active;
            active.getBoundsInScreen(window.bounds);
            windows.add(window);
        }
        return windows;
    }

    static AccessibilityNodeInfo childOf(AccessibilityNodeInfo node, int position) {
        return Build.VERSION.SDK_INT >= 33 ? node.getChild(position, IN_BATCHES) : node.getChild(position);
    }

    /** Only one display has the focus, and the active window is merely the last that was touched. */
    private static AccessibilityWindowInfo inFront(List<AccessibilityWindowInfo> listed) {
        AccessibilityWindowInfo active = null;
        AccessibilityWindowInfo topApp = null;
        for (AccessibilityWindowInfo info : listed) {
            if (info.isFocused()) {
                return info;
            } else if (info.getType() == AccessibilityWindowInfo.TYPE_APPLICATION) {
                active = info.isActive() ? info : active;
                topApp = topApp == null ? info : topApp;
            }
        }
        return active == null ? topApp : active;
    }

    private static boolean isBar(Window window) {
        Rect area = window.bounds;
        int thickness = Math.min(area.width(), area.height());
        return window.info.getType() != AccessibilityWindowInfo.TYPE_APPLICATION
                && (area.left == 0 || area.top == 0)
                && Math.max(area.width(), area.height()) >= BAR_PROPORTION * thickness;
    }

    /** The field that keys go to, or null. Android's own search for it can stop at a WebView. */
    public static AccessibilityNodeInfo focusedField(Accessibility.Connection connection, int display) {
        for (Window window : fresh(connection, display)) {
            if (window.part == WindowPart.FRONT) {
                return focusedField(window.root(), 0);
            }
        }
        return null;
    }

    private static AccessibilityNodeInfo focusedField(AccessibilityNodeInfo node, int depth) {
        if (node == null || depth > Scene.DEEPEST) {
            return null;
        } else if (node.isFocused() && node.isEditable()) {
            return node;
        }
        AccessibilityNodeInfo found = null;
        for (int at = 0; found == null && at < node.getChildCount(); at++) {
            found = focusedField(childOf(node, at), depth + 1);
        }
        return found;
    }
}
