package androidctl.helper.system;

import android.os.Build;
import android.os.RemoteException;
import android.view.IWindowManager;
import android.view.WindowManagerGlobal;
import androidctl.helper.service.Animations;

/** Asks what UiAutomation asks before it injects input. */
final class SystemAnimations implements Animations {
    private Thread waiter;
    private volatile boolean hasFailed;

    @Override
    public boolean awaitEnd(long limitMs) throws InterruptedException {
        if (Build.VERSION.SDK_INT < 29 || hasFailed) {
            return false;
        }
        // On another thread, because Android itself gives up only after 5 s.
        if (waiter == null || !waiter.isAlive()) {
            waiter = new Thread("animations") {
                @Override
                public void run() {
                    sync();
                }
            };
            waiter.start();
        }
        waiter.join(Math.max(1, limitMs));
        return !hasFailed;
    }

    void sync() {
        try {
            IWindowManager manager = WindowManagerGlobal.getWindowManagerService();
            if (Build.VERSION.SDK_INT >= 31) {
                manager.syncInputTransactions(true);
            } else if (Build.VERSION.SDK_INT >= 29) {
                Hidden.call("android.view.IWindowManager#syncInputTransactions()", manager);
            }
        } catch (RemoteException | RuntimeException | LinkageError changedByVendor) {
            hasFailed = true;
        }
    }
}
