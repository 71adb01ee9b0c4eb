package androidctl.helper.input;

import android.os.SystemClock;
import android.view.InputDevice;
import android.view.MotionEvent;
import androidctl.helper.service.Injector;

/** Touches. Whatever goes wrong, no finger stays down. */
public final class Fingers {
    private static final long BETWEEN_MOVES_MS = 8;
    /** Android takes two taps as one gesture when they are 40 to 300 ms apart. */
    private static final long BETWEEN_TAPS_MS = 100;
    /** Views, Compose, Flutter and Chromium all forget a finger's speed when its next move comes 40 ms late. */
    private static final long REST_MS = 50;

    /** Above Android's default time for a long press, which is 400 or 500 ms. */
    private static final int SHORTEST_HOLD_MS = 600;

    private final Injector injector;
    private final int display;

    private MotionEvent.PointerCoords[] places;
    private int down;
    private long downTime;

    public Fingers(Injector injector, int display) {
        this.injector = injector;
        this.display = display;
    }

    /** With no move at all, or some apps take it for a drag. */
    public void tap(int[] at) throws InterruptedException {
        stroke(0, 0, false, new int[] {at[0], at[1], at[0], at[1]});
    }

    public void doubleTap(int[] at) throws InterruptedException {
        tap(at);
        pause(BETWEEN_TAPS_MS);
        tap(at);
    }

    /** Most of the time goes to the long press, which a user can have set to take 1 s or more. */
    public void drag(int ms, int[] path) throws InterruptedException {
        stroke(Math.max(SHORTEST_HOLD_MS, ms * 3 / 4), ms / 4, true, path);
    }

    /** Each finger has four numbers: x and y where it lands, and where it lifts. One that rests makes no fling. */
    public void stroke(int holdMs, int moveMs, boolean rests, int[] paths) throws InterruptedException {
        follow(holdMs, moveMs, rests, paths.length / 4, paths);
    }

    /** The same with any number of points for each finger. Each leg takes as long, and ends exactly on its point. */
    public void follow(int holdMs, int moveMs, boolean rests, int fingers, int[] paths) throws InterruptedException {
        places = new MotionEvent.PointerCoords[fingers];
        int legs = paths.length / fingers / 2 - 1;
        moveTo(paths, 0, 0);
        downTime = SystemClock.uptimeMillis();
        try {
            while (down < places.length) {
                send(changeOfLast(down + 1, MotionEvent.ACTION_DOWN, MotionEvent.ACTION_POINTER_DOWN), down + 1);
                down++;
            }
            pause(holdMs);
            for (int leg = 0; leg < legs; leg++) {
                move(paths, leg, moveMs / legs);
            }
            if (rests) {
                pause(REST_MS);
                send(MotionEvent.ACTION_MOVE, down);
            }
            for (; down > 0; down--) {
                send(changeOfLast(down, MotionEvent.ACTION_UP, MotionEvent.ACTION_POINTER_UP), down);
            }
        } finally {
            // Lifting would complete a click that was never asked for.
            if (down > 0) {
                send(MotionEvent.ACTION_CANCEL, down);
                down = 0;
            }
        }
    }

    private void move(int[] paths, int leg, int moveMs) throws InterruptedException {
        if (paths.length == 4 && paths[0] == paths[2] && paths[1] == paths[3]) {
            pause(moveMs);
            return;
        }
        long start = SystemClock.uptimeMillis();
        for (float done = 0; done < 1; ) {
            Thread.sleep(BETWEEN_MOVES_MS);
            done = Math.min(1, (SystemClock.uptimeMillis() - start + 1f) / (moveMs + 1f));
            moveTo(paths, leg, done);
            send(MotionEvent.ACTION_MOVE, down);
        }
    }

    /** By the clock that events are stamped with. */
    static void pause(long ms) throws InterruptedException {
        long end = SystemClock.uptimeMillis() + ms;
        for (long left = ms; left > 0; left = end - SystemClock.uptimeMillis()) {
            Thread.sleep(left);
        }
    }

    private void moveTo(int[] paths, int leg, float done) {
        for (int finger = 0; finger < places.length; finger++) {
            int at = finger * paths.length / places.length + leg * 2;
            MotionEvent.PointerCoords place = new MotionEvent.PointerCoords();
            place.x = paths[at] + (paths[at + 2] - paths[at]) * done;
            place.y = paths[at + 1] + (paths[at + 3] - paths[at + 1]) * done;
            place.pressure = 1;
            place.size = 1;
            places[finger] = place;
        }
    }

    private static int changeOfLast(int fingers, int alone, int amongOthers) {
        return fingers == 1 ? alone : amongOthers | (fingers - 1) << MotionEvent.ACTION_POINTER_INDEX_SHIFT;
    }

    private void send(int action, int fingers) {
        MotionEvent.PointerProperties[] kinds = new MotionEvent.PointerProperties[fingers];
        for (int finger = 0; finger < fingers; finger++) {
            kinds[finger] = new MotionEvent.PointerProperties();
            kinds[finger].id = finger;
            kinds[finger].toolType = MotionEvent.TOOL_TYPE_FINGER;
        }
        long now = SystemClock.uptimeMillis();
        MotionEvent event = MotionEvent.obtain(
                downTime, now, action, fingers, kinds, places, 0, 0, 1, 1, 0, 0, InputDevice.SOURCE_TOUCHSCREEN, 0);
        injector.inject(
                event,
                display,
                action == MotionEvent.ACTION_MOVE ? Injector.WITHOUT_WAITING : Injector.UNTIL_DELIVERED);
    }
}
