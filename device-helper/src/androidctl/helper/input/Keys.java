package androidctl.helper.input;

import android.os.SystemClock;
import android.view.InputDevice;
import android.view.KeyCharacterMap;
import android.view.KeyEvent;
import androidctl.helper.service.Injector;
import java.util.ArrayDeque;
import java.util.Collections;
import java.util.Deque;
import java.util.List;

/** Key presses. Whatever goes wrong, no key stays down. */
public final class Keys {
    /** The longest of the times for a long press that Android's settings offer, bar one. */
    private static final long HOLD_MS = 1000;

    private final Injector injector;
    private final int display;
    private final Progress progress;

    private final Deque<Integer> down = new ArrayDeque<>();
    private long downTime;

    /** Hears of each key, since a slow app can make a long text take minutes. */
    public interface Progress {
        void onKey() throws InterruptedException;
    }

    public Keys(Injector injector, int display, Progress progress) {
        this.injector = injector;
        this.display = display;
        this.progress = progress;
    }

    public void pressEach(List<String> names) throws InterruptedException {
        for (String name : names) {
            pressTogether(Collections.singletonList(name));
        }
    }

    public void pressTogether(List<String> names) throws InterruptedException {
        stopIfHostHasGone();
        downTime = SystemClock.uptimeMillis();
        int flags = KeyEvent.FLAG_CANCELED;
        try {
            for (String name : names) {
                press(name);
            }
            flags = 0;
        } finally {
            liftAll(flags);
        }
    }

    public void hold(String name) throws InterruptedException {
        downTime = SystemClock.uptimeMillis();
        int flags = KeyEvent.FLAG_CANCELED;
        try {
            press(name);
            Fingers.pause(HOLD_MS);
            send(KeyEvent.ACTION_DOWN, down.peek(), 1, modifiers(), KeyEvent.FLAG_LONG_PRESS);
            flags = 0;
        } finally {
            liftAll(flags);
        }
    }

    /** Whether there are keys for all of it. A line break or a tab would act, and not be typed. */
    static boolean canType(String text) {
        for (int at = 0; at < text.length(); at++) {
            if (text.charAt(at) < ' ' || text.charAt(at) > '~') {
                return false;
            }
        }
        return true;
    }

    void type(String text) throws InterruptedException {
        KeyCharacterMap map = KeyCharacterMap.load(KeyCharacterMap.VIRTUAL_KEYBOARD);
        for (char character : text.toCharArray()) {
            stopIfHostHasGone();
            downTime = SystemClock.uptimeMillis();
            for (KeyEvent event : map.getEvents(new char[] {character})) {
                send(event.getAction(), event.getKeyCode(), 0, event.getMetaState(), 0);
            }
        }
    }

    private void stopIfHostHasGone() throws InterruptedException {
        progress.onKey();
        if (Thread.interrupted()) {
            throw new InterruptedException();
        }
    }

    private void press(String name) {
        int code = KeyEvent.keyCodeFromString(name);
        if (code == KeyEvent.KEYCODE_UNKNOWN) {
            throw new IllegalArgumentException("this Android has no key " + name);
        }
        send(KeyEvent.ACTION_DOWN, code, 0, KeyEvent.normalizeMetaState(modifiers() | modifier(code)), 0);
        down.push(code);
    }

    private void liftAll(int flags) {
        while (!down.isEmpty()) {
            int code = down.pop();
            send(KeyEvent.ACTION_UP, code, 0, modifiers(), flags);
        }
    }

    private int modifiers() {
        int state = 0;
        for (int code : down) {
            state |= modifier(code);
        }
        return KeyEvent.normalizeMetaState(state);
    }

    private static int modifier(int code) {
        switch (code) {
            case KeyEvent.KEYCODE_CTRL_LEFT:
                return KeyEvent.META_CTRL_LEFT_ON;
            case KeyEvent.KEYCODE_SHIFT_LEFT:
                return KeyEvent.META_SHIFT_LEFT_ON;
            case KeyEvent.KEYCODE_ALT_LEFT:
                return KeyEvent.META_ALT_LEFT_ON;
            case KeyEvent.KEYCODE_META_LEFT:
                return KeyEvent.META_META_LEFT_ON;
            default:
                return 0;
        }
    }

    private void send(int action, int code, int repeat, int modifiers, int flags) {
        long now = SystemClock.uptimeMillis();
        int device = KeyCharacterMap.VIRTUAL_KEYBOARD;
        KeyEvent event = new KeyEvent(
                downTime, now, action, code, repeat, modifiers, device, 0, flags, InputDevice.SOURCE_KEYBOARD);
        // Once for each key, which is enough to keep a slow app from falling behind.
        boolean isLast = action == KeyEvent.ACTION_UP && !KeyEvent.isModifierKey(code);
        injector.inject(event, display, isLast ? Injector.UNTIL_HANDLED : Injector.WITHOUT_WAITING);
    }
}
