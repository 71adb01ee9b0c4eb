package androidctl.desktop.system;

import android.app.ActivityThread;
import android.content.res.Configuration;
import android.content.res.Resources;
import android.graphics.Rect;
import android.os.Build;
import android.view.InsetsSource;
import android.view.InsetsState;
import android.view.WindowInsets.Type;
import androidctl.desktop.plumbing.Reflect;
import org.robolectric.RuntimeEnvironment;
import org.robolectric.shadows.ShadowDisplayManager;
import org.robolectric.util.ReflectionHelpers;

/** The size and rotation of the displays, and where the bars and the keyboard go, as on the virtual phone. */
public final class Displays {
    static final int BAR = 100;

    /** The number of the second display, which shows nothing until an activity starts there. */
    public final int second = ShadowDisplayManager.addDisplay("w360dp-h800dp-xxhdpi");

    public volatile boolean isTelevision;
    /** In quarter turns. */
    public volatile int userRotation;

    private volatile int rotation;

    Displays() {
        tellProcess();
    }

    /** Android gives a new process its configuration, and Robolectric does not. */
    private void tellProcess() {
        Object thread = ActivityThread.currentActivityThread();
        Object keeper =
                Build.VERSION.SDK_INT >= 31 ? ReflectionHelpers.getField(thread, "mConfigurationController") : thread;
        ReflectionHelpers.setField(keeper, "mConfiguration", configuration());
        ReflectionHelpers.setField(keeper, "mCompatConfiguration", configuration());
    }

    void reset() {
        isTelevision = false;
        userRotation = 0;
    }

    public int rotation() {
        return rotation;
    }

    /** Says whether that was a change of shape. */
    boolean rotateTo(int quarterTurns) {
        boolean changesShape = quarterTurns % 2 != rotation % 2;
        rotation = quarterTurns;
        if (changesShape) {
            RuntimeEnvironment.setQualifiers(
                    rotation % 2 == 0 ? "w360dp-h800dp-port-xxhdpi" : "w800dp-h360dp-land-xxhdpi");
            tellProcess();
        }
        return changesShape;
    }

    Configuration configuration() {
        return new Configuration(Resources.getSystem().getConfiguration());
    }

    public Rect bounds() {
        return rotation % 2 == 0 ? new Rect(0, 0, 1080, 2400) : new Rect(0, 0, 2400, 1080);
    }

    Rect statusBar() {
        return new Rect(0, 0, bounds().right, BAR);
    }

    Rect navigationBar() {
        return new Rect(0, bounds().bottom - BAR, bounds().right, bounds().bottom);
    }

    public Rect keyboard() {
        return new Rect(0, bounds().bottom * 5 / 8, bounds().right, bounds().bottom);
    }

    InsetsState insets(boolean hasKeyboard) {
        InsetsState state = new InsetsState();
        state.setDisplayFrame(bounds());
        addSource(state, 0, Type.statusBars(), statusBar(), true);
        addSource(state, 1, Type.navigationBars(), navigationBar(), true);
        addSource(state, Build.VERSION.SDK_INT >= 34 ? InsetsSource.ID_IME : 13, Type.ime(), keyboard(), hasKeyboard);
        return state;
    }

    /** Up to API 33 a source's number also says what it is. */
    private static void addSource(InsetsState state, int id, int type, Rect frame, boolean isVisible) {
        Object source = Reflect.call(state, Build.VERSION.SDK_INT >= 34 ? "getOrCreateSource" : "getSource", id, type);
        Reflect.call(source, "setFrame", frame.left, frame.top, frame.right, frame.bottom);
        Reflect.call(source, "setVisible", isVisible);
    }
}
