package androidctl.desktop.shadows;

import android.os.IRemoteCallback;
import android.os.Process;
import org.robolectric.annotation.Implementation;
import org.robolectric.annotation.Implements;
import org.robolectric.shadows.ShadowApplicationPackageManager;

/** What the accessibility service asks of the package manager. Here all apps have one uid, and no new ones come. */
@Implements(className = "android.app.ApplicationPackageManager")
public class ShadowPackages extends ShadowApplicationPackageManager {
    @Implementation
    @Override
    protected int getPackageUidAsUser(String name, int user) {
        return Process.myUid();
    }

    @Implementation(minSdk = 35)
    protected void registerPackageMonitorCallback(IRemoteCallback callback, int user) {}

    @Implementation(minSdk = 35)
    protected void unregisterPackageMonitorCallback(IRemoteCallback callback) {}
}
