package androidctl.desktop.apps;

import android.view.MotionEvent;
import android.view.View;
import android.view.WindowManager;
import android.widget.EditText;
import android.widget.FrameLayout;
import android.widget.LinearLayout;
import android.widget.TextView;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.List;

/** Screens on which automation goes wrong. */
final class Lab {
    static final String APP = "com.example.lab";

    private Lab() {}

    static void menu(Page page) {
        page.link("fields", "Fields", Lab::fields);
        page.link("gestures", "Gestures", Gestures::new);
        page.link("inbox", "Inbox", Lab::inbox);
        page.link("vault", "Vault", vault -> {
            vault.activity.getWindow().addFlags(WindowManager.LayoutParams.FLAG_SECURE);
            vault.text("text", "Balance: 42 coins");
        });
        page.link("extras", "Extras", Extras::show);
        page.button("silent", "Silent toggle", () -> {});
        page.button("send", "Send", () -> {}).setEnabled(false);
        covered(page, "half", "Half covered", 388, 207);
        covered(page, "hidden", "Fully covered", 0, 984);
        page.button("load", "Load", () -> {
            TextView status = page.text("status", "Loading");
            page.after(2000, () -> {
                page.column.removeView(status);
                page.button("report", "Report", () -> page.column.removeView(page.column.findViewWithTag("report")));
            });
        });
    }

    private static void covered(Page page, String id, String text, int coverLeft, int coverWidth) {
        FrameLayout stack = page.add(new FrameLayout(page.activity), Page.ROW);
        stack.addView(page.loose(id, id, text, () -> page.toast("Reached")));
        FrameLayout.LayoutParams place = new FrameLayout.LayoutParams(coverWidth, -1);
        place.leftMargin = coverLeft;
        stack.addView(page.loose("advert_over_" + id, "advert_over_" + id, "Advert", () -> {}), place);
    }

    private static void fields(Page page) {
        page.field("address", "Address", "somewhere.far.away@invalidemail.fr");
        page.field("notes", "Notes", "First line of the note\nand the second, which is longer");
        formatAsPhone(page.field("phone", "Phone", ""), 8);
        formatAsPhone(page.field("short", "Short number", ""), 6);
        Page.watch(page.field("unruly", "Unruly", ""), text -> {
            if (text.toString().matches(".*\\+.+")) {
                text.replace(0, text.length(), text.toString().replace("+", "") + "+");
            }
        });
        page.field("search", "Search in Settings", "").setOnTouchListener((view, event) -> {
            if (event.getAction() == MotionEvent.ACTION_UP) {
                page.device.truth.record("tap search");
                page.after(0, () -> Apps.launch(page, Apps.SETTINGS));
            }
            return false;
        });
    }

    private static void formatAsPhone(EditText field, int longest) {
        Page.watch(field, text -> {
            String formatted = text.toString().replaceAll("\\D", "").replaceFirst("^(...)(.)", "$1-$2");
            formatted = formatted.substring(0, Math.min(longest, formatted.length()));
            if (!formatted.contentEquals(text)) {
                text.replace(0, text.length(), formatted);
            }
        });
    }

    /** New mail arrives at the top, and moves every other row down. */
    private static void inbox(Page page) {
        Deque<String> senders = new ArrayDeque<>(List.of("Ann", "Bob", "Cy", "Dee", "Eve"));
        LinearLayout mail = new LinearLayout(page.activity) {
            @Override
            public CharSequence getAccessibilityClassName() {
                return "androidx.recyclerview.widget.RecyclerView";
            }
        };
        mail.setOrientation(LinearLayout.VERTICAL);
        Runnable fetch = () -> {
            String sender = senders.pop();
            View[] row = new View[1];
            View delete = page.loose("delete", "delete " + sender, "Delete", () -> mail.removeView(row[0]));
            row[0] = page.row("row", page.label("sender", sender), delete);
            mail.addView(row[0], 0, new LinearLayout.LayoutParams(-1, Page.ROW));
        };
        page.button("fetch", "Fetch mail", fetch);
        page.fillWith(page.named("mail", mail));
        fetch.run();
        fetch.run();
    }
}
