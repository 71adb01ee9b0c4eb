package androidctl.desktop.system;

import android.graphics.Bitmap;
import android.os.SystemClock;
import android.view.KeyEvent;
import android.view.MotionEvent;
import android.view.accessibility.IAccessibilityInteractionConnection;
import androidctl.desktop.plumbing.RemoteBinder;
import java.lang.reflect.Field;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.Stream;
import org.json.JSONObject;

/** What really happened, for a test to hold android-ctl's word against. It asks the views, and never accessibility. */
public final class Truth {
    /** How often a helper has read the event log, and a section of the window dump. Any thread may count. */
    public final AtomicInteger logReads = new AtomicInteger();

    public final AtomicInteger windowDumps = new AtomicInteger();

    /** When a view last changed or a window last moved, by `System.nanoTime`. Any thread may read it. */
    public volatile long lastActivity;

    private final Device device;
    /** What input has hit, in the virtual phone's words. */
    private final List<String> journal = new ArrayList<>();

    private final List<Map<String, Object>> touches = new ArrayList<>();

    private final List<String> toasts = new ArrayList<>();

    private int entriesBeforeTouch;
    private boolean hasMoved;
    private String possibleMiss;

    private List<Composition.Layer> seenLayers = List.of();
    private List<String> state = List.of();
    private int changes;
    private long changedAt;

    Truth(Device device) {
        this.device = device;
    }

    public void record(String entry) {
        journal.add(entry);
    }

    /** A burst of changes to a field is one entry. */
    public void recordText() {
        if (journal.isEmpty() || !journal.getLast().equals("text")) {
            record("text");
        }
    }

    public String takeJournal() {
        noteMiss();
        String all = String.join("\n", journal);
        journal.clear();
        return all;
    }

    void reset() {
        takeJournal();
        touches.clear();
        toasts.clear();
    }

    void noteToast(CharSequence text) {
        toasts.add(text.toString());
    }

    void noteTouch(int action) {
        if (action == MotionEvent.ACTION_DOWN) {
            noteMiss();
            entriesBeforeTouch = journal.size();
            hasMoved = false;
        }
        hasMoved |= action == MotionEvent.ACTION_MOVE;
        if (action == MotionEvent.ACTION_UP) {
            possibleMiss = hasMoved ? "swipe nothing" : "tap nothing";
        }
    }

    /** A view may take a while to click, so only later does it show that the last touch hit nothing. */
    private void noteMiss() {
        if (possibleMiss != null && journal.size() == entriesBeforeTouch) {
            record(possibleMiss);
        }
        possibleMiss = null;
    }

    void noteKey(KeyEvent event) {
        noteMiss();
        int code = event.getKeyCode();
        boolean isTyped = event.isPrintingKey() || code == KeyEvent.KEYCODE_SPACE || KeyEvent.isModifierKey(code);
        if (event.getAction() == KeyEvent.ACTION_DOWN && event.getRepeatCount() == 0 && !isTyped) {
            record("key " + nameOf(code));
        }
    }

    private static String nameOf(int code) {
        return Stream.of(KeyEvent.class.getFields())
                .map(Field::getName)
                .filter(name -> name.startsWith("KEYCODE_") && KeyEvent.keyCodeFromString(name) == code)
                .findFirst()
                .orElseThrow()
                .substring("KEYCODE_".length());
    }

    /** Just after a window has handled the start of a touch. */
    void noteReceiver(WindowState window, int x, int y) {
        if (window.view() != null) {
            touches.add(Map.of(
                    "x",
                    x,
                    "y",
                    y,
                    "window",
                    String.valueOf(window.attrs.getTitle()),
                    "views",
                    ViewFacts.receivers(window, x, y)));
        }
    }

    /** Nothing visible can change unless a window draws, comes or goes. */
    void update() {
        if (device.windows.composition().isAnimating()) {
            lastActivity = System.nanoTime();
        }
        List<Composition.Layer> layers = device.windows.composition().layers();
        if (layers.equals(seenLayers)) {
            return;
        }
        seenLayers = layers;
        List<String> now = new ArrayList<>();
        for (Composition.Layer layer : layers) {
            WindowState window = device.windows.withToken(layer.token());
            if (window != null && window.view() != null) {
                now.add("window %x %s".formatted(layer.token().hashCode(), layer.title()));
                ViewFacts.describe(window.view(), now);
            }
        }
        if (!now.equals(state)) {
            state = now;
            changes++;
            changedAt = SystemClock.uptimeMillis();
            lastActivity = System.nanoTime();
        }
    }

    /** As JSON. It has the touches since the last report. */
    public String report() {
        String report = new JSONObject(Map.of(
                        "touches",
                        touches,
                        "views",
                        state,
                        "changes",
                        changes,
                        "toasts",
                        toasts,
                        "crashes",
                        device.activities.crashes.size(),
                        "log_reads",
                        logReads.get(),
                        "window_dumps",
                        windowDumps.get(),
                        "still_ms",
                        SystemClock.uptimeMillis() - changedAt,
                        "is_animating",
                        device.windows.composition().isAnimating(),
                        "app_calls",
                        RemoteBinder.callsTo(IAccessibilityInteractionConnection.class)))
                .toString();
        touches.clear();
        return report;
    }

    /** For any thread. It leaves out the right and bottom edges, where scroll bars fade by themselves. */
    public int pixels() {
        Bitmap screen = device.windows.composition().draw(0, 0.25f);
        int width = screen.getWidth() - 6;
        int height = screen.getHeight() - Displays.BAR / 4 - 6;
        int[] pixels = new int[width * height];
        screen.getPixels(pixels, 0, width, 0, 0, width, height);
        screen.recycle();
        return Arrays.hashCode(pixels);
    }
}
