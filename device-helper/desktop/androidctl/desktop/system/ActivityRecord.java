package androidctl.desktop.system;

import android.app.Activity;
import android.app.ActivityThread;
import android.app.ActivityThread.ActivityClientRecord;
import android.app.ResultInfo;
import android.app.servertransaction.PendingTransactionActions;
import android.content.Intent;
import android.content.pm.ActivityInfo;
import android.content.res.CompatibilityInfo;
import android.content.res.Configuration;
import android.os.Binder;
import android.os.Build;
import android.os.IBinder;
import androidctl.desktop.plumbing.Reflect;
import java.util.ArrayList;
import java.util.List;
import org.robolectric.util.ReflectionHelpers;

/** One activity in the stack. Android's own `ActivityThread` takes it through its life. */
final class ActivityRecord {
    enum State {
        NEW,
        RESUMED,
        PAUSED,
        STOPPED
    }

    private static final String REASON = "desktop";

    final IBinder token = new Binder();
    final Intent intent;
    final ActivityInfo info;
    final int display;
    /** The app whose task it is in. */
    final String task;

    /** What it will be told when it next resumes. */
    final List<ResultInfo> results = new ArrayList<>();

    ActivityRecord resultTo;
    String resultWho;
    int requestCode;
    int orientation;
    State state = State.NEW;
    boolean isVisible;
    boolean isFinishing;
    boolean isInStaleShape;

    private final ActivityThread thread = ActivityThread.currentActivityThread();
    private ActivityClientRecord client;

    ActivityRecord(Intent intent, ActivityInfo info, int display, String task) {
        this.intent = new Intent(intent).setClassName(info.packageName, info.name);
        this.info = info;
        this.display = display;
        this.task = task;
        this.orientation = info.screenOrientation;
    }

    /** Null until it has been created. */
    Activity activity() {
        return client == null ? null : ReflectionHelpers.getField(client, "activity");
    }

    boolean fillsScreen() {
        return activity() != null
                && !ActivityInfo.isTranslucentOrFloating(activity().getWindow().getWindowStyle());
    }

    void resume() {
        PendingTransactionActions actions = new PendingTransactionActions();
        State before = state;
        isVisible = true;
        state = State.RESUMED;
        if (before == State.NEW) {
            launch(actions);
        } else if (before == State.STOPPED) {
            activity().getWindow().getDecorView().getViewRootImpl().dispatchAppVisibility(true);
            tell("performRestartActivity", false);
        }
        if (isFinishing) {
            state = State.STOPPED;
            return;
        } else if (before != State.PAUSED) {
            tell("handleStartActivity", actions);
        }
        if (!results.isEmpty()) {
            tell("handleSendResult", new ArrayList<>(results));
            results.clear();
        }
        tell("handleResumeActivity", true, before == State.NEW);
    }

    private void launch(PendingTransactionActions actions) {
        ActivityClientRecord earlier = client;
        client = new ActivityClientRecord();
        ReflectionHelpers.setField(client, "token", token);
        ReflectionHelpers.setField(client, "intent", intent);
        ReflectionHelpers.setField(client, "activityInfo", info);
        if (Build.VERSION.SDK_INT < 34) {
            ReflectionHelpers.setField(client, "compatInfo", CompatibilityInfo.DEFAULT_COMPATIBILITY_INFO);
        }
        for (String kept : earlier == null ? List.<String>of() : List.of("state", "lastNonConfigurationInstances")) {
            ReflectionHelpers.setField(client, kept, ReflectionHelpers.getField(earlier, kept));
        }
        tell("handleLaunchActivity", actions);
        isInStaleShape = false;
    }

    void pause() {
        state = State.PAUSED;
        tell("handlePauseActivity", isFinishing, new PendingTransactionActions());
    }

    void stop() {
        state = State.STOPPED;
        isVisible = false;
        if (activity().getWindow().getDecorView().getViewRootImpl() != null) {
            activity().getWindow().getDecorView().getViewRootImpl().dispatchAppVisibility(false);
        }
        tell("handleStopActivity", new PendingTransactionActions(), true);
    }

    void destroy() {
        isVisible = false;
        if (state != State.NEW && activity() != null) {
            tell("handleDestroyActivity", true);
        }
    }

    /** Tells it of a rotation, or destroys it so that its next resume creates it again with its saved state. */
    void adaptTo(Configuration configuration) {
        isInStaleShape = false;
        int changes = ActivityInfo.CONFIG_ORIENTATION | ActivityInfo.CONFIG_SCREEN_SIZE;
        if ((info.configChanges & changes) == changes) {
            activity().onConfigurationChanged(configuration);
            return;
        }
        ReflectionHelpers.setField(activity(), "mChangingConfigurations", true);
        if (state == State.RESUMED) {
            pause();
        }
        if (state == State.PAUSED) {
            stop();
        }
        tell("handleDestroyActivity", false, true);
        state = State.NEW;
    }

    /** Up to API 30 these methods take the token, and later the record. */
    private void tell(String method, Object... arguments) {
        List<Object> offered = new ArrayList<>(List.of(token, client, REASON));
        offered.addAll(List.of(arguments));
        Reflect.call(thread, method, offered.toArray());
    }
}
