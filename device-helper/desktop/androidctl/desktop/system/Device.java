package androidctl.desktop.system;

import android.app.UiAutomation;
import android.content.Intent;
import android.os.Build;
import android.os.Handler;
import android.os.Looper;
import android.os.SystemClock;
import android.view.ThreadedRenderer;
import androidctl.desktop.plumbing.Reflect;
import java.time.Duration;
import java.util.Arrays;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.locks.LockSupport;
import java.util.function.BooleanSupplier;
import java.util.function.Supplier;
import org.robolectric.shadow.api.Shadow;
import org.robolectric.shadows.ShadowChoreographer;
import org.robolectric.shadows.ShadowPausedLooper;
import org.robolectric.shadows.ShadowSystemClock;

/**
 * The system services, and the loop that runs them beside the apps. Unless it says otherwise, all of it belongs to
 * the main thread.
 */
public final class Device {
    /** On a busy computer the device's time slows down, and the helper's waits with it. */
    private static final long LONGEST_TICK_MS = 20;

    private static final long TICK_MS = 4;
    private static Device booted;

    /** The names of the virtual phone's faults. Any thread may use them. */
    public final Set<String> faults = ConcurrentHashMap.newKeySet();

    public final Packages packages = new Packages();
    public final Displays displays = new Displays();
    public final WindowManagerService windows = new WindowManagerService(this);
    public final ActivityStack activities = new ActivityStack(this);
    public final AccessibilityServer accessibility = new AccessibilityServer(this);
    public final InputDispatcher input = new InputDispatcher(this);
    public final Keyboard keyboard = new Keyboard(this);
    public final Clipboard clipboard = new Clipboard(this);
    public final Truth truth = new Truth(this);
    final DragAndDrop drag = new DragAndDrop(this);
    final Toasts toasts = new Toasts(this);

    private volatile Automation otherTool;
    private long tickedAt = System.nanoTime();

    private Device() {}

    public static Device boot() {
        // Otherwise each frame of an animation would move the clock on.
        ShadowChoreographer.setPaused(true);
        ShadowChoreographer.setFrameDelay(Duration.ofMillis(16));
        // For its first 15 s of uptime, a field acts as if something had just been copied.
        ShadowSystemClock.advanceBy(Duration.ofMinutes(10));
        // There is no graphics chip, so windows draw in software.
        if (Build.VERSION.SDK_INT >= 31) {
            ThreadedRenderer.sRendererEnabled = false;
        } else {
            Reflect.call(ThreadedRenderer.class, "disable", true);
        }
        booted = new Device();
        SystemBars.add(booted);
        return booted;
    }

    public static Device get() {
        return booted;
    }

    /** Waits briefly for work, and runs it. An exception is a crash of the app that is in front. */
    public void runOnce() {
        ShadowPausedLooper looper = Shadow.extract(Looper.getMainLooper());
        try {
            looper.poll(TICK_MS);
            looper.idleFor(elapsed());
            activities.update();
        } catch (RuntimeException | LinkageError | StackOverflowError thrown) {
            activities.crash(thrown);
        }
        windows.update();
        accessibility.update();
        input.update();
        truth.update();
    }

    /** Keeps the apps' main thread busy, as slow code does, while time goes on. */
    public void stall(long ms) {
        for (long end = SystemClock.uptimeMillis() + ms; SystemClock.uptimeMillis() < end; ) {
            LockSupport.parkNanos(TICK_MS * 1_000_000);
            ShadowSystemClock.advanceBy(elapsed());
            windows.update();
            accessibility.update();
        }
    }

    /** Robolectric's clock stands still by itself, so it is moved on by the real time that has passed. */
    private Duration elapsed() {
        long ms = (System.nanoTime() - tickedAt) / 1_000_000;
        tickedAt += ms * 1_000_000;
        return Duration.ofMillis(Math.min(ms, LONGEST_TICK_MS));
    }

    /** For any thread. */
    public void inject(String fault) {
        faults.add(fault);
        if (fault.equals("AutomationBusy")) {
            otherTool = Automation.connect(UiAutomation.FLAG_DONT_SUPPRESS_ACCESSIBILITY_SERVICES);
        }
    }

    /** For any thread. */
    public void heal() {
        faults.clear();
        if (otherTool != null) {
            otherTool.close();
            otherTool = null;
        }
    }

    public void reset() {
        heal();
        toasts.clear();
        clipboard.clear();
        displays.reset();
        activities.reset();
        packages.clearData();
        windows.setTouchMode(true);
        truth.reset();
    }

    /** For other threads. It starts ApiDemos anew at one activity, and says why if that does not come up. */
    public String open(String activity) {
        int crashes = onMain(() -> {
            activities.kill(Packages.API_DEMOS);
            toasts.clear();
            clipboard.clear();
            packages.clearData();
            activities.start(new Intent().setClassName(Packages.API_DEMOS, activity), 0);
            return activities.crashes.size();
        });
        await(10_000, () -> !onMain(() -> windows.composition().isAnimating()));
        if (activities.crashes.size() > crashes) {
            return Arrays.toString(activities.crashes.getLast().fields);
        }
        return activities.topComponent().getPackageName().equals(Packages.API_DEMOS) ? "" : "it finished at once";
    }

    static void after(long ms, Runnable work) {
        Handler.createAsync(Looper.getMainLooper()).postDelayed(work, ms);
    }

    /** For other threads. */
    public static <T> T onMain(Supplier<T> work) {
        return CompletableFuture.supplyAsync(work, job -> after(0, job)).join();
    }

    /** For other threads. It says whether the condition came true in time. */
    public static boolean await(long ms, BooleanSupplier condition) {
        long giveUp = SystemClock.uptimeMillis() + ms;
        while (!condition.getAsBoolean()) {
            if (SystemClock.uptimeMillis() >= giveUp) {
                return false;
            }
            LockSupport.parkNanos(TICK_MS * 1_000_000);
        }
        return true;
    }
}
