package androidctl.desktop.apps;

import android.app.ActivityOptions;
import android.content.ClipData;
import android.content.ClipDescription;
import android.content.ClipboardManager;
import android.content.Intent;
import android.graphics.Color;
import android.os.PersistableBundle;
import android.text.InputType;
import android.view.ContextThemeWrapper;
import android.view.Gravity;
import android.view.View;
import android.widget.DatePicker;
import android.widget.FrameLayout;
import android.widget.PopupWindow;
import android.widget.TextView;
import android.widget.TimePicker;

/** What only the helper can see, and so the virtual phone does not have. */
final class Extras {
    private static final long SNACKBAR_MS = 2750;
    private static final long PAGE_LOAD_MS = 1200;

    private Extras() {}

    static void show(Page page) {
        TextView status = page.text("status", "Nothing yet");
        page.button("next", "Next", () -> page.after(1500, () -> page.open("Screen 3", next -> {})));
        page.button("menu", "Menu", () -> showPopup(page, status));
        page.button("under", "Under the menu", () -> {});
        page.button("delete", "Delete", () -> showSnackbar(page, status));
        page.link("web", "Web page", Extras::web);
        page.link("news", "News", Extras::news);
        page.field("age", "Age", "").setInputType(InputType.TYPE_CLASS_NUMBER);
        page.field("country", "Country", "").setKeyListener(null);
        page.button("copy", "Copy password", () -> copyPassword(page));
        page.button("play", "Play", () -> status.setText("Playing here"));
        page.button("cast", "Cast", () -> cast(page));
        View timing = page.loose("timing", "timing", "Timing", () -> page.open("Timing", Timing::menu));
        View toolkits = page.loose("toolkits", "toolkits", "Toolkits", () -> page.open("Toolkits", Toolkits::menu));
        View pickers = page.loose("pickers", "pickers", "Pickers", () -> page.open("Pickers", Extras::pickers));
        page.add(page.row(page.row(timing, pickers), toolkits), Page.ROW);
    }

    /** The two kinds that ApiDemos lacks: a date on wheels, and a dial of 24 hours. */
    @SuppressWarnings("deprecation")
    private static void pickers(Page page) {
        TextView status = page.text("status", "Nothing yet");
        DatePicker date = new DatePicker(new ContextThemeWrapper(page.activity, android.R.style.Theme_Holo_Light));
        date.setCalendarViewShown(false);
        date.init(2027, 0, 31, (picker, year, month, day) -> status.setText(year + "-" + (month + 1) + "-" + day));
        page.add(date, 4 * Page.ROW);
        TimePicker time = new TimePicker(page.activity);
        time.setIs24HourView(true);
        time.setOnTimeChangedListener((picker, hour, minute) -> status.setText(hour + "h" + minute));
        page.add(time, 7 * Page.ROW);
    }

    private static void cast(Page page) {
        Intent intent = PageActivity.define(Lab.APP, "Second display", second -> {
            second.column.setBackgroundColor(Color.RED);
            second.add(
                    second.loose("play", "play there", "Play", () -> second.text("status", "Playing there")),
                    2 * Page.ROW);
        });
        page.activity.startActivity(
                intent,
                ActivityOptions.makeBasic()
                        .setLaunchDisplayId(page.device.displays.second)
                        .toBundle());
    }

    /** Slowly enough to seem still between two changes. */
    private static void news(Page page) {
        TextView headline = page.text("headline", "");
        page.every(400, () -> headline.setText(headline.getText() + "a"));
        page.button("dead", "Dead", () -> {});
    }

    private static void copyPassword(Page page) {
        ClipData clip = ClipData.newPlainText(null, "canary");
        PersistableBundle marks = new PersistableBundle();
        marks.putBoolean(ClipDescription.EXTRA_IS_SENSITIVE, true);
        clip.getDescription().setExtras(marks);
        page.activity.getSystemService(ClipboardManager.class).setPrimaryClip(clip);
    }

    private static void showPopup(Page page, TextView status) {
        PopupWindow popup = new PopupWindow(page.activity);
        popup.setContentView(page.loose("option", "option 1", "Option 1", () -> {
            status.setText("Option 1 chosen");
            popup.dismiss();
        }));
        popup.setBackgroundDrawable(null);
        popup.setWidth(1080);
        popup.setHeight(Page.ROW);
        popup.showAtLocation(
                page.column,
                Gravity.TOP | Gravity.START,
                0,
                page.column.findViewWithTag("under").getTop() - 12);
    }

    /** It slides in, as Material's does. */
    private static void showSnackbar(Page page, TextView status) {
        View undo = page.loose("snackbar_action", "undo", "Undo", () -> status.setText("Restored"));
        View bar = page.add(page.row("snackbar", page.label("snackbar_text", "Message deleted"), undo), Page.ROW);
        bar.setTranslationY(Page.ROW);
        bar.animate().translationY(0).setDuration(250);
        page.after(SNACKBAR_MS, () -> page.column.removeView(bar));
    }

    /** Robolectric has no WebView. Like one, this describes its content late, and calls it invisible. */
    private static void web(Page page) {
        FrameLayout web = page.fillWith(new FrameLayout(page.activity) {
            @Override
            public CharSequence getAccessibilityClassName() {
                return "android.webkit.WebView";
            }
        });
        page.after(PAGE_LOAD_MS, () -> {
            TextView heading = page.label("heading", "Late heading");
            heading.setAlpha(0);
            web.addView(heading);
        });
    }
}
