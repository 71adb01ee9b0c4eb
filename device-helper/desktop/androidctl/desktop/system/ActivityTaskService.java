package androidctl.desktop.system;

import android.app.Activity;
import android.app.ActivityManager;
import android.app.ActivityOptions;
import android.app.IActivityClientController;
import android.app.IActivityTaskManager;
import android.content.Context;
import android.content.Intent;
import android.os.Bundle;
import android.os.IBinder;
import androidctl.desktop.plumbing.Call;
import androidctl.desktop.plumbing.Fakes;

/** What an activity asks of the system: `IActivityTaskManager`, and from API 31 `IActivityClientController`. */
final class ActivityTaskService {
    private final ActivityStack stack;

    private ActivityTaskService(ActivityStack stack) {
        this.stack = stack;
    }

    static void publish(ActivityStack stack) {
        Fakes.addService(Context.ACTIVITY_TASK_SERVICE, IActivityTaskManager.class, new ActivityTaskService(stack));
    }

    Object getActivityClientController(Call call) {
        return Fakes.of(IActivityClientController.class, this);
    }

    /** An activity that is embedded in another has a token that is not in the stack. */
    private ActivityRecord callerOf(IBinder token) {
        ActivityRecord caller = stack.withToken(token);
        return caller == null ? stack.top(0) : caller;
    }

    int startActivity(Call call) {
        ActivityRecord caller = callerOf(call.first(IBinder.class));
        Bundle options = call.first(Bundle.class);
        int asked = options == null ? -1 : ActivityOptions.fromBundle(options).getLaunchDisplayId();
        ActivityRecord started = stack.start(call.first(Intent.class), asked < 0 ? caller.display : asked, caller);
        if (started == null) {
            return ActivityManager.START_INTENT_NOT_RESOLVED;
        } else if (call.number(0) >= 0) {
            started.resultTo = caller;
            started.resultWho = call.all(String.class).getLast();
            started.requestCode = call.number(0);
        }
        return ActivityManager.START_SUCCESS;
    }

    int startActivities(Call call) {
        for (Intent intent : call.first(Intent[].class)) {
            stack.start(intent, 0, callerOf(call.first(IBinder.class)));
        }
        return ActivityManager.START_SUCCESS;
    }

    boolean finishActivity(Call call) {
        ActivityRecord record = stack.withToken(call.first(IBinder.class));
        if (record != null) {
            stack.finish(record, call.number(0), call.first(Intent.class));
        }
        return true;
    }

    /** The app is asked to finish itself, which carries its result. The launcher stays. */
    void onBackPressed(Call call) {
        Activity activity = callerOf(call.first(IBinder.class)).activity();
        if (!activity.getPackageName().equals(Packages.LAUNCHER)) {
            Device.after(0, activity::finishAfterTransition);
        }
    }

    void onBackPressedOnTaskRoot(Call call) {
        onBackPressed(call);
    }

    int getTaskForActivity(Call call) {
        boolean onlyRoot = call.first(boolean.class);
        return onlyRoot && !stack.isTaskRoot(callerOf(call.first(IBinder.class))) ? -1 : 1;
    }

    int getDisplayId(Call call) {
        return callerOf(call.first(IBinder.class)).display;
    }

    void setRequestedOrientation(Call call) {
        callerOf(call.first(IBinder.class)).orientation = call.number(0);
    }

    int getRequestedOrientation(Call call) {
        return callerOf(call.first(IBinder.class)).orientation;
    }
}
