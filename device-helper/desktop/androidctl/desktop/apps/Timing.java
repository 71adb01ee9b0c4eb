package androidctl.desktop.apps;

import static android.view.WindowManager.LayoutParams.SOFT_INPUT_ADJUST_PAN;
import static android.view.WindowManager.LayoutParams.SOFT_INPUT_ADJUST_RESIZE;

import android.os.SystemClock;
import android.text.InputType;
import android.view.Gravity;
import android.view.View;
import android.view.ViewGroup;
import android.widget.CheckBox;
import android.widget.EditText;
import android.widget.GridLayout;
import android.widget.LinearLayout;
import android.widget.ScrollView;
import android.widget.Space;
import android.widget.TextView;
import java.util.function.Consumer;

/** Screens that move, are slow, or make room for the keyboard. */
final class Timing {
    private static final long ON_CREATE_MS = 1500;
    private static final long KEY_MS = 150;
    /** About what React Native takes to hear from its JavaScript. */
    private static final long FRAMES_MS = 70;

    private static final long PAST_A_BRIEF_READ_MS = 130;

    private Timing() {}

    static void menu(Page page) {
        page.link("corner", "Corner", Timing::corner);
        page.link("slow", "Slow page", Timing::slow);
        page.button("submit", "Submit", () -> {
            page.column.findViewWithTag("submit").setEnabled(false);
            page.open("Receipt", Timing::slow);
        });
        page.link("resize", "Resizing form", form -> form(form, SOFT_INPUT_ADJUST_RESIZE));
        page.link("pan", "Panning form", form -> form(form, SOFT_INPUT_ADJUST_PAN));
        page.link("grid", "Grid", Timing::grid);
        page.link("keys", "Slow keys", Timing::slowKeys);
        page.link("doubts", "Second thoughts", Timing::secondThoughts);
        page.link("slower", "Very slow page", slower -> {
            page.device.stall(3 * ON_CREATE_MS);
            slow(slower);
        });
    }

    /** While the window slides in from the right, this is beyond the edge of the display. */
    private static void corner(Page page) {
        LinearLayout.LayoutParams place = new LinearLayout.LayoutParams(120, 120);
        place.gravity = Gravity.END;
        page.column.addView(page.loose("more", "more", "\u22ee", () -> page.text("status", "More options")), place);
    }

    private static void slow(Page page) {
        page.device.stall(ON_CREATE_MS);
        page.text("status", "Worth the wait");
    }

    /** Resizing scrolls the button out of sight. Panning, for the lower field, pushes the upper one off the top. */
    private static void form(Page page, int softInputMode) {
        page.activity.getWindow().setDecorFitsSystemWindows(true);
        page.activity.getWindow().setSoftInputMode(softInputMode);
        page.column.setPadding(0, 0, 0, 0);
        TextView status = page.text("status", "Not sent");
        page.field("name", "Name", "");
        page.add(new Space(page.activity), 9 * Page.ROW);
        page.field("note", "Note", "");
        page.button("send", "Send", () -> status.setText("Sent"));
        if (softInputMode == SOFT_INPUT_ADJUST_RESIZE) {
            ScrollView scroller = new ScrollView(page.activity);
            ((ViewGroup) page.column.getParent()).removeView(page.column);
            scroller.addView(page.column);
            page.activity.setContentView(scroller);
        }
    }

    private static void grid(Page page) {
        for (int row = 0; row < 30; row++) {
            GridLayout cells = new GridLayout(page.activity);
            page.column.addView(cells);
            for (int column = 0; column < 9; column++) {
                View cell = page.label("cell", row + "." + column);
                cells.addView(cell, 120, 64);
            }
        }
    }

    /** Controls that do not mean what they first show, beside a number that never rests. */
    private static void secondThoughts(Page page) {
        TextView uptime = page.text("uptime", "");
        page.every(FRAMES_MS, () -> uptime.setText(SystemClock.uptimeMillis() + " ms"));
        TextView status = page.text("status", "Idle");
        box(page, "Refused", box -> page.after(FRAMES_MS, () -> box.setChecked(false)));
        box(page, "Late", box -> {
            box.setChecked(false);
            status.setText("Saving");
            page.after(PAST_A_BRIEF_READ_MS, () -> box.setChecked(true));
        });
        box(page, "Feed", box -> page.every(PAST_A_BRIEF_READ_MS, () -> status.setText(status.getText() + "i")));
        page.button("dead", "Dead", () -> {});
        page.button("order", "Order", () -> {
            status.setText("Ordered");
            page.after(PAST_A_BRIEF_READ_MS, () -> status.setText("Shipped"));
        });
        page.button("offer", "Offer", () -> {
            status.setText("Offered");
            page.after(PAST_A_BRIEF_READ_MS, () -> {
                uptime.getLayoutParams().height += Page.ROW;
                uptime.requestLayout();
            });
        });
        EditText code = page.field("code", "Code", "");
        Page.watch(code, text -> page.after(FRAMES_MS, () -> text.delete(Math.min(2, text.length()), text.length())));
    }

    private static void box(Page page, String label, Consumer<CheckBox> reaction) {
        CheckBox box = page.add(new CheckBox(page.activity), Page.ROW);
        box.setText(label);
        box.setOnClickListener(view -> reaction.accept(box));
    }

    /** As in a debug build that redraws a large screen for each key. */
    private static void slowKeys(Page page) {
        EditText digits = page.field("digits", "Digits", "");
        digits.setInputType(InputType.TYPE_CLASS_NUMBER);
        Page.watch(digits, text -> page.device.stall(KEY_MS));
    }
}
