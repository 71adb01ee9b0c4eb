package androidctl.desktop.shadows;

import android.content.ClipData;
import android.content.ClipboardManager;
import androidctl.desktop.system.Clipboard;
import androidctl.desktop.system.Device;
import org.robolectric.annotation.Implementation;
import org.robolectric.annotation.Implements;
import org.robolectric.annotation.RealObject;
import org.robolectric.shadow.api.Shadow;
import org.robolectric.util.ReflectionHelpers;
import org.robolectric.util.ReflectionHelpers.ClassParameter;

/** Android's own manager. On request it also tells a second service of each clip, as some of Samsung's builds do. */
@Implements(ClipboardManager.class)
public class ShadowVendorClipboard {
    @RealObject
    private ClipboardManager manager;

    @Implementation
    protected void setPrimaryClip(ClipData clip) {
        Shadow.directlyOn(manager, ClipboardManager.class, "setPrimaryClip", ClassParameter.from(ClipData.class, clip));
        if (Device.get().faults.contains("SamsungClipboard")) {
            Clipboard.VendorService.follow(ReflectionHelpers.getField(manager, "mContext"));
        }
    }
}
