package androidctl.helper.system;

import android.accessibilityservice.AccessibilityServiceInfo;
import android.app.IUiAutomationConnection;
import android.app.UiAutomation;
import android.app.UiAutomationConnection;
import android.graphics.Bitmap;
import android.os.Build;
import android.os.HandlerThread;
import android.os.Looper;
import android.view.accessibility.AccessibilityInteractionClient;
import android.view.accessibility.AccessibilityNodeInfo;
import android.view.accessibility.AccessibilityNodeProvider;
import android.view.accessibility.AccessibilityWindowInfo;
import androidctl.helper.service.Accessibility;
import java.lang.reflect.InvocationHandler;
import java.lang.reflect.Method;
import java.lang.reflect.Proxy;
import java.util.Collections;
import java.util.List;

final class SystemAccessibility implements Accessibility {
    @Override
    public Connection connect(int flags, UiAutomation.OnAccessibilityEventListener listener) {
        // One that has been refused stays "connecting" for good, so each try has its own.
        UiAutomation automation = new UiAutomation(Looper.getMainLooper(), leavingRotationAlone());
        try {
            automation.connect(flags);
        } catch (IllegalStateException refused) {
            if (!String.valueOf(refused.getMessage()).contains("already registered")) {
                throw refused;
            }
            if (Build.VERSION.SDK_INT >= 28) {
                // Nothing else ends the thread of a connection that was never made.
                ((HandlerThread) Hidden.get("android.app.UiAutomation#mRemoteCallbackThread", automation)).quit();
            }
            return null;
        }
        AccessibilityServiceInfo info = automation.getServiceInfo();
        info.flags |= AccessibilityServiceInfo.FLAG_RETRIEVE_INTERACTIVE_WINDOWS;
        automation.setServiceInfo(info);
        automation.setOnAccessibilityEventListener(listener);
        return new Connected(automation);
    }

    /** Android's own disconnect restores the rotation as it was at connect, undoing whatever has been set since. */
    private static IUiAutomationConnection leavingRotationAlone() {
        final UiAutomationConnection real = new UiAutomationConnection();
        InvocationHandler handler = new InvocationHandler() {
            @Override
            public Object invoke(Object proxy, Method method, Object[] arguments) {
                if ("disconnect".equals(method.getName())) {
                    return Hidden.call(
                            "android.app.UiAutomationConnection#unregisterUiTestAutomationServiceLocked()", real);
                }
                return Hidden.call(method, real, arguments);
            }
        };
        Class<?>[] kinds = {IUiAutomationConnection.class};
        return (IUiAutomationConnection)
                Proxy.newProxyInstance(SystemAccessibility.class.getClassLoader(), kinds, handler);
    }

    private static final class Connected implements Connection {
        private final UiAutomation automation;

        Connected(UiAutomation automation) {
            this.automation = automation;
        }

        @Override
        public void clearCache() {
            if (Build.VERSION.SDK_INT >= 34) {
                automation.clearCache();
            } else if (Build.VERSION.SDK_INT == 33) {
                AccessibilityInteractionClient.getInstance().clearCache(automation.getConnectionId());
            } else {
                Hidden.call(
                        "android.view.accessibility.AccessibilityInteractionClient#clearCache()",
                        AccessibilityInteractionClient.getInstance());
            }
        }

        @Override
        public List<AccessibilityWindowInfo> windows(int display) {
            if (Build.VERSION.SDK_INT >= 30) {
                return automation.getWindowsOnAllDisplays().get(display, Collections.emptyList());
            }
            return automation.getWindows();
        }

        @Override
        public AccessibilityNodeInfo activeRoot() {
            return automation.getRootInActiveWindow();
        }

        @Override
        public boolean isVirtual(AccessibilityNodeInfo node) {
            int id = AccessibilityNodeInfo.getVirtualDescendantId(node.getSourceNodeId());
            return id != AccessibilityNodeProvider.HOST_VIEW_ID && id != AccessibilityNodeInfo.UNDEFINED_ITEM_ID;
        }

        @Override
        public Bitmap screenshot() {
            return automation.takeScreenshot();
        }

        @Override
        public void disconnect() {
            automation.disconnect();
        }
    }
}
