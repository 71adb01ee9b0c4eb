package androidctl.helper.service;

import android.app.UiAutomation;
import android.graphics.Bitmap;
import android.view.accessibility.AccessibilityNodeInfo;
import android.view.accessibility.AccessibilityWindowInfo;
import java.util.List;

/** The device's one UiAutomation slot. */
public interface Accessibility {
    /** Null if another client has it. The flags are UiAutomation's. */
    Connection connect(int flags, UiAutomation.OnAccessibilityEventListener listener);

    interface Connection {
        void clearCache();

        /** From the top down. */
        List<AccessibilityWindowInfo> windows(int display);

        AccessibilityNodeInfo activeRoot();

        /** Whether a toolkit such as Compose made it up, as opposed to its being a view. */
        boolean isVirtual(AccessibilityNodeInfo node);

        /** Of the default display, or null. */
        Bitmap screenshot();

        void disconnect();
    }
}
