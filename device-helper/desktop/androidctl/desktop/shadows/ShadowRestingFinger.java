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
    /** How many moves Robolectric keeps. Its `clear` leaves them, so they have to be pushed out. */
    private static final int HISTORY = 20;

    private long lastEvent;

    @Implementation
    @Override
    protected void addMovement(MotionEvent event) {
        boolean isMove = event.getActionMasked() == MotionEvent.ACTION_MOVE;
        int times = isMove && event.getEventTime() - lastEvent >= STOPPED_MS ? HISTORY : 1;
        lastEvent = event.getEventTime();
        for (int time = 0; time < times; time++) {
            super.addMovement(event);
        }
    }
}
