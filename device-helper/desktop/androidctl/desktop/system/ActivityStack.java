package androidctl.desktop.system;

import android.animation.AnimationHandler;
import android.app.Activity;
import android.app.ResultInfo;
import android.content.ComponentName;
import android.content.Intent;
import android.content.pm.ActivityInfo;
import android.os.Handler;
import android.os.IBinder;
import android.os.Looper;
import android.os.Message;
import android.os.MessageQueue;
import android.os.SystemClock;
import android.util.Log;
import android.view.WindowManager.LayoutParams;
import android.view.WindowManagerGlobal;
import androidctl.desktop.system.ActivityRecord.State;
import androidctl.helper.service.EventLog;
import com.google.common.base.Throwables;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.CopyOnWriteArrayList;
import org.robolectric.util.ReflectionHelpers;

/** The activities, one task for each app, and the steps by which one takes over from another. */
public final class ActivityStack {
    /** From pausing one activity to creating the next. Meanwhile no window has the focus. */
    private static final long HANDOVER_MS = 50;

    /** Any thread may read these two. */
    public final List<EventLog.Entry> crashes = new CopyOnWriteArrayList<>();

    public final Map<String, Integer> processes = new ConcurrentHashMap<>();

    private final Device device;
    /** From the bottom up. */
    private final List<ActivityRecord> stack = new CopyOnWriteArrayList<>();

    private int lastPid = 20_000;
    private long pausedAt;
    /** The activity whose window is about to be animated in, and with which of its style's animations. */
    private ActivityRecord entering;

    private int entrance;
    private boolean isInTransition;

    ActivityStack(Device device) {
        this.device = device;
        ActivityTaskService.publish(this);
    }

    void reset() {
        List.copyOf(processes.keySet()).forEach(this::kill);
        crashes.clear();
        goHome();
    }

    /** For any thread. Null if the display shows nothing. */
    ActivityRecord top(int display) {
        return stack.stream()
                .filter(record -> record.display == display && !record.isFinishing)
                .reduce((lower, upper) -> upper)
                .orElse(null);
    }

    /** For any thread. */
    public ComponentName topComponent() {
        ActivityRecord top = top(0);
        return top == null ? null : top.intent.getComponent();
    }

    /** For any thread. Android names a record by its hash. */
    public int topId() {
        return System.identityHashCode(top(0));
    }

    public Activity topActivity() {
        return top(0).activity();
    }

    ActivityRecord withToken(IBinder token) {
        return stack.stream()
                .filter(record -> record.token == token)
                .findFirst()
                .orElse(null);
    }

    int depthOf(ActivityRecord record) {
        return stack.indexOf(record);
    }

    boolean isTaskRoot(ActivityRecord record) {
        return stack.stream()
                        .filter(other -> other.task.equals(record.task))
                        .findFirst()
                        .orElse(null)
                == record;
    }

    boolean isInTransition() {
        return isInTransition;
    }

    void goHome() {
        start(device.packages.launchIntent(Packages.LAUNCHER), 0);
    }

    /** Starts an activity from outside any app, and says whether there is one for the intent. */
    public boolean start(Intent intent, int display) {
        return start(intent, display, null) != null;
    }

    ActivityRecord start(Intent intent, int display, ActivityRecord caller) {
        ActivityInfo info = device.packages.resolve(intent);
        if (info == null) {
            return null;
        }
        boolean isNewTask = caller == null || (intent.getFlags() & Intent.FLAG_ACTIVITY_NEW_TASK) != 0;
        String task = isNewTask ? info.packageName : caller.task;
        List<ActivityRecord> earlier = stack.stream()
                .filter(record -> record.task.equals(task) && record.display == display && !record.isFinishing)
                .toList();
        stack.removeAll(earlier);
        stack.addAll(earlier);
        if (intent.hasCategory(Intent.CATEGORY_LAUNCHER) && !earlier.isEmpty()) {
            return earlier.getLast();
        }
        ActivityRecord record = new ActivityRecord(intent, info, display, task);
        stack.add(record);
        processes.computeIfAbsent(info.packageName, name -> ++lastPid);
        // At once, as the caller's thread may now be busy for a while.
        isInTransition = true;
        device.windows.update();
        return record;
    }

    void finish(ActivityRecord record, int resultCode, Intent data) {
        if (record.resultTo != null && !record.isFinishing) {
            record.resultTo.results.add(new ResultInfo(record.resultWho, record.requestCode, resultCode, data));
        }
        record.isFinishing = true;
    }

    /** Ends an app at once. It is still told, since its objects live on in this process. */
    public void kill(String app) {
        processes.remove(app);
        for (ActivityRecord record : stack.reversed().stream().toList()) {
            if (record.info.packageName.equals(app)) {
                stack.remove(record);
                try {
                    record.destroy();
                } catch (RuntimeException lastWords) {
                    Log.w("ActivityManager", app + " threw as it was killed", lastWords);
                }
            }
        }
        device.windows.all.stream()
                .filter(window -> window.app.equals(app) && window.view() != null)
                .forEach(window -> WindowManagerGlobal.getInstance().removeView(window.view(), true));
        if (app.equals(Packages.API_DEMOS)) {
            stopAnimators();
            dropMessages(app);
        }
    }

    /** What an app has posted dies with its process. Otherwise it could open a dialog over the next screen. */
    private static void dropMessages(String app) {
        Set<Handler> handlers = new HashSet<>();
        MessageQueue queue = Looper.getMainLooper().getQueue();
        synchronized (queue) {
            for (Message each = ReflectionHelpers.getField(queue, "mMessages");
                    each != null;
                    each = ReflectionHelpers.getField(each, "next")) {
                if (each.getTarget() != null
                        && each.getTarget().getClass().getName().startsWith(app)) {
                    handlers.add(each.getTarget());
                }
            }
        }
        handlers.forEach(handler -> handler.removeCallbacksAndMessages(null));
    }

    /** Some run for ever, and would slow down whatever comes next. */
    private static void stopAnimators() {
        List<Object> running = ReflectionHelpers.getField(AnimationHandler.getInstance(), "mAnimationCallbacks");
        for (Object callback : new ArrayList<>(running)) {
            if (callback instanceof AnimationHandler.AnimationFrameCallback animator) {
                AnimationHandler.getInstance().removeCallback(animator);
            }
        }
    }

    /** Blames ApiDemos if its code is in the trace, and otherwise the app in front. */
    void crash(Throwable thrown) {
        Log.e("AndroidRuntime", "FATAL EXCEPTION: main", thrown);
        boolean isOfApiDemos = Throwables.getStackTraceAsString(thrown).contains(Packages.API_DEMOS);
        String app = isOfApiDemos || top(0) == null ? Packages.API_DEMOS : top(0).info.packageName;
        // Work that a killed app had posted would have died with its process.
        if (processes.containsKey(app)) {
            Throwable cause = Throwables.getRootCause(thrown);
            Object[] fields = {processes.get(app), 0, app, 0, cause.getClass().getName(), cause.getMessage()};
            crashes.add(new EventLog.Entry(System.currentTimeMillis(), "am_crash", fields));
            kill(app);
        }
    }

    void update() {
        if (top(0) == null) {
            goHome();
        }
        rotate();
        boolean isSettled = settle(0) & settle(device.displays.second);
        isInTransition = !isSettled;
    }

    private void rotate() {
        int rotation =
                switch (top(0).orientation) {
                    case ActivityInfo.SCREEN_ORIENTATION_PORTRAIT, ActivityInfo.SCREEN_ORIENTATION_SENSOR_PORTRAIT -> 0;
                    case ActivityInfo.SCREEN_ORIENTATION_LANDSCAPE, ActivityInfo.SCREEN_ORIENTATION_SENSOR_LANDSCAPE ->
                        1;
                    default -> device.displays.userRotation;
                };
        if (device.displays.rotateTo(rotation)) {
            device.keyboard.hide();
            stack.forEach(record -> record.isInStaleShape = record.state != State.NEW);
            device.windows.session.layOutAll();
        }
    }

    /** Takes the next step towards showing the top activity of a display, and says whether none is left. */
    private boolean settle(int display) {
        ActivityRecord top = top(display);
        List<ActivityRecord> others = stack.reversed().stream()
                .filter(record -> record.display == display && record != top)
                .toList();
        for (ActivityRecord other : others) {
            if (other.state == State.RESUMED) {
                other.pause();
                pausedAt = SystemClock.uptimeMillis();
            }
        }
        if (top != null && !bringUp(top)) {
            return false;
        }
        boolean isHidden = top == null || top.fillsScreen();
        for (ActivityRecord other : others) {
            if (other.isFinishing) {
                stack.remove(other);
                other.destroy();
            } else if (isHidden && other.state == State.PAUSED) {
                other.stop();
            }
            isHidden |= !other.isFinishing && other.fillsScreen();
        }
        return true;
    }

    /** Says whether the activity has been resumed, has drawn, and has come to rest. */
    private boolean bringUp(ActivityRecord top) {
        if (top.isInStaleShape) {
            top.adaptTo(device.displays.configuration());
        }
        if (top.state != State.RESUMED) {
            isInTransition = true;
            if (SystemClock.uptimeMillis() - pausedAt >= HANDOVER_MS) {
                entering = top.isVisible ? null : top;
                entrance = top.state == State.NEW
                        ? android.R.attr.activityOpenEnterAnimation
                        : android.R.attr.activityCloseEnterAnimation;
                top.resume();
            }
            return false;
        }
        WindowState main = device.windows.find(
                window -> window.activity == top && window.attrs.type == LayoutParams.TYPE_BASE_APPLICATION);
        if (main == null || main.lastFrame() == null) {
            return main == null;
        } else if (entering == top) {
            entering = null;
            main.animate(top.fillsScreen() ? entrance : android.R.attr.windowEnterAnimation, device.displays.bounds());
        }
        return !main.isAnimating();
    }
}
