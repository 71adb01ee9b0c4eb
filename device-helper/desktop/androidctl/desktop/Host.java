package androidctl.desktop;

import androidctl.desktop.apps.Apps;
import androidctl.desktop.commands.Control;
import androidctl.desktop.shadows.*;
import androidctl.desktop.system.Device;
import java.io.IOException;
import java.io.OutputStream;
import java.net.InetAddress;
import java.net.ServerSocket;
import org.junit.Test;
import org.junit.runner.RunWith;
import org.robolectric.RobolectricTestRunner;
import org.robolectric.annotation.Config;
import org.robolectric.annotation.ConscryptMode;
import org.robolectric.annotation.GraphicsMode;
import org.robolectric.shadows.ShadowLog;

/** Boots the device inside Robolectric's sandbox, and is then the main thread of its apps. */
@RunWith(RobolectricTestRunner.class)
@Config(
        sdk = {30, 34, 36},
        qualifiers = "w360dp-h800dp-xxhdpi",
        shadows = {
            Real.AbsListView.class,
            Real.AbsSpinner.class,
            Real.AccessibilityManager.class,
            Real.AccessibilityNodeInfo.class,
            Real.AccessibilityRecord.class,
            Real.AccessibilityWindowInfo.class,
            Real.Activity.class,
            Real.ActivityGroup.class,
            Real.ActivityTaskManager.class,
            Real.AdapterView.class,
            Real.AlertDialog.class,
            ShadowVendorClipboard.class,
            Real.CompoundButton.class,
            Real.DatePickerDialog.class,
            Real.Dialog.class,
            Real.Filter.class,
            Real.InputManager.class,
            Real.LinearLayout.class,
            Real.ListView.class,
            Real.NumberPicker.class,
            Real.ProgressDialog.class,
            Real.ScrollView.class,
            Real.SeekBar.class,
            Real.TabActivity.class,
            Real.TabHost.class,
            Real.TabSpec.class,
            Real.TabWidget.class,
            Real.TextView.class,
            Real.TimePickerDialog.class,
            Real.Toast.class,
            Real.ValueAnimator.class,
            Real.View.class,
            Real.ViewAnimator.class,
            Real.ViewConfiguration.class,
            Real.ViewGroup.class,
            Real.WindowManagerGlobal.class,
            ShadowAccessibilityUtils.class,
            ShadowAppThread.class,
            ShadowKeyMap.class,
            ShadowPackages.class,
            ShadowParcelledRegion.class,
            ShadowRecordingSurface.class,
            ShadowRemoteParcel.class,
            ShadowRestingFinger.class,
            ShadowRipple.class,
            ShadowScreenshots.class,
            ShadowTouchEvent.class
        })
@GraphicsMode(GraphicsMode.Mode.NATIVE)
@ConscryptMode(ConscryptMode.Mode.OFF)
public final class Host {
    @Test
    public void serve() throws IOException {
        if (System.getenv("ANDROID_CTL_DESKTOP_LOG") != null) {
            ShadowLog.stream = System.err;
        }
        Device device = Device.boot();
        Apps.install(device);
        Thread parent = new Thread(Host::awaitEndOfInput);
        parent.start();
        try (ServerSocket server = new ServerSocket(0, 50, InetAddress.getLoopbackAddress())) {
            new Thread(() -> new Control(device).accept(server)).start();
            System.out.println("port " + server.getLocalPort());
            while (parent.isAlive()) {
                device.runOnce();
            }
        }
    }

    private static void awaitEndOfInput() {
        try {
            System.in.transferTo(OutputStream.nullOutputStream());
        } catch (IOException ended) {
            // As good as its end.
        }
    }
}
