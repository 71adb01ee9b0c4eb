package androidctl.desktop.apps;

import android.content.Intent;
import android.os.SystemClock;
import android.view.View;
import android.widget.Button;
import android.widget.GridLayout;
import android.widget.TextView;
import androidctl.desktop.system.Device;
import androidctl.desktop.system.Packages;
import java.util.List;
import java.util.Locale;
import java.util.function.Consumer;

/** The virtual phone's apps again, in real views: starting them, and the small ones. */
public final class Apps {
    static final String SETTINGS = "com.android.settings";
    private static final String CLOCK = "com.example.clock";
    private static final String FILMS = "com.example.films";

    private Apps() {}

    public static void install(Device device) {
        install(device, Packages.LAUNCHER, "Home", Apps::home);
        install(device, Shop.APP, "Shop", Shop::signIn);
        install(device, Lab.APP, "Lab", Lab::menu);
        install(device, CLOCK, "Clock", Apps::clock);
        install(device, FILMS, "Films", Apps::films);
        install(device, SETTINGS, "Settings", page -> page.toggle("wifi", "Wi\u2011Fi", true));
        install(device, Shop.PERMISSIONS, "Permissions", page -> {});
    }

    private static void install(Device device, String app, String label, Consumer<Page> firstPage) {
        device.packages.install(app, label, PageActivity.class, PageActivity.define(app, label, firstPage));
    }

    static void launch(Page from, String app) {
        from.activity.startActivity(from.device.packages.launchIntent(app).addFlags(Intent.FLAG_ACTIVITY_NEW_TASK));
    }

    public static String textOf(Device device, String id) {
        View root = device.activities.topActivity().getWindow().getDecorView();
        return root.<TextView>findViewWithTag(id).getText().toString();
    }

    private static void home(Page page) {
        page.button("shop", "Shop", () -> launch(page, Shop.APP));
        page.button("api_demos", "API Demos", () -> launch(page, Packages.API_DEMOS));
    }

    private static void clock(Page page) {
        TextView time = page.text("time", "");
        long start = SystemClock.uptimeMillis();
        page.every(500, () -> time.setText("9:41:%02d".formatted((SystemClock.uptimeMillis() - start) / 500 % 60)));
        page.button("snooze", "Snooze", () -> {});
        page.link("stopwatch", "Stopwatch", Apps::stopwatch);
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
        page.device.displays.isTelevision = true;
        GridLayout grid = page.fillWith(new GridLayout(page.activity));
        grid.setColumnCount(3);
        for (String film : List.of("Alps", "Bees", "Caves", "Dunes", "Eels", "Ferns", "Geese", "Hail", "Ice")) {
            Runnable play = () -> page.open("Now playing", player -> player.text("text", film));
            grid.addView(page.loose("tile", film.toLowerCase(Locale.ROOT), film, play), 340, 220);
        }
    }
}
