package androidctl.desktop.commands;

import android.graphics.Rect;
import android.widget.TextView;
import androidctl.desktop.system.Device;
import androidctl.helper.input.Fingers;
import androidctl.helper.input.Keys;
import androidctl.helper.service.Injector;
import java.util.List;

/** How long the app itself takes over a step: input is sent with no look and no wait, and the views are watched. */
final class Floor {
    /** Longer than the keyboard takes to come. */
    private static final long QUIET_MS = 600;
    /** As android-ctl's scroll. */
    private static final int STROKE_MS = 250;

    private Floor() {}

    /** In milliseconds, from the start of the input to the last change of a view or of a window's place. */
    static double of(ErrandStep step, Device device, Androidx finder) throws InterruptedException {
        Injector injector = HelperServices.of(device).injector;
        Fingers fingers = new Fingers(injector, 0);
        boolean hasTarget = List.of("tap", "check", "fill", "scroll").contains(step.verb());
        Rect area = hasTarget ? finder.find(step.target()).getVisibleBounds() : new Rect();
        int x = area.centerX();
        int y = area.centerY();
        int reach = (int) (area.height() * Androidx.PAGE / 2);
        long start = System.nanoTime();
        switch (step.verb()) {
            case "launch" -> step.launch(device);
            case "back" -> new Keys(injector, 0, () -> {}).pressEach(List.of("KEYCODE_BACK"));
            case "tap", "check", "fill" -> fingers.tap(new int[] {x, y});
            case "scroll" -> fingers.stroke(0, STROKE_MS, true, new int[] {x, y + reach, x, y - reach});
            default -> {}
        }
        if (step.verb().equals("fill")) {
            Device.onMain(() -> {
                ((TextView) device.activities.topActivity().getCurrentFocus()).setText(step.result());
                return null;
            });
        }
        while (true) {
            long last = device.truth.lastActivity;
            if (!Device.await(QUIET_MS, () -> device.truth.lastActivity != last)) {
                return Math.max(0, last - start) / 1e6;
            }
        }
    }
}
