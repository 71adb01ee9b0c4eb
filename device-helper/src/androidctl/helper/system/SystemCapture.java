package androidctl.helper.system;

import android.graphics.Bitmap;
import android.hardware.display.DisplayManagerGlobal;
import android.os.Build;
import android.os.RemoteException;
import android.view.DisplayInfo;
import android.view.WindowManagerGlobal;
import android.window.ScreenCapture;
import androidctl.helper.service.Capture;

/** The window manager's capture, which scales on the graphics chip. */
final class SystemCapture implements Capture {
    @Override
    public Bitmap take(int display, int longestSide) {
        if (Build.VERSION.SDK_INT < 34) {
            return null;
        }
        try {
            DisplayInfo info = DisplayManagerGlobal.getInstance().getDisplayInfo(display);
            if (info == null) {
                return null;
            }
            ScreenCapture.CaptureArgs.Builder<?> order = new ScreenCapture.CaptureArgs.Builder<>();
            order.setFrameScale(Math.min(1, (float) longestSide / Math.max(info.logicalWidth, info.logicalHeight)));
            ScreenCapture.SynchronousScreenCaptureListener listener = ScreenCapture.createSyncCaptureListener();
            WindowManagerGlobal.getWindowManagerService().captureDisplay(display, order.build(), listener);
            ScreenCapture.ScreenshotHardwareBuffer buffer = listener.getBuffer();
            if (buffer == null) {
                return null;
            }
            Bitmap picture = buffer.asBitmap();
            buffer.getHardwareBuffer().close();
            return picture;
        } catch (RemoteException | LinkageError renamedInLaterBuilds) {
            return null;
        }
    }
}
