package androidctl.views.system;

import android.view.accessibility.AccessibilityManager;
import android.view.accessibility.IAccessibilityManager.WindowTransformationSpec;
import org.robolectric.annotation.Implementation;
import org.robolectric.annotation.Implements;
import org.robolectric.shadows.ShadowAccessibilityManager;

/** Robolectric's own answer moves the nodes of every window to the corner of the display. */
@Implements(AccessibilityManager.class)
public class WindowsInPlace extends ShadowAccessibilityManager {
    @Implementation
    @Override
    protected Object getWindowTransformationSpec(int windowId) {
        return new WindowTransformationSpec();
    }
}
