package androidctl.desktop.shadows;

import android.view.MotionEvent;
import android.view.VelocityTracker;
import org.robolectric.annotation.Implementation;
import org.robolectric.annotation.Implements;
import org.robolectric.shadows.ShadowVelocityTracker;

/** Android's native tracker forgets a stroke when a move comes 40 ms after the last event. Robolectric's does not. */
@Implements(VelocityTracker.class)
public class ShadowRestingFinger extends ShadowVelocityTracker {
    private static final long STOPPED_MS = 40;

    private long lastEvent;

    @Implementation
    @Override
    protected void addMovement(MotionEvent event) {
        if (event.getActionMasked() == MotionEvent.ACTION_MOVE && event.getEventTime() - lastEvent >= STOPPED_MS) {
            clear();
        }
        lastEvent = event.getEventTime();
        super.addMovement(event);
    }
}
