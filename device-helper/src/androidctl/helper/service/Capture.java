package androidctl.helper.service;

import android.graphics.Bitmap;

/** Pictures that need no UiAutomation slot. */
public interface Capture {
    /** Null if this Android cannot. The picture may be larger than was asked, and in graphics memory. */
    Bitmap take(int display, int longestSide);
}
