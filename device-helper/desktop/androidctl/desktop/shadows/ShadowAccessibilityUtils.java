package androidctl.desktop.shadows;

import android.content.ComponentName;
import android.content.pm.PackageManager;
import org.robolectric.annotation.Implementation;
import org.robolectric.annotation.Implements;

/** The accessibility service asks this as it starts, and Robolectric's package manager cannot answer. */
@Implements(className = "com.android.internal.accessibility.util.AccessibilityUtils", minSdk = 34)
public class ShadowAccessibilityUtils {
    @Implementation
    protected static ComponentName getAccessibilityMenuComponentToMigrate(PackageManager packages, int user) {
        return null;
    }
}
