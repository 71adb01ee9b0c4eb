package androidctl.desktop.system;

import static org.robolectric.Shadows.shadowOf;

import android.Manifest;
import android.app.Application;
import android.content.ComponentName;
import android.content.Context;
import android.content.ContextWrapper;
import android.content.pm.PackageManagerInternal;
import android.graphics.Matrix;
import android.os.Build;
import android.os.HandlerThread;
import android.os.IBinder;
import android.os.Looper;
import android.util.Pair;
import android.view.MagnificationSpec;
import android.view.accessibility.AccessibilityManager;
import android.view.accessibility.IAccessibilityManager;
import androidctl.desktop.plumbing.Call;
import androidctl.desktop.plumbing.Fakes;
import androidctl.desktop.plumbing.Reflect;
import androidctl.desktop.plumbing.RemoteBinder;
import androidctl.desktop.shadows.ShadowParcelledRegion;
import com.android.server.LocalServices;
import com.android.server.accessibility.AccessibilityManagerService;
import com.android.server.wm.ActivityTaskManagerInternal;
import com.android.server.wm.WindowManagerInternal;
import com.android.server.wm.WindowManagerInternal.WindowsForAccessibilityCallback;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import org.robolectric.RuntimeEnvironment;
import org.robolectric.shadows.ShadowServiceManager;
import org.robolectric.util.ReflectionHelpers;

/** Starts Android's own accessibility service, and stands in for the other parts of the system server that it calls. */
public final class AccessibilityServer {
    /** As apps and the helper reach it. */
    final IAccessibilityManager remote;

    private final Device device;
    private final AccessibilityManagerService service;
    /** One for each display, while a client wants to know the windows. */
    private final Map<Integer, WindowReporter> reporters = new ConcurrentHashMap<>();

    AccessibilityServer(Device device) {
        this.device = device;
        ShadowParcelledRegion.installCreator();
        Application app = RuntimeEnvironment.getApplication();
        shadowOf(app).grantPermissions(Manifest.permission.RETRIEVE_WINDOW_CONTENT);
        String users = Build.VERSION.SDK_INT >= 31 ? "com.android.server.pm" : "android.os";
        addLocalService(ReflectionHelpers.loadClass(getClass().getClassLoader(), users + ".UserManagerInternal"));
        addLocalService(ActivityTaskManagerInternal.class);
        addLocalService(PackageManagerInternal.class);
        addLocalService(WindowManagerInternal.class);
        // It has a thread of its own, so that it goes on while an app is stuck.
        HandlerThread thread = new HandlerThread("system_server");
        thread.start();
        service = new AccessibilityManagerService(new ContextWrapper(app) {
            @Override
            public Looper getMainLooper() {
                return thread.getLooper();
            }
        });
        remote = IAccessibilityManager.Stub.asInterface(RemoteBinder.of(service));
        ShadowServiceManager.addBinderService(Context.ACCESSIBILITY_SERVICE, IAccessibilityManager.class, remote);
        ReflectionHelpers.setStaticField(AccessibilityManager.class, "sInstance", null);
    }

    private <T> void addLocalService(Class<T> kind) {
        LocalServices.addService(kind, Fakes.of(kind, this));
    }

    void update() {
        reporters.values().forEach(reporter -> reporter.follow(device.windows.composition()));
    }

    /** For any thread. */
    public boolean isSlotHeld() {
        return (boolean) Reflect.call(automationManager(), "isUiAutomationRunningLocked");
    }

    /** For any thread. Whether the client has connected in the way that switches TalkBack and the like off. */
    public boolean suppressesServices() {
        return (boolean) Reflect.call(automationManager(), "suppressingAccessibilityServicesLocked");
    }

    private Object automationManager() {
        return ReflectionHelpers.getField(service, "mUiAutomationManager");
    }

    // The rest is called by the service, on any thread.

    boolean setWindowsForAccessibilityCallback(Call call) {
        WindowsForAccessibilityCallback callback = call.first(WindowsForAccessibilityCallback.class);
        if (callback == null) {
            reporters.remove(call.number(0));
        } else {
            reporters.put(call.number(0), new WindowReporter(call.number(0), callback));
            computeWindowsForAccessibility(call);
        }
        return true;
    }

    void computeWindowsForAccessibility(Call call) {
        WindowReporter reporter = reporters.get(call.number(0));
        if (reporter != null) {
            reporter.reportOnRequest(device.windows::composition);
        }
    }

    IBinder getFocusedWindowToken(Call call) {
        Composition.Layer focus = device.windows.composition().focus();
        return focus == null ? null : focus.token();
    }

    IBinder getFocusedWindowTokenFromWindowStates(Call call) {
        return getFocusedWindowToken(call);
    }

    int getDisplayIdForWindow(Call call) {
        WindowState window = device.windows.withToken(call.first(IBinder.class));
        return window == null ? 0 : window.display;
    }

    /** Only for a window that has not been reported. */
    Pair<Matrix, MagnificationSpec> getWindowTransformationMatrixAndMagnificationSpec(Call call) {
        Matrix transform = device.windows.composition().layers().stream()
                .filter(layer -> layer.token() == call.first(IBinder.class))
                .map(layer -> new Matrix(layer.transform()))
                .findFirst()
                .orElseGet(Matrix::new);
        return new Pair<>(transform, new MagnificationSpec());
    }

    Object getAccessibilityController(Call call) {
        return ReflectionHelpers.createNullProxy(WindowManagerInternal.AccessibilityControllerInternal.class);
    }

    ComponentName getSystemUiServiceComponent(Call call) {
        return new ComponentName(Packages.SYSTEM_UI, "SystemUIService");
    }

    boolean isSameApp(Call call) {
        return true;
    }
}
