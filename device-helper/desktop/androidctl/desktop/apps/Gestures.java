package androidctl.desktop.apps;

import android.graphics.Rect;
import android.view.GestureDetector;
import android.view.MotionEvent;
import android.view.ScaleGestureDetector;
import android.view.View;
import android.widget.Space;
import android.widget.TextView;

/** Says which gesture Android's own detectors have recognised. */
final class Gestures extends GestureDetector.SimpleOnGestureListener {
    private final Page page;
    private final TextView seen;
    private boolean isHeld;

    Gestures(Page page) {
        this.page = page;
        seen = page.text("seen", "Nothing yet");
        View card = page.button("card", "Card", () -> {});
        page.add(new Space(page.activity), 3 * Page.ROW);
        View bin = page.button("bin", "Bin", () -> {});
        GestureDetector detector = new GestureDetector(page.activity, this);
        card.setOnTouchListener((view, event) -> {
            detector.onTouchEvent(event);
            if (event.getAction() == MotionEvent.ACTION_UP && isHeld) {
                Rect area = new Rect();
                bin.getHitRect(area);
                boolean isOverBin =
                        area.contains((int) event.getX() + card.getLeft(), (int) event.getY() + card.getTop());
                note(isOverBin ? "drop bin" : "long-press card", isOverBin ? "Dropped" : "Held");
            }
            return true;
        });
        addMap();
    }

    private void addMap() {
        ScaleGestureDetector zoom =
                new ScaleGestureDetector(page.activity, new ScaleGestureDetector.SimpleOnScaleGestureListener() {
                    @Override
                    public void onScaleEnd(ScaleGestureDetector detector) {
                        note("pinch map", detector.getScaleFactor() > 1 ? "Zoomed in" : "Zoomed out");
                    }
                });
        page.add(page.label("map", "Map"), 6 * Page.ROW).setOnTouchListener((view, event) -> zoom.onTouchEvent(event));
    }

    private boolean note(String entry, String text) {
        page.device.truth.record(entry);
        seen.setText(text);
        return true;
    }

    @Override
    public boolean onDown(MotionEvent event) {
        isHeld = false;
        return true;
    }

    @Override
    public boolean onSingleTapUp(MotionEvent event) {
        return note("tap card", "Tapped");
    }

    @Override
    public boolean onDoubleTap(MotionEvent event) {
        return note("tap card", "Double tapped");
    }

    @Override
    public void onLongPress(MotionEvent event) {
        isHeld = true;
    }

    @Override
    public boolean onFling(MotionEvent from, MotionEvent to, float speedX, float speedY) {
        return speedX < 0 && note("swipe card", "Swiped");
    }
}
