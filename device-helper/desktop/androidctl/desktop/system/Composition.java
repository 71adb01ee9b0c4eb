package androidctl.desktop.system;

import static android.view.WindowManager.LayoutParams.*;

import android.graphics.Bitmap;
import android.graphics.Canvas;
import android.graphics.Color;
import android.graphics.Matrix;
import android.graphics.Picture;
import android.graphics.Rect;
import android.graphics.RectF;
import android.os.IBinder;
import java.util.List;

/**
 * What is on the displays at one moment, with the windows from the top down. It never changes, so any thread may read
 * it, also while an app keeps the main thread busy.
 *
 * @param focus null while an activity starts
 */
public record Composition(Rect bounds, List<Layer> layers, Layer focus, boolean isAnimating) {
    /** @param transform from the window's own coordinates to the screen's, with any animation */
    public record Layer(
            IBinder token,
            String title,
            CharSequence accessibilityTitle,
            String app,
            int display,
            int type,
            int flags,
            Rect frame,
            Matrix transform,
            float alpha,
            float dimming,
            Rect margins,
            Picture picture) {
        public boolean has(int flag) {
            return (flags & flag) != 0;
        }

        /** Such a window takes the touches around it too. */
        boolean isModal() {
            return !has(FLAG_NOT_FOCUSABLE | FLAG_NOT_TOUCH_MODAL);
        }

        Rect shownArea() {
            RectF area = new RectF(0, 0, frame.width(), frame.height());
            transform.mapRect(area);
            Rect rounded = new Rect();
            area.round(rounded);
            return rounded;
        }
    }

    public List<Layer> on(int display) {
        return layers.stream().filter(layer -> layer.display == display).toList();
    }

    public boolean hasKeyboard() {
        return layers.stream().anyMatch(layer -> layer.type == TYPE_INPUT_METHOD);
    }

    public Bitmap draw(int display, float scale) {
        Bitmap screen = Bitmap.createBitmap(
                Math.round(bounds.width() * scale), Math.round(bounds.height() * scale), Bitmap.Config.ARGB_8888);
        Canvas canvas = new Canvas(screen);
        canvas.scale(scale, scale);
        canvas.drawColor(Color.BLACK);
        for (Layer layer : on(display).reversed()) {
            canvas.drawColor(Color.argb(layer.dimming * layer.alpha, 0, 0, 0));
            canvas.save();
            canvas.concat(layer.transform);
            // A window starts each frame by clearing its surface, which must leave what is under it alone.
            canvas.saveLayerAlpha(0, 0, layer.frame.width(), layer.frame.height(), (int) (layer.alpha * 255));
            if (layer.has(FLAG_SECURE)) {
                canvas.drawColor(Color.BLACK);
            } else {
                canvas.translate(-layer.margins.left, -layer.margins.top);
                canvas.drawPicture(layer.picture);
            }
            canvas.restoreToCount(1);
        }
        return screen;
    }
}
