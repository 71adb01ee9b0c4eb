package androidctl.desktop.shadows;

import android.app.ActivityThread;
import android.content.pm.ApplicationInfo;
import android.content.pm.IPackageManager;
import android.content.pm.PackageInfo;
import androidctl.desktop.plumbing.Call;
import androidctl.desktop.plumbing.Fakes;
import org.robolectric.RuntimeEnvironment;
import org.robolectric.Shadows;
import org.robolectric.annotation.ClassName;
import org.robolectric.annotation.Implementation;
import org.robolectric.annotation.Implements;
import org.robolectric.shadows.ShadowActivityThread;
import org.robolectric.util.ReflectionHelpers;

/** Starting an activity in Android's own way asks more of the package service than Robolectric's can answer. */
@Implements(ActivityThread.class)
public class ShadowAppThread extends ShadowActivityThread {
    @Implementation
    public static @ClassName("android.content.pm.IPackageManager") Object getPackageManager() {
        return PackageService.isNeeded ? PackageService.INSTANCE : ShadowActivityThread.getPackageManager();
    }

    /** Robolectric's resources fail to list their sizes, which nothing here wants to know. */
    @Implementation
    protected void reportSizeConfigurations(ActivityThread.ActivityClientRecord record) {}

    /** Robolectric needs its own while it sets the first app up. */
    public static void takeOver() {
        PackageService.isNeeded = true;
        Object profiler = ReflectionHelpers.callConstructor(ReflectionHelpers.loadClass(
                ActivityThread.class.getClassLoader(), "android.app.ActivityThread$Profiler"));
        ReflectionHelpers.setField(ActivityThread.currentActivityThread(), "mProfiler", profiler);
    }

    private static final class PackageService {
        static final IPackageManager INSTANCE = Fakes.of(IPackageManager.class, new PackageService());
        static volatile boolean isNeeded;

        PackageInfo getPackageInfo(Call call) {
            return Shadows.shadowOf(RuntimeEnvironment.getApplication().getPackageManager())
                    .getInternalMutablePackageInfo(call.first(String.class));
        }

        ApplicationInfo getApplicationInfo(Call call) {
            PackageInfo found = getPackageInfo(call);
            return found == null ? null : found.applicationInfo;
        }
    }
}
