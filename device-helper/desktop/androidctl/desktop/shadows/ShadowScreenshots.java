package androidctl.desktop.shadows;

import android.app.UiAutomation;
import android.graphics.Bitmap;
import androidctl.desktop.system.Device;
import org.robolectric.annotation.Implementation;
import org.robolectric.annotation.Implements;

/** All of UiAutomation is Android's own but its screenshot, which needs SurfaceFlinger. */
@Implements(UiAutomation.class)
public class ShadowScreenshots {
    @Implementation
    protected Bitmap takeScreenshot() {
        return Device.get().windows.composition().draw(0, 1);
    }
}
