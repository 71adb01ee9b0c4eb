package androidctl.desktop.apps;

import android.app.Activity;
import android.graphics.Color;
import android.os.Handler;
import android.os.Looper;
import android.text.Editable;
import android.text.TextWatcher;
import android.view.MotionEvent;
import android.view.View;
import android.view.WindowManager;
import android.view.accessibility.AccessibilityNodeInfo;
import android.widget.Button;
import android.widget.EditText;
import android.widget.LinearLayout;
import android.widget.Switch;
import android.widget.TextView;
import android.widget.Toast;
import androidctl.desktop.system.Device;
import java.util.function.Consumer;

/** Lays real widgets out where the virtual phone has its own, so that one scenario fits both. */
final class Page {
    static final int ROW = 150;
    static final int MARGIN = 48;

    final Device device = Device.get();
    final Activity activity;
    final LinearLayout column;

    Page(Activity activity) {
        this.activity = activity;
        column = new LinearLayout(activity);
        column.setOrientation(LinearLayout.VERTICAL);
        activity.setContentView(column);
        if (!activity.getWindow().isFloating()) {
            // Edge to edge and with no regard for the keyboard, as an app that targets Android 15 is by default.
            activity.getWindow().setDecorFitsSystemWindows(false);
            activity.getWindow().setSoftInputMode(WindowManager.LayoutParams.SOFT_INPUT_ADJUST_NOTHING);
            column.setPadding(0, 100, 0, 100);
        }
    }

    /** Starts another activity of this app. */
    void open(String title, Consumer<Page> content) {
        activity.startActivity(PageActivity.define(activity.getPackageName(), title, content));
    }

    void replaceWith(String title, Consumer<Page> content) {
        open(title, content);
        activity.finish();
    }

    void link(String id, String title, Consumer<Page> content) {
        button(id, title, () -> open(title, content));
    }

    /** These apps have no resources, from which a view would get the name of its id. */
    <T extends View> T named(String id, T view) {
        view.setTag(id);
        view.setAccessibilityDelegate(new View.AccessibilityDelegate() {
            @Override
            public void onInitializeAccessibilityNodeInfo(View host, AccessibilityNodeInfo node) {
                super.onInitializeAccessibilityNodeInfo(host, node);
                node.setViewIdResourceName(activity.getPackageName() + ":id/" + id);
            }
        });
        return view;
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
        TextView view = named(id, new TextView(activity));
        view.setText(text);
        return view;
    }

    TextView text(String id, String text) {
        return add(label(id, text), 100);
    }

    /** `key` names it in the journal. */
    Button loose(String id, String key, String text, Runnable reaction) {
        Button button = named(id, new Button(activity));
        button.setText(text);
        button.setAllCaps(false);
        button.setStateListAnimator(null);
        button.setTextColor(Color.WHITE);
        button.setBackgroundColor(Color.rgb(26, 96, 208));
        button.setOnClickListener(view -> {
            if (view.isInTouchMode()) {
                device.truth.record("tap " + key);
            }
            reaction.run();
        });
        return button;
    }

    Button button(String id, String text, Runnable reaction) {
        return add(loose(id, id, text, reaction), ROW);
    }

    EditText field(String id, String hint, String text) {
        EditText field = add(named(id, new EditText(activity)), ROW);
        field.setHint(hint);
        field.setSingleLine(!text.contains("\n"));
        field.setText(text);
        watch(field, changed -> device.truth.recordText());
        field.setOnTouchListener((view, event) -> {
            if (event.getAction() == MotionEvent.ACTION_UP) {
                device.truth.record("tap " + id);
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
        Switch state = named("switch_widget", new Switch(activity));
        state.setChecked(atFirst);
        state.setClickable(false);
        state.setFocusable(false);
        LinearLayout row = add(row(id, label("label", text), state), ROW);
        row.setOnClickListener(view -> {
            device.truth.record("tap " + id);
            state.toggle();
        });
    }

    LinearLayout row(String id, View left, View right) {
        return named(id, row(left, right));
    }

    LinearLayout row(View left, View right) {
        LinearLayout row = new LinearLayout(activity);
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
