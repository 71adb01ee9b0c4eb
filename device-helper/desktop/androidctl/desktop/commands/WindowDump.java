package androidctl.desktop.commands;

import static android.view.WindowManager.LayoutParams.FLAG_NOT_TOUCHABLE;
import static android.view.WindowManager.LayoutParams.FLAG_SECURE;

import android.content.ComponentName;
import android.graphics.Rect;
import androidctl.desktop.system.Composition;
import androidctl.desktop.system.Composition.Layer;
import androidctl.desktop.system.Device;

/** `dumpsys window`, in the words of API 34. It needs nothing of the apps' thread. */
final class WindowDump {
    private final Device device;

    WindowDump(Device device) {
        this.device = device;
    }

    String dump(String section) {
        Composition now = device.windows.composition();
        StringBuilder text = new StringBuilder("WINDOW MANAGER (dumpsys window " + section + ")\n");
        switch (section) {
            case "windows" -> {
                now.layers().forEach(layer -> text.append(window(layer)));
                text.append("  mGlobalConfiguration={1.0 %s }\n"
                        .formatted(device.displays.isTelevision ? "television" : "finger"));
            }
            case "displays" -> {
                text.append(display(0, now.bounds()));
                text.append("  mCurrentFocus=%s\n  mFocusedApp=%s\n".formatted(name(now.focus()), focusedApp()));
                text.append("    mRotation=%d mDeferredRotationPauseCount=0\n".formatted(device.displays.rotation()));
                text.append("    InsetsSource id=3 type=ime frame=%s visible=%s\n"
                        .formatted(device.displays.keyboard().toShortString(), now.hasKeyboard()));
                if (!now.on(device.displays.second).isEmpty()) {
                    text.append(display(device.displays.second, now.bounds()));
                }
            }
            default -> text.append("  KeyguardServiceDelegate\n    showing=false\n    screenState=SCREEN_STATE_ON\n");
        }
        return text.toString();
    }

    String focusedApp() {
        ComponentName top = device.activities.topComponent();
        return top == null
                ? "null"
                : "ActivityRecord{%x u0 %s t7}".formatted(device.activities.topId(), top.flattenToShortString());
    }

    private static String display(int id, Rect bounds) {
        return "  Display: mDisplayId=%d\n    init=1080x2400 480dpi cur=%dx%d\n"
                .formatted(id, bounds.width(), bounds.height());
    }

    private static String window(Layer layer) {
        String flags =
                (layer.has(FLAG_NOT_TOUCHABLE) ? "NOT_TOUCHABLE " : "") + (layer.has(FLAG_SECURE) ? "SECURE " : "");
        return """
                  Window #0 %s:
                    mDisplayId=%d rootTaskId=1
                    mOwnerUid=10100 showForAllUsers=false package=%s appop=NONE
                      fl=%sSPLIT_TOUCH
                    Frames: parent=[0,0][1080,2400] frame=%s
                    isVisible=true
                """
                .formatted(
                        name(layer),
                        layer.display(),
                        layer.app(),
                        flags,
                        layer.frame().toShortString());
    }

    private static String name(Layer layer) {
        return layer == null
                ? "null"
                : "Window{%x u0 %s}".formatted(layer.token().hashCode(), layer.title());
    }
}
