package androidctl.views.system;

import android.app.UiAutomation;
import android.content.Context;
import android.graphics.Bitmap;
import android.graphics.PixelFormat;
import android.graphics.Rect;
import android.graphics.Region;
import android.view.Gravity;
import android.view.View;
import android.view.ViewGroup;
import android.view.WindowManager;
import android.view.accessibility.AccessibilityEvent;
import android.view.accessibility.AccessibilityNodeInfo;
import android.view.accessibility.AccessibilityWindowInfo;
import android.widget.TextView;
import androidctl.helper.service.Accessibility;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.robolectric.RuntimeEnvironment;

/** A fake of UiAutomation's one slot and of its cache, over the nodes that real views make. Any thread may use it. */
public final class Slot implements Accessibility {
    /** Whether a client has connected in the way that switches other accessibility services off. */
    public volatile boolean hasSuppressed;

    private final Device device;
    private final View statusBar = systemWindow("9:41", new Rect(0, 0, 1080, 100));
    private final View keyboard = systemWindow("qwerty", Desk.KEYBOARD);
    private volatile UiAutomation.OnAccessibilityEventListener holder;

    Slot(Device device) {
        this.device = device;
    }

    public boolean isHeld() {
        return holder != null || device.faults.contains("AutomationBusy");
    }

    public String dump() {
        return "ACCESSIBILITY MANAGER (dumpsys accessibility)\n\n"
                + (isHeld() ? "Ui Automation[eventTypes=ALL]\n" : "");
    }

    void send(AccessibilityEvent event) {
        UiAutomation.OnAccessibilityEventListener listener = holder;
        if (listener != null) {
            listener.onAccessibilityEvent(event);
        }
    }

    @Override
    public synchronized Connection connect(int flags, UiAutomation.OnAccessibilityEventListener listener) {
        if (isHeld()) {
            return null;
        }
        holder = listener;
        hasSuppressed |= (flags & UiAutomation.FLAG_DONT_SUPPRESS_ACCESSIBILITY_SERVICES) == 0;
        return new Connection() {
            /** No event clears it, as none does for Compose. */
            private final Map<Integer, List<AccessibilityWindowInfo>> cache = new HashMap<>();

            @Override
            public void clearCache() {
                cache.clear();
            }

            @Override
            public List<AccessibilityWindowInfo> windows(int display) {
                return cache.computeIfAbsent(display, id -> Device.onMain(() -> list(id)));
            }

            @Override
            public AccessibilityNodeInfo activeRoot() {
                return null;
            }

            @Override
            public Bitmap screenshot() {
                return Device.onMain(() -> FakeServices.draw(device, 0));
            }

            @Override
            public void disconnect() {
                holder = null;
            }
        };
    }

    private List<AccessibilityWindowInfo> list(int display) {
        List<Desk.Pane> panes = device.desk.panes(display);
        List<AccessibilityWindowInfo> windows = new ArrayList<>();
        if (display == 0) {
            windows.add(window(AccessibilityWindowInfo.TYPE_SYSTEM, statusBar, "com.android.systemui"));
        }
        if (display == 0 && device.desk.hasKeyboard) {
            windows.add(window(AccessibilityWindowInfo.TYPE_INPUT_METHOD, keyboard, "com.android.inputmethod.latin"));
        }
        boolean isFocusLeft = display == 0;
        // Android leaves out what lies under a modal window, on some levels. The helper must not count on that.
        for (Desk.Pane pane : panes) {
            AccessibilityWindowInfo window = window(AccessibilityWindowInfo.TYPE_APPLICATION, pane.root(), pane.app());
            window.setFocused(isFocusLeft && pane.takesFocus());
            isFocusLeft &= !pane.takesFocus();
            windows.add(window);
        }
        return windows;
    }

    private static AccessibilityWindowInfo window(int type, View root, String app) {
        label(root, app);
        AccessibilityNodeInfo node = root.createAccessibilityNodeInfo();
        node.setQueryFromAppProcessEnabled(root, true);
        AccessibilityWindowInfo window = new AccessibilityWindowInfo();
        window.setId(System.identityHashCode(root));
        window.setType(type);
        window.setRegionInScreen(new Region(Desk.frameOf(root)));
        window.setConnectionId(node.getConnectionId());
        return window;
    }

    private static View systemWindow(String text, Rect area) {
        Context context = RuntimeEnvironment.getApplication();
        TextView view = new TextView(context);
        view.setText(text);
        WindowManager.LayoutParams place = new WindowManager.LayoutParams(
                area.width(),
                area.height(),
                area.left,
                area.top,
                WindowManager.LayoutParams.TYPE_APPLICATION_OVERLAY,
                WindowManager.LayoutParams.FLAG_NOT_FOCUSABLE,
                PixelFormat.OPAQUE);
        place.gravity = Gravity.TOP | Gravity.START;
        context.getSystemService(WindowManager.class).addView(view, place);
        return view;
    }

    /** These apps have no manifest and no resources, from which a view would get its package and its id. */
    private static void label(View view, String app) {
        if (!(view.getAccessibilityDelegate() instanceof Label)) {
            view.setAccessibilityDelegate(new Label(view.getAccessibilityDelegate(), app));
        }
        for (int at = 0; view instanceof ViewGroup group && at < group.getChildCount(); at++) {
            label(group.getChildAt(at), app);
        }
    }

    private static final class Label extends View.AccessibilityDelegate {
        private final View.AccessibilityDelegate own;
        private final String app;

        Label(View.AccessibilityDelegate own, String app) {
            this.own = own == null ? new View.AccessibilityDelegate() : own;
            this.app = app;
        }

        @Override
        public void onInitializeAccessibilityNodeInfo(View view, AccessibilityNodeInfo node) {
            own.onInitializeAccessibilityNodeInfo(view, node);
            node.setPackageName(app);
            if (view.getTag() instanceof String id) {
                node.setViewIdResourceName(app + ":id/" + id);
            }
        }
    }
}
