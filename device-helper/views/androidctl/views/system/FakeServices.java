package androidctl.views.system;

import android.content.ClipboardManager;
import android.content.pm.PackageManager;
import android.graphics.Bitmap;
import android.graphics.Canvas;
import android.os.Build;
import androidctl.helper.service.Services;
import androidctl.helper.service.ShellApp;
import java.util.List;
import org.robolectric.RuntimeEnvironment;

/** Stands in for the helper's `system` package. */
public final class FakeServices {
    private FakeServices() {}

    public static Services of(Device device) {
        ShellApp shell = new ShellApp() {
            @Override
            public ClipboardManager clipboard() {
                return RuntimeEnvironment.getApplication().getSystemService(ClipboardManager.class);
            }

            @Override
            public PackageManager packageManager() {
                return RuntimeEnvironment.getApplication().getPackageManager();
            }
        };
        // One of the two levels has the default display go the way of those before 34, through the slot.
        boolean hasCapture = Build.VERSION.SDK_INT > 34;
        return new Services(
                device.slot,
                device.touches,
                (display, longestSide) ->
                        hasCapture || display != 0 ? Device.onMain(() -> draw(device, display)) : null,
                section -> Device.onMain(() -> new WindowReport(device).dump(section)),
                tags -> device.eventLog,
                shell);
    }

    static Bitmap draw(Device device, int display) {
        Bitmap picture = Bitmap.createBitmap(1080, 2400, Bitmap.Config.ARGB_8888);
        Canvas canvas = new Canvas(picture);
        List<Desk.Pane> panes = device.desk.panes(display);
        for (int at = panes.size() - 1; at >= 0; at--) {
            canvas.save();
            canvas.translate(panes.get(at).frame().left, panes.get(at).frame().top);
            panes.get(at).root().draw(canvas);
            canvas.restore();
        }
        return picture;
    }
}
