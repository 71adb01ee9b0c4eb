package androidctl.helper.screen;

import android.app.UiAutomation;
import android.os.SystemClock;
import android.text.TextUtils;
import android.view.accessibility.AccessibilityEvent;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.Iterator;
import java.util.List;
import java.util.Map;

/** Keeps toasts, which exist only as events. Any other event is just a reason to look again: Compose sends none. */
final class Events implements UiAutomation.OnAccessibilityEventListener {
    /** The event does not say how long a toast shows. This is the shorter of Android's two times. */
    private static final long TOAST_MS = 2000;

    private static final int MOST_TOASTS = 20;
    private static final int MOST_WINDOWS = 64;

    static final class Toast {
        final CharSequence app;
        final String text;
        final long shownAt = SystemClock.uptimeMillis();

        Toast(CharSequence app, String text) {
            this.app = app;
            this.text = text;
        }
    }

    private final List<Toast> toasts = new ArrayList<>();
    private final Map<Integer, Long> lastByWindow = new HashMap<>();
    private boolean hasNews;
    private long lastAt;

    @Override
    public synchronized void onAccessibilityEvent(AccessibilityEvent event) {
        // Notifications have the same type.
        if (event.getEventType() == AccessibilityEvent.TYPE_NOTIFICATION_STATE_CHANGED
                && String.valueOf(event.getClassName()).startsWith("android.widget.Toast")) {
            if (toasts.size() == MOST_TOASTS) {
                toasts.remove(0);
            }
            toasts.add(new Toast(event.getPackageName(), TextUtils.join(" ", event.getText())));
        }
        hasNews = true;
        lastAt = SystemClock.uptimeMillis();
        if (lastByWindow.size() == MOST_WINDOWS) {
            lastByWindow.clear();
        }
        lastByWindow.put(event.getWindowId(), lastAt);
        notifyAll();
    }

    /** Those that were showing at that time, or have come since. */
    synchronized List<Toast> toastsSince(long time) {
        for (Iterator<Toast> each = toasts.iterator(); each.hasNext(); ) {
            if (each.next().shownAt + TOAST_MS < time) {
                each.remove();
            }
        }
        return new ArrayList<>(toasts);
    }

    /** Whatever happened while there was no connection counts as having happened now. */
    synchronized void onConnected() {
        lastAt = SystemClock.uptimeMillis();
    }

    synchronized long lastAt() {
        return lastAt;
    }

    /** 0 if it is not known to have sent any. */
    synchronized long lastFrom(int window) {
        return lastByWindow.getOrDefault(window, 0L);
    }

    synchronized void forgetNews() {
        hasNews = false;
    }

    /** Whether an event has come since the news was last forgotten, or comes by that time. */
    synchronized boolean awaitNews(long time) throws InterruptedException {
        for (long now = SystemClock.uptimeMillis(); !hasNews && now < time; now = SystemClock.uptimeMillis()) {
            wait(time - now);
        }
        return hasNews;
    }
}
