package androidctl.views.apps;

import android.app.Activity;
import android.graphics.Color;
import android.os.Handler;
import android.os.Looper;
import android.text.Editable;
import android.text.TextWatcher;
import android.view.MotionEvent;
import android.view.View;
import android.widget.Button;
import android.widget.EditText;
import android.widget.LinearLayout;
import android.widget.Switch;
import android.widget.TextView;
import android.widget.Toast;
import androidctl.views.system.Device;
import java.util.function.Consumer;

/** Lays real widgets out where the virtual phone has its own, so that one scenario fits both. A tag is an id. */
final class Page {
    static final int ROW = 150;
    static final int MARGIN = 48;
    /** Longer than a still screen needs to count as settled, so that the helper has to wait for it. */
    private static final long KEYBOARD_MS = 300;

    final Device device;
    final Activity activity;
    final LinearLayout column;

    private Page(Device device, Activity activity) {
        this.device = device;
        this.activity = activity;
        column = new LinearLayout(activity);
        column.setOrientation(LinearLayout.VERTICAL);
        column.setPadding(0, 100, 0, 100);
        activity.setContentView(column);
    }

    static void open(Device device, String app, String title, int display, Consumer<Page> content) {
        String name = title.equals("Home") ? "Launcher" : title.replace(" ", "") + "Activity";
        device.desk.open(app, name, display, activity -> {
            Page page = new Page(device, activity);
            page.add(page.label("title", title), 180);
            content.accept(page);
            // On API 34 Robolectric adds a window as if keys were in use, so that its first field gets the focus.
            page.column.post(() -> {
                if (page.column.isInTouchMode()) {
                    page.column.clearFocus();
                }
            });
        });
    }

    <T extends View> T add(T view, int height) {
        LinearLayout.LayoutParams place = new LinearLayout.LayoutParams(-1, height - 24);
        place.setMargins(MARGIN, 12, MARGIN, 12);
        column.addView(view, place);
        return view;
    }

    <T extends View> T fillWith(T view) {
        column.addView(view, new LinearLayout.LayoutParams(-1, 0, 1));
        return view;
    }

    TextView label(String id, String text) {
        TextView view = new TextView(activity);
        view.setTag(id);
        view.setText(text);
        return view;
    }

    TextView text(String id, String text) {
        return add(label(id, text), 100);
    }

    /** `key` names it in the journal. */
    Button loose(String id, String key, String text, Runnable reaction) {
        Button button = new Button(activity);
        button.setTag(id);
        button.setText(text);
        button.setAllCaps(false);
        button.setStateListAnimator(null);
        button.setTextColor(Color.WHITE);
        button.setBackgroundColor(Color.rgb(26, 96, 208));
        button.setOnClickListener(view -> {
            if (view.isInTouchMode()) {
                device.record("tap " + key);
            }
            reaction.run();
        });
        return button;
    }

    Button button(String id, String text, Runnable reaction) {
        return add(loose(id, id, text, reaction), ROW);
    }

    EditText field(String id, String hint, String text) {
        EditText field = add(new EditText(activity), ROW);
        field.setTag(id);
        field.setHint(hint);
        field.setSingleLine(!text.contains("\n"));
        field.setText(text);
        watch(field, changed -> device.recordText());
        field.setOnTouchListener((view, event) -> {
            if (event.getAction() == MotionEvent.ACTION_UP) {
                device.record("tap " + id);
                after(
                        KEYBOARD_MS,
                        () -> device.desk.hasKeyboard =
                                field.hasWindowFocus() && !device.faults.contains("NoKeyboard"));
            }
            return false;
        });
        return field;
    }

    static void watch(EditText field, Consumer<Editable> reaction) {
        field.addTextChangedListener(new TextWatcher() {
            @Override
            public void beforeTextChanged(CharSequence text, int start, int count, int after) {}

            @Override
            public void onTextChanged(CharSequence text, int start, int before, int count) {}

            @Override
            public void afterTextChanged(Editable text) {
                reaction.accept(text);
            }
        });
    }

    /** As in Settings, the row takes the tap and the switch only shows the state. */
    void toggle(String id, String text, boolean atFirst) {
        Switch state = new Switch(activity);
        state.setTag("switch_widget");
        state.setChecked(atFirst);
        state.setClickable(false);
        state.setFocusable(false);
        LinearLayout row = add(row(id, label("label", text), state), ROW);
        row.setOnClickListener(view -> {
            device.record("tap " + id);
            state.toggle();
        });
    }

    LinearLayout row(String id, View left, View right) {
        LinearLayout row = new LinearLayout(activity);
        row.setTag(id);
        row.addView(left, new LinearLayout.LayoutParams(0, -1, 1));
        row.addView(right, new LinearLayout.LayoutParams(300, -1));
        return row;
    }

    void toast(String text) {
        Toast.makeText(activity, text, Toast.LENGTH_SHORT).show();
    }

    void after(long ms, Runnable work) {
        new Handler(Looper.getMainLooper())
                .postDelayed(
                        () -> {
                            if (!activity.isDestroyed()) {
                                work.run();
                            }
                        },
                        ms);
    }

    void every(long ms, Runnable work) {
        work.run();
        after(ms, () -> every(ms, work));
    }
}
