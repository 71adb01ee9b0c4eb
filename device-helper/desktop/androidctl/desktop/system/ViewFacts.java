package androidctl.desktop.system;

import android.graphics.Rect;
import android.view.View;
import android.view.ViewGroup;
import android.widget.ProgressBar;
import android.widget.TextView;
import androidctl.desktop.plumbing.Reflect;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.robolectric.util.ReflectionHelpers;

/** What views say about themselves when they are asked directly. */
final class ViewFacts {
    private static final Map<Class<?>, Boolean> IS_TOGGLE = new HashMap<>();

    private ViewFacts() {}

    /** Adds a line for each view that shows: its class and place, and then its words and states. */
    static void describe(View view, List<String> lines) {
        Rect area = shownArea(view);
        if (view.getVisibility() != View.VISIBLE || view.getAlpha() == 0 || area.isEmpty()) {
            return;
        }
        StringBuilder line = new StringBuilder(view.getAccessibilityClassName() + " " + area.toShortString() + "\t");
        line.append(view.getContentDescription() == null ? "" : view.getContentDescription());
        line.append(view instanceof TextView text ? " \"" + text.getText() + "\"" : "");
        line.append(isChecked(view) ? " checked" : "");
        line.append(view instanceof ProgressBar bar && !bar.isIndeterminate() ? " at " + bar.getProgress() : "");
        line.append(view.isSelected() || view.isActivated() ? " selected" : "")
                .append(view.isEnabled() ? "" : " disabled");
        line.append(view.isFocused() && view.onCheckIsTextEditor() ? " focused" : "");
        lines.add(line.toString());
        for (int at = 0; view instanceof ViewGroup group && at < group.getChildCount(); at++) {
            describe(group.getChildAt(at), lines);
        }
    }

    /** Not every toggle is a `Checkable`. */
    private static boolean isChecked(View view) {
        return IS_TOGGLE.computeIfAbsent(view.getClass(), ViewFacts::isToggle)
                && (boolean) Reflect.call(view, "isChecked");
    }

    private static boolean isToggle(Class<?> kind) {
        return Stream.of(kind.getMethods()).anyMatch(method -> method.getName().equals("isChecked"));
    }

    /**
     * The view that took a touch. After it come the views within it that are under the finger, since a list or a row
     * takes touches for what it holds.
     */
    static List<Map<String, Object>> receivers(WindowState window, int x, int y) {
        View view = window.view();
        for (Object target;
                view instanceof ViewGroup
                        && (target = ReflectionHelpers.getField(view, "mFirstTouchTarget")) != null; ) {
            view = ReflectionHelpers.getField(target, "child");
        }
        List<Map<String, Object>> found = new ArrayList<>();
        for (; view != null; view = topChildAt(view, x, y)) {
            Rect area = touchableArea(view);
            found.add(Map.of(
                    "class", view.getAccessibilityClassName().toString(),
                    "bounds", List.of(area.left, area.top, area.right, area.bottom),
                    "is_virtual_host", view.getAccessibilityNodeProvider() != null));
        }
        return found;
    }

    private static View topChildAt(View view, int x, int y) {
        for (int at = view instanceof ViewGroup group ? group.getChildCount() - 1 : -1; at >= 0; at--) {
            View child = ((ViewGroup) view).getChildAt(at);
            if (child.getVisibility() == View.VISIBLE && touchableArea(child).contains(x, y)) {
                return child;
            }
        }
        return null;
    }

    /** A list also takes touches for the part of a row that its padding hides. */
    private static Rect touchableArea(View view) {
        Rect area = new Rect();
        view.getBoundsOnScreen(area, true);
        return area;
    }

    /** On the screen, once any animation of its window has ended. */
    private static Rect shownArea(View view) {
        Rect area = new Rect();
        if (!view.getGlobalVisibleRect(area)) {
            return new Rect();
        }
        Rect window = ReflectionHelpers.getField(view.getViewRootImpl(), "mWinFrame");
        area.offset(
                window.left, window.top - ReflectionHelpers.<Integer>getField(view.getViewRootImpl(), "mCurScrollY"));
        return area;
    }
}
