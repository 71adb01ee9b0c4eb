package androidctl.desktop.shadows;

import android.graphics.Canvas;
import android.graphics.Picture;
import android.graphics.Rect;
import android.view.Surface;
import android.view.SurfaceControl;
import org.robolectric.annotation.Implementation;
import org.robolectric.annotation.Implements;

/**
 * Keeps a window's last frame as a list of drawing commands, which become pixels only for a screenshot.
 *
 * <p>Windows must really draw, since that is when lists glide, views animate and a window pans above the keyboard.
 */
@Implements(Surface.class)
public class ShadowRecordingSurface {
    private static final int LARGEST_SIDE = 2600;

    private boolean isValid;
    private Picture recording;
    private Picture posted;

    public void allocate() {
        isValid = true;
    }

    /** Null until something has been drawn. */
    public Picture lastFrame() {
        return posted;
    }

    @Implementation
    protected boolean isValid() {
        return isValid;
    }

    @Implementation
    protected void checkNotReleasedLocked() {}

    @Implementation
    protected void copyFrom(SurfaceControl control) {}

    @Implementation
    protected void release() {
        isValid = false;
        posted = null;
    }

    @Implementation
    protected Canvas lockCanvas(Rect dirty) {
        recording = new Picture();
        return recording.beginRecording(LARGEST_SIDE, LARGEST_SIDE);
    }

    @Implementation
    protected void unlockCanvasAndPost(Canvas canvas) {
        recording.endRecording();
        posted = recording;
    }
}
