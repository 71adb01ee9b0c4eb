package androidctl.desktop.commands;

import android.graphics.Rect;
import android.os.Build;
import android.util.Xml;
import android.view.accessibility.AccessibilityNodeInfo;
import androidctl.desktop.system.Automation;
import java.io.File;
import java.io.IOException;
import java.io.StringWriter;
import java.nio.file.Files;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.TimeoutException;
import org.xmlpull.v1.XmlSerializer;

/** `uiautomator dump`, which is not among Android's published classes. It reads the real service as that does. */
final class UiAutomatorDump {
    private static final int KILLED = 137;

    private UiAutomatorDump() {}

    static Output write(File file, int rotation) throws IOException {
        try (Automation automation = Automation.connect(0)) {
            automation.client().waitForIdle(1000, 10_000);
            AccessibilityNodeInfo root = automation.client().getRootInActiveWindow();
            if (root == null) {
                return Output.of("ERROR: null root node returned by UiTestAutomationBridge.\n");
            }
            StringWriter text = new StringWriter();
            XmlSerializer xml = Xml.newSerializer();
            xml.setOutput(text);
            xml.startDocument("UTF-8", true);
            xml.startTag("", "hierarchy").attribute("", "rotation", String.valueOf(rotation));
            addNode(xml, root, 0);
            xml.endTag("", "hierarchy").endDocument();
            Files.writeString(file.toPath(), text.toString());
            return Output.of("UI hierchary dumped to: " + file.getName() + "\n");
        } catch (IllegalStateException alreadyRegistered) {
            return Output.of(KILLED, "");
        } catch (TimeoutException neverIdle) {
            return Output.of("ERROR: could not get idle state.\n");
        }
    }

    private static void addNode(XmlSerializer xml, AccessibilityNodeInfo node, int index) throws IOException {
        xml.startTag("", "node");
        for (Map.Entry<String, Object> fact : facts(node, index).entrySet()) {
            xml.attribute("", fact.getKey(), Objects.toString(fact.getValue(), ""));
        }
        for (int at = 0; at < node.getChildCount(); at++) {
            if (node.getChild(at) instanceof AccessibilityNodeInfo child && child.isVisibleToUser()) {
                addNode(xml, child, at);
            }
        }
        xml.endTag("", "node");
    }

    private static Map<String, Object> facts(AccessibilityNodeInfo node, int index) {
        Rect bounds = new Rect();
        node.getBoundsInScreen(bounds);
        Map<String, Object> facts = new LinkedHashMap<>();
        facts.put("index", index);
        facts.put("text", node.getText());
        facts.put("resource-id", node.getViewIdResourceName());
        facts.put("class", node.getClassName());
        facts.put("package", node.getPackageName());
        facts.put("content-desc", node.getContentDescription());
        facts.put("checkable", node.isCheckable());
        facts.put("checked", node.isChecked());
        facts.put("clickable", node.isClickable());
        facts.put("enabled", node.isEnabled());
        facts.put("focusable", node.isFocusable());
        facts.put("focused", node.isFocused());
        facts.put("scrollable", node.isScrollable());
        facts.put("long-clickable", node.isLongClickable());
        facts.put("password", node.isPassword());
        facts.put("selected", node.isSelected());
        facts.put("bounds", bounds.toShortString());
        if (Build.VERSION.SDK_INT >= 35) {
            facts.put("drawing-order", node.getDrawingOrder());
            facts.put("hint", node.getHintText());
        }
        return facts;
    }
}
