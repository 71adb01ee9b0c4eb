package androidctl.views.apps;

import static org.robolectric.Shadows.shadowOf;

import android.content.ClipboardManager;
import android.content.Context;
import android.content.pm.ApplicationInfo;
import android.content.pm.PackageInfo;
import android.os.SystemClock;
import android.widget.Button;
import android.widget.GridLayout;
import android.widget.TextView;
import androidctl.views.system.Device;
import java.util.List;
import java.util.Locale;
import org.robolectric.RuntimeEnvironment;

/** The virtual phone's apps again, in real views: starting them, and the small ones. */
public final class Apps {
    static final String SETTINGS = "com.android.settings";
    private static final String CLOCK = "com.example.clock";
    private static final String FILMS = "com.example.films";

    private Apps() {}

    public static void reset(Device device) {
        Context context = RuntimeEnvironment.getApplication();
        context.getSystemService(ClipboardManager.class).clearPrimaryClip();
        PackageInfo shop = new PackageInfo();
        shop.packageName = Shop.APP;
        shop.applicationInfo = new ApplicationInfo();
        shop.applicationInfo.packageName = Shop.APP;
        shop.applicationInfo.nonLocalizedLabel = "Shop";
        shadowOf(context.getPackageManager()).installPackage(shop);
        Page.open(
                device,
                "com.android.launcher3",
                "Home",
                0,
                page -> page.button("shop", "Shop", () -> launch(device, Shop.APP)));
    }

    /** Follows an `am` command that the virtual phone has accepted. */
    public static void start(Device device, List<String> words) {
        if (words.get(1).equals("force-stop")) {
            device.desk.stop(words.get(words.size() - 1));
        } else if (words.get(1).equals("start")) {
            launch(device, words.get(words.indexOf("-n") + 1).split("/")[0]);
        }
    }

    static void launch(Device device, String app) {
        if (device.desk.bringToFront(app)) {
            return;
        }
        switch (app) {
            case Shop.APP -> Shop.signIn(device);
            case Lab.APP -> Page.open(device, app, "Lab", 0, Lab::menu);
            case CLOCK -> Page.open(device, app, "Clock", 0, Apps::clock);
            case FILMS -> Page.open(device, app, "Films", 0, Apps::films);
            case SETTINGS -> Page.open(device, app, "Settings", 0, page -> page.toggle("wifi", "Wi\u2011Fi", true));
            default -> throw new IllegalArgumentException(app);
        }
    }

    public static String textOf(Device device, String id) {
        return device.desk
                .front()
                .getWindow()
                .getDecorView()
                .<TextView>findViewWithTag(id)
                .getText()
                .toString();
    }

    private static void clock(Page page) {
        TextView time = page.text("time", "");
        long start = SystemClock.uptimeMillis();
        page.every(500, () -> time.setText("9:41:%02d".formatted((SystemClock.uptimeMillis() - start) / 500 % 60)));
        page.button("snooze", "Snooze", () -> {});
        page.button("stopwatch", "Stopwatch", () -> Page.open(page.device, CLOCK, "Stopwatch", 0, Apps::stopwatch));
    }

    private static void stopwatch(Page page) {
        TextView elapsed = page.text("elapsed", "");
        Button[] pause = new Button[1];
        pause[0] = page.button("pause", "Pause", () -> pause[0].setText("Resume"));
        page.every(
                100,
                () -> elapsed.setText(
                        "Pause".contentEquals(pause[0].getText()) ? SystemClock.uptimeMillis() + " ms" : "Paused"));
    }

    private static void films(Page page) {
        page.device.desk.isTelevision = true;
        GridLayout grid = page.fillWith(new GridLayout(page.activity));
        grid.setColumnCount(3);
        for (String film : List.of("Alps", "Bees", "Caves", "Dunes", "Eels", "Ferns", "Geese", "Hail", "Ice")) {
            Runnable play = () -> Page.open(page.device, FILMS, "Now playing", 0, player -> player.text("text", film));
            grid.addView(page.loose("tile", film.toLowerCase(Locale.ROOT), film, play), 340, 220);
        }
    }
}
