package androidctl.views.system;

import android.app.Activity;
import android.app.Dialog;
import android.content.Context;
import android.content.ContextWrapper;
import android.graphics.Rect;
import android.view.View;
import android.view.WindowManager;
import android.view.inspector.WindowInspector;
import java.util.ArrayList;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import org.robolectric.Robolectric;
import org.robolectric.android.controller.ActivityController;
import org.robolectric.shadow.api.Shadow;
import org.robolectric.shadows.ShadowDialog;
import org.robolectric.shadows.ShadowViewRootImpl;

/** The stack of real activities, and of the real windows that they open. They pose as several apps. */
public final class Desk {
    static final Rect KEYBOARD = new Rect(0, 1500, 1080, 2400);
    static final String PERMISSIONS = "com.android.permissioncontroller";

    private record Entry(ActivityController<Activity> controller, String app, String name, int display) {}

    /** A window as the window manager knows it. */
    record Pane(View root, String app, String title, Rect frame, int flags, boolean isActivity) {
        boolean has(int flag) {
            return (flags & flag) != 0;
        }

        boolean takesFocus() {
            return !has(WindowManager.LayoutParams.FLAG_NOT_FOCUSABLE);
        }

        int id() {
            return System.identityHashCode(root);
        }
    }

    public boolean hasKeyboard;
    public boolean isTelevision;

    /** From the bottom up. */
    private final List<Entry> stack = new ArrayList<>();

    private final Map<View, String> foreignWindows = new IdentityHashMap<>();
    private View focused;

    public void open(String app, String name, int display, Consumer<Activity> content) {
        ActivityController<Activity> controller = Robolectric.buildActivity(Activity.class);
        controller.get().setTheme(android.R.style.Theme_Material_Light_NoActionBar);
        stack.add(new Entry(controller, app, name, display));
        content.accept(controller.create().get());
        controller.start().resume().visible();
    }

    /** Says whether the app was open. */
    public boolean bringToFront(String app) {
        List<Entry> own = stack.stream()
                .filter(entry -> entry.app.equals(app) && entry.display == 0)
                .toList();
        stack.removeAll(own);
        return stack.addAll(own);
    }

    public void stop(String app) {
        stack.stream().filter(entry -> entry.app.equals(app)).toList().forEach(this::close);
    }

    void clear() {
        List.copyOf(stack).forEach(this::close);
        foreignWindows.clear();
        isTelevision = false;
    }

    /** Makes a dialog pass for one of Android's own. */
    public void handOver(Dialog dialog, String app) {
        foreignWindows.put(dialog.getWindow().getDecorView(), app);
    }

    void goBack() {
        Dialog dialog = ShadowDialog.getLatestDialog();
        if (hasKeyboard) {
            hasKeyboard = false;
        } else if (dialog != null && dialog.isShowing()) {
            dialog.cancel();
        } else if (!top(0).name.equals("Launcher")) {
            close(top(0));
        }
    }

    private void close(Entry entry) {
        stack.remove(entry);
        ShadowDialog.getShownDialogs().stream()
                .filter(dialog -> owns(entry, dialog.getContext()))
                .forEach(Dialog::dismiss);
        entry.controller.pause().stop().destroy();
    }

    String appOf(Activity activity) {
        return stack.stream().filter(entry -> owns(entry, activity)).findFirst().orElseThrow().app;
    }

    String frontApp() {
        return top(0).app;
    }

    public Activity front() {
        return top(0).controller.get();
    }

    List<Integer> displays() {
        return stack.stream().map(Entry::display).distinct().toList();
    }

    private Entry top(int display) {
        return stack.stream()
                .filter(entry -> entry.display == display)
                .reduce((lower, upper) -> upper)
                .orElse(null);
    }

    /** The visible windows of a display, from the top down. It also moves the focus, as the window manager would have. */
    List<Pane> panes(int display) {
        Entry top = top(display);
        List<Pane> panes = new ArrayList<>();
        for (View root : top == null ? List.<View>of() : WindowInspector.getGlobalWindowViews()) {
            boolean isActivity = root == top.controller.get().getWindow().getDecorView();
            if ((isActivity || owns(top, root.getContext())) && root.isAttachedToWindow() && root.isLaidOut()) {
                panes.add(0, describe(top, root, isActivity));
            }
        }
        View wanted = panes.stream()
                .filter(Pane::takesFocus)
                .map(Pane::root)
                .findFirst()
                .orElse(null);
        if (display == 0 && wanted != focused) {
            tellFocus(focused, false);
            tellFocus(wanted, true);
            focused = wanted;
            hasKeyboard = false;
        }
        return panes;
    }

    private Pane describe(Entry top, View root, boolean isActivity) {
        Rect frame = frameOf(root);
        int flags = ((WindowManager.LayoutParams) root.getLayoutParams()).flags;
        String app = foreignWindows.getOrDefault(root, top.app);
        String name = app.equals(PERMISSIONS) ? "permission.ui.GrantPermissionsActivity" : top.name;
        boolean isPopup = (flags & WindowManager.LayoutParams.FLAG_NOT_FOCUSABLE) != 0;
        return new Pane(root, app, isPopup ? "PopupWindow:1" : app + "/" + app + "." + name, frame, flags, isActivity);
    }

    static Rect frameOf(View root) {
        int[] corner = root.getLocationOnScreen();
        return new Rect(corner[0], corner[1], corner[0] + root.getWidth(), corner[1] + root.getHeight());
    }

    private static void tellFocus(View root, boolean hasFocus) {
        if (root != null && root.getViewRootImpl() != null) {
            Shadow.<ShadowViewRootImpl>extract(root.getViewRootImpl()).callWindowFocusChanged(hasFocus);
        }
    }

    private static boolean owns(Entry entry, Context context) {
        return context == entry.controller.get()
                || context instanceof ContextWrapper wrapper && owns(entry, wrapper.getBaseContext());
    }
}
