package androidctl.desktop.shadows;

import android.view.KeyCharacterMap;
import android.view.KeyEvent;
import org.robolectric.annotation.Implementation;
import org.robolectric.annotation.Implements;
import org.robolectric.shadows.ShadowKeyCharacterMap;

/** What shortcuts and fields for numbers need of a key map, and Robolectric's lacks. */
@Implements(KeyCharacterMap.class)
public class ShadowKeyMap extends ShadowKeyCharacterMap {
    @Implementation
    protected static char nativeGetCharacter(long map, int code, int modifiers) {
        return (modifiers & KeyEvent.META_CTRL_ON) != 0
                ? 0
                : ShadowKeyCharacterMap.nativeGetCharacter(map, code, modifiers);
    }

    @Implementation
    protected static char nativeGetMatch(long map, int code, char[] accepted, int modifiers) {
        char typed = nativeGetCharacter(map, code, modifiers);
        return new String(accepted).indexOf(typed) < 0 ? 0 : typed;
    }
}
