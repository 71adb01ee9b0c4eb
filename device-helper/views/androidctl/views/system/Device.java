package androidctl.views.system;

import static org.robolectric.Shadows.shadowOf;

import android.app.Activity;
import android.os.Handler;
import android.os.Looper;
import android.view.accessibility.AccessibilityEvent;
import android.view.accessibility.AccessibilityManager;
import androidctl.helper.service.EventLog;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.concurrent.Callable;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.CopyOnWriteArrayList;
import org.robolectric.RuntimeEnvironment;
import org.robolectric.shadows.ShadowToast;

/** What Robolectric has no system server for. Unless it says otherwise, it belongs to the main thread. */
public final class Device {
    public final Desk desk = new Desk();
    public final Slot slot = new Slot(this);
    public final Touches touches = new Touches(this);
    /** The names of the virtual phone's faults. */
    public final Set<String> faults = ConcurrentHashMap.newKeySet();

    final List<EventLog.Entry> eventLog = new CopyOnWriteArrayList<>();
    final List<String> journal = new ArrayList<>();

    public Device() {
        // A list describes its rows only then.
        shadowOf(RuntimeEnvironment.getApplication().getSystemService(AccessibilityManager.class))
                .setEnabled(true);
    }

    public static <T> T onMain(Callable<T> work) {
        CompletableFuture<T> result = new CompletableFuture<>();
        new Handler(Looper.getMainLooper()).post(() -> {
            try {
                result.complete(work.call());
            } catch (Exception | Error cause) {
                cause.printStackTrace();
                result.completeExceptionally(cause);
            }
        });
        return result.join();
    }

    public void reset() {
        desk.clear();
        faults.clear();
        eventLog.clear();
        takeJournal();
        slot.hasSuppressed = false;
    }

    /** Notes what input has hit, in the virtual phone's words. */
    public void record(String entry) {
        journal.add(entry);
    }

    /** A burst of changes to a field is one entry. */
    public void recordText() {
        if (journal.isEmpty() || !journal.get(journal.size() - 1).equals("text")) {
            record("text");
        }
    }

    public String takeJournal() {
        touches.noteMiss();
        String all = String.join("\n", journal);
        journal.clear();
        return all;
    }

    public void crash(Activity activity) {
        String app = desk.appOf(activity);
        Object[] fields = {4000 + eventLog.size(), 0, app, 0, "java.lang.IllegalStateException", "canary-in-a-message"};
        eventLog.add(new EventLog.Entry(System.currentTimeMillis(), "am_crash", fields));
        desk.stop(app);
    }

    /** Robolectric keeps a toast from the system, which would have sent this event. */
    public void noticeToasts() {
        if (ShadowToast.shownToastCount() > 0) {
            AccessibilityEvent event = new AccessibilityEvent(AccessibilityEvent.TYPE_NOTIFICATION_STATE_CHANGED);
            event.setClassName("android.widget.Toast");
            event.setPackageName(desk.frontApp());
            event.getText().add(ShadowToast.getTextOfLatestToast());
            ShadowToast.reset();
            slot.send(event);
        }
    }
}
