package androidctl.desktop.shadows;

import android.graphics.drawable.RippleDrawable;
import org.robolectric.annotation.Implementation;
import org.robolectric.annotation.Implements;
import org.robolectric.shadows.ShadowDrawable;

/** The sparkling ripple of Android 12 needs a graphics chip, and without one it never ends. So none starts. */
@Implements(value = RippleDrawable.class, minSdk = 31)
public class ShadowRipple extends ShadowDrawable {
    @Implementation
    protected void startPatternedAnimation() {}
}
