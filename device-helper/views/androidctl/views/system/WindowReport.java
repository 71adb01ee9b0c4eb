package androidctl.views.system;

import android.graphics.Rect;
import android.view.WindowManager;
import androidctl.helper.service.WindowDump;

/** A fake of `dumpsys window`, in the words of API 34. */
public final class WindowReport implements WindowDump {
    private final Desk desk;

    public WindowReport(Device device) {
        this.desk = device.desk;
    }

    @Override
    public String dump(String section) {
        StringBuilder text = new StringBuilder("WINDOW MANAGER (dumpsys window " + section + ")\n");
        for (int display : desk.displays()) {
            switch (section) {
                case "windows" -> addWindows(text, display);
                case "displays" -> addDisplay(text, display);
                default ->
                    text.append("  KeyguardServiceDelegate\n    showing=false\n    screenState=SCREEN_STATE_ON\n");
            }
        }
        return text.toString();
    }

    private void addWindows(StringBuilder text, int display) {
        if (display == 0 && desk.hasKeyboard) {
            addWindow(
                    text,
                    "Window{1 u0 InputMethod}",
                    0,
                    "com.android.inputmethod.latin",
                    "NOT_FOCUSABLE",
                    Desk.KEYBOARD);
        }
        for (Desk.Pane pane : desk.panes(display)) {
            String flags = pane.has(WindowManager.LayoutParams.FLAG_SECURE) ? "SECURE" : "SPLIT_TOUCH";
            addWindow(text, name(pane), display, pane.app(), flags, pane.frame());
        }
        text.append("  mGlobalConfiguration={1.0 port")
                .append(desk.isTelevision ? " television " : " finger ")
                .append("}\n");
    }

    private static void addWindow(StringBuilder text, String name, int display, String app, String flags, Rect frame) {
        text.append(
                """
                  Window #0 %s:
                    mDisplayId=%d rootTaskId=1
                    mOwnerUid=10100 showForAllUsers=false package=%s appop=NONE
                      fl=%s
                    Requested w=%d h=%d
                    Frames: parent=[0,0][1080,2400] frame=%s
                    isVisible=true
                """
                        .formatted(name, display, app, flags, frame.width(), frame.height(), frame.toShortString()));
    }

    private void addDisplay(StringBuilder text, int display) {
        text.append("  Display: mDisplayId=").append(display).append("\n    init=1080x2400 480dpi cur=1080x2400\n");
        desk.panes(display).stream()
                .filter(pane -> display == 0 && pane.takesFocus())
                .findFirst()
                .ifPresent(pane ->
                        text.append("  mCurrentFocus=").append(name(pane)).append('\n'));
        text.append("    InsetsSource id=3 type=ime frame=").append(Desk.KEYBOARD.toShortString());
        text.append(" visible=").append(display == 0 && desk.hasKeyboard).append('\n');
    }

    private static String name(Desk.Pane pane) {
        return "Window{%x u0 %s}".formatted(pane.id(), pane.title());
    }
}
