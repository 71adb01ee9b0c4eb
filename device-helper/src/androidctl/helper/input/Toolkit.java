package androidctl.helper.input;

import android.view.accessibility.AccessibilityNodeInfo;
import androidctl.helper.service.Accessibility;

/** What draws a text field. Those with virtual nodes give no input type, and differ in what setting a text does. */
enum Toolkit {
    VIEWS,
    /** It filters a text that is set as it does one that is typed. */
    COMPOSE,
    /** It reports a text that is set at once, and goes on doing so if the app rejects all of it. */
    FLUTTER,
    /** An editor with a model of its own can show a text that is set, and not take it in. */
    WEB;

    private static final int DEEPEST = 500;

    static Toolkit of(AccessibilityNodeInfo field, Accessibility.Connection connection) {
        if (!connection.isVirtual(field)) {
            return VIEWS;
        }
        AccessibilityNodeInfo node = field;
        for (int depth = 0; node != null && depth < DEEPEST; depth++) {
            String name = String.valueOf(node.getClassName());
            if (name.equals("android.webkit.WebView")) {
                return WEB;
            } else if (!connection.isVirtual(node)) {
                return name.equals("android.view.View") ? COMPOSE : FLUTTER;
            }
            node = node.getParent();
        }
        return WEB;
    }
}
