package androidctl.desktop.apps;

import static androidctl.desktop.apps.VirtualNodes.line;

import android.graphics.Rect;
import android.view.accessibility.AccessibilityManager;
import androidctl.desktop.apps.VirtualNodes.Node;
import java.util.List;

/** Screens that behave as the sources of Compose, Flutter and Chromium say that theirs do. */
final class Toolkits {
    private static final String COMPOSE = "android.view.View";
    private static final String FLUTTER = "android.widget.FrameLayout";
    private static final String WEB = "android.webkit.WebView";

    /** Compose Navigation's default. */
    private static final long CROSS_FADE_MS = 700;

    private static final long SEMANTICS_MS = 600;
    private static final long PAGE_LOAD_MS = 1400;

    private Toolkits() {}

    static void menu(Page page) {
        page.link("form", "Compose form", Toolkits::form);
        page.link("fade", "Compose pages", Toolkits::pages);
        page.link("map", "Flutter map", Toolkits::map);
        page.link("article", "Web article", Toolkits::article);
        page.link("code", "Flutter form", Toolkits::code);
    }

    private static void form(Page page) {
        new VirtualNodes(page, COMPOSE).field("City", line(0), "Lisbon");
    }

    private static void code(Page page) {
        new VirtualNodes(page, FLUTTER).field("Code", line(0), "").field.isFlutterForDigits = true;
    }

    /** Both pages are there while one fades into the other, and nothing moves. */
    private static void pages(Page page) {
        VirtualNodes screen = new VirtualNodes(page, COMPOSE);
        screen.text("Your basket", line(0));
        screen.text("Two loaves", line(1));
        screen.button("Continue", line(2), () -> {
            List<Node> old = List.copyOf(screen.nodes);
            screen.text("Delivery", line(3));
            screen.text("Tomorrow morning", line(4));
            screen.button("Continue", line(5), () -> screen.text("Ordered", line(6)));
            page.after(CROSS_FADE_MS, () -> screen.remove(old));
        });
    }

    /** The button is read first and drawn last. Flutter builds its tree only once somebody has asked for one. */
    private static void map(Page page) {
        VirtualNodes screen = new VirtualNodes(page, FLUTTER);
        Node root = screen.text("", new Rect(0, 0, 1080, 2200));
        Node close = screen.button("Close", new Rect(24, 24, 168, 168), () -> screen.text("Closed", line(11)));
        close.height = 1;
        close.parent = root;
        screen.button("Map", new Rect(0, 0, 1080, 1500), () -> {}).parent = root;
        describeOnDemand(page, screen, SEMANTICS_MS);
    }

    private static void article(Page page) {
        VirtualNodes screen = new VirtualNodes(page, WEB);
        screen.button("Menu", new Rect(24, 24, 168, 168), () -> screen.text("Sections", line(8))).height = 1;
        screen.button("Top story", new Rect(0, 0, 1080, 700), () -> {});
        // A footer that is far below can hold something with a fixed position.
        Node footer = screen.text("", new Rect(0, 9000, 1080, 9400));
        footer.isVisible = false;
        screen.button("Accept cookies", line(10), () -> {}).parent = footer;
        describeOnDemand(page, screen, PAGE_LOAD_MS);
    }

    private static void describeOnDemand(Page page, VirtualNodes screen, long ms) {
        AccessibilityManager manager = page.activity.getSystemService(AccessibilityManager.class);
        Runnable describe = () -> screen.isDescribed = manager.isEnabled();
        AccessibilityManager.AccessibilityStateChangeListener follow = isOn -> {
            screen.isDescribed = false;
            screen.removeCallbacks(describe);
            screen.postDelayed(describe, ms);
        };
        manager.addAccessibilityStateChangeListener(follow);
        follow.onAccessibilityStateChanged(true);
    }
}
