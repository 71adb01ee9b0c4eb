package androidctl.desktop.system;

import static org.robolectric.Shadows.shadowOf;

import android.app.Activity;
import android.app.Application;
import android.app.SystemServiceRegistry;
import android.content.Context;
import android.content.Intent;
import android.content.SharedPreferences;
import android.content.pm.ActivityInfo;
import android.content.pm.ApplicationInfo;
import android.content.pm.PackageInfo;
import android.content.pm.PackageManager;
import android.content.pm.ResolveInfo;
import android.os.Build;
import android.os.Process;
import androidctl.desktop.shadows.ShadowAppThread;
import java.io.File;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.robolectric.RuntimeEnvironment;
import org.robolectric.util.ReflectionHelpers;

/** The installed apps. ApiDemos comes from its APK. The others have only code, and share its process. */
public final class Packages {
    public static final String API_DEMOS = "io.appium.android.apis";
    public static final String LAUNCHER = "com.android.launcher3";
    static final String SYSTEM_UI = "com.android.systemui";
    static final String KEYBOARD = "com.android.inputmethod.latin";

    private final Application apiDemos = RuntimeEnvironment.getApplication();
    private final PackageManager manager = apiDemos.getPackageManager();
    /** The one class that shows every screen of each app of ours. */
    private final Map<String, Class<? extends Activity>> activityClasses = new HashMap<>();

    private final Map<String, Intent> firstActivities = new HashMap<>();

    Packages() {
        ShadowAppThread.takeOver();
        // Robolectric takes this from a manifest in text, which an APK does not have.
        apiDemos.getApplicationInfo().targetSdkVersion = 33;
        shadowOf(manager).getInternalMutablePackageInfo(API_DEMOS).applicationInfo.targetSdkVersion = 33;
        if (Build.VERSION.SDK_INT == 30) {
            // This level's client of the autofill service crashes where there is no such service.
            ReflectionHelpers.<Map<String, ?>>getStaticField(SystemServiceRegistry.class, "SYSTEM_SERVICE_FETCHERS")
                    .remove(Context.AUTOFILL_MANAGER_SERVICE);
        }
        add(SYSTEM_UI, "System UI");
        add(KEYBOARD, "Keyboard");
    }

    public void install(String name, String label, Class<? extends Activity> activityClass, Intent firstActivity) {
        add(name, label);
        activityClasses.put(name, activityClass);
        firstActivities.put(name, firstActivity);
    }

    private void add(String name, String label) {
        PackageInfo info = new PackageInfo();
        info.packageName = name;
        info.applicationInfo = new ApplicationInfo();
        info.applicationInfo.packageName = name;
        info.applicationInfo.processName = name;
        info.applicationInfo.nonLocalizedLabel = label;
        info.applicationInfo.uid = Process.myUid();
        info.applicationInfo.targetSdkVersion = 35;
        info.applicationInfo.flags = apiDemos.getApplicationInfo().flags;
        shadowOf(manager).installPackage(info);
        ApplicationInfo installed = shadowOf(manager).getInternalMutablePackageInfo(name).applicationInfo;
        // Android loads no resources, not even its own, without some APK.
        installed.sourceDir = installed.publicSourceDir = apiDemos.getApplicationInfo().sourceDir;
    }

    Context context(String name) {
        try {
            Context context = apiDemos.createPackageContext(name, 0);
            context.setTheme(android.R.style.Theme_DeviceDefault_Light);
            return context;
        } catch (PackageManager.NameNotFoundException missing) {
            throw new IllegalArgumentException(missing);
        }
    }

    /** What the launcher's icon sends. */
    public Intent launchIntent(String name) {
        Intent intent = name.equals(API_DEMOS)
                ? manager.getLaunchIntentForPackage(name)
                : new Intent(firstActivities.get(name)).setAction(Intent.ACTION_MAIN);
        return intent.addCategory(Intent.CATEGORY_LAUNCHER);
    }

    /** Null if no activity takes it. */
    public ActivityInfo resolve(Intent intent) {
        String name = intent.getComponent() == null ? "" : intent.getComponent().getPackageName();
        if (!activityClasses.containsKey(name)) {
            ResolveInfo found = manager.resolveActivity(intent, PackageManager.GET_META_DATA);
            return found == null || !API_DEMOS.equals(found.activityInfo.packageName) ? null : found.activityInfo;
        }
        ActivityInfo info = new ActivityInfo();
        info.applicationInfo = shadowOf(manager).getInternalMutablePackageInfo(name).applicationInfo;
        info.packageName = name;
        // The virtual phone, which resolves the launcher's intents, has its own names for these.
        info.name = (Intent.ACTION_MAIN.equals(intent.getAction()) ? firstActivities.get(name) : intent)
                .getComponent()
                .getClassName();
        info.targetActivity = activityClasses.get(name).getName();
        info.theme = name.endsWith("permissioncontroller")
                ? android.R.style.Theme_Material_Light_Dialog_NoActionBar
                : android.R.style.Theme_Material_Light_NoActionBar;
        return info;
    }

    /** Empties the preferences of ApiDemos, which would otherwise outlast it in this process. */
    public void clearData() {
        Map<String, Map<File, SharedPreferences>> open =
                ReflectionHelpers.getStaticField(apiDemos.getBaseContext().getClass(), "sSharedPrefsCache");
        if (open != null && open.containsKey(API_DEMOS)) {
            open.get(API_DEMOS).values().forEach(file -> file.edit().clear().commit());
        }
    }

    public List<String> activitiesOfApiDemos() {
        ActivityInfo[] all = shadowOf(manager).getInternalMutablePackageInfo(API_DEMOS).activities;
        return Stream.of(all).map(info -> info.name).sorted().toList();
    }
}
