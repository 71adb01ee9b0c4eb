package androidctl.helper.screen;

import android.graphics.Bitmap;
import androidctl.helper.service.Accessibility;
import androidctl.helper.service.Capture;
import androidctl.helper.wire.Refusal;
import androidctl.helper.wire.Schema.RefusalKind;
import java.io.ByteArrayOutputStream;

/** Screenshots, scaled and encoded before they cross the link. */
public final class Pictures {
    private static final int JPEG_QUALITY = 80;

    private final Capture capture;
    private final Slot slot;

    public Pictures(Capture capture, Slot slot) {
        this.capture = capture;
        this.slot = slot;
    }

    public byte[] take(int display, int longestSide, String format) throws Refusal, InterruptedException {
        byte[] file = attempt(null, display, longestSide, format);
        if (file == null && display == 0) {
            // Outside the attempt: after a failure to connect, only ending this process is sure to free the slot.
            Accessibility.Connection connection = slot.takeUnlessYielded();
            if (connection == null) {
                throw new Refusal(
                        RefusalKind.UNSUPPORTED, "a picture needs the UiAutomation slot, which was just given up");
            }
            file = attempt(connection, display, longestSide, format);
        }
        if (file == null) {
            throw new Refusal(RefusalKind.UNSUPPORTED, "Android gave no picture of display " + display);
        }
        return file;
    }

    /** Null if that would need the slot, and it is not held. */
    byte[] takeWithoutConnecting(int display, int longestSide, String format) throws Refusal {
        byte[] file = attempt(null, display, longestSide, format);
        Accessibility.Connection connection = slot.peek();
        return file == null && display == 0 && connection != null ? attempt(connection, 0, longestSide, format) : file;
    }

    /** Through the connection, if there is one. */
    private byte[] attempt(Accessibility.Connection connection, int display, int longestSide, String format)
            throws Refusal {
        try {
            Bitmap picture = connection == null ? capture.take(display, longestSide) : connection.screenshot();
            return picture == null ? null : encode(picture, longestSide, format);
        } catch (RuntimeException | LinkageError cause) {
            throw new Refusal(RefusalKind.UNSUPPORTED, "Android gave no picture: " + cause);
        }
    }

    private static byte[] encode(Bitmap given, int longestSide, String format) {
        Bitmap picture = given;
        if (picture.getConfig() == Bitmap.Config.HARDWARE) {
            picture = replace(picture, picture.copy(Bitmap.Config.ARGB_8888, false));
        }
        float scale = (float) longestSide / Math.max(picture.getWidth(), picture.getHeight());
        if (scale < 1) {
            int width = Math.max(1, Math.round(picture.getWidth() * scale));
            int height = Math.max(1, Math.round(picture.getHeight() * scale));
            picture = replace(picture, Bitmap.createScaledBitmap(picture, width, height, true));
        }
        ByteArrayOutputStream out = new ByteArrayOutputStream();
        picture.setHasAlpha(false);
        picture.compress(
                "png".equals(format) ? Bitmap.CompressFormat.PNG : Bitmap.CompressFormat.JPEG, JPEG_QUALITY, out);
        picture.recycle();
        return out.toByteArray();
    }

    /** The collector does not feel the weight of pixels, and a stream of frames would exhaust memory. */
    private static Bitmap replace(Bitmap old, Bitmap replacement) {
        if (replacement != old) {
            old.recycle();
        }
        return replacement;
    }
}
