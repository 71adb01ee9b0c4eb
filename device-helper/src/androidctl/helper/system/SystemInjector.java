package androidctl.helper.system;

import android.hardware.input.InputManager;
import android.hardware.input.InputManagerGlobal;
import android.os.Build;
import android.view.InputEvent;
import androidctl.helper.service.Injector;

/** Unlike UiAutomation's injection, this needs no slot and does not wait for animations. */
final class SystemInjector implements Injector {
    @Override
    public void check() {
        // From 34 the older class throws in a process that has no application.
        Object manager = Build.VERSION.SDK_INT >= 34 ? InputManagerGlobal.getInstance() : InputManager.getInstance();
        if (manager == null) {
            throw new IllegalStateException("the input service is not running");
        }
    }

    @Override
    public void inject(InputEvent event, int display, int waiting) {
        if (Build.VERSION.SDK_INT >= 29) {
            // A key with no display goes to the one that has the focus, which need not be the one that was read.
            event.setDisplayId(display);
        }
        // False says only that no window took it, which the screen will show.
        if (Build.VERSION.SDK_INT >= 34) {
            InputManagerGlobal.getInstance().injectInputEvent(event, waiting);
        } else {
            InputManager.getInstance().injectInputEvent(event, waiting);
        }
    }
}
