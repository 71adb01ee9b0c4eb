package androidctl.desktop.shadows;

import android.view.MotionEvent;
import org.robolectric.annotation.Implementation;
import org.robolectric.annotation.Implements;
import org.robolectric.shadows.ShadowMotionEvent;

/** Robolectric's touches forget which display they are for. */
@Implements(MotionEvent.class)
public class ShadowTouchEvent extends ShadowMotionEvent {
    private int display;

    @Implementation
    protected void setDisplayId(int id) {
        display = id;
    }

    @Implementation
    protected int getDisplayId() {
        return display;
    }
}
