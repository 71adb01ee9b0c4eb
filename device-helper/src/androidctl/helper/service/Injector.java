package androidctl.helper.service;

import android.view.InputEvent;

/** The input manager. */
public interface Injector {
    int WITHOUT_WAITING = 0;
    int UNTIL_DELIVERED = 1;
    int UNTIL_HANDLED = 2;

    /** Throws if the service cannot be reached. */
    void check();

    void inject(InputEvent event, int display, int waiting);
}
