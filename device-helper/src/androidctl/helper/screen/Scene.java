package androidctl.helper.screen;

import android.graphics.Rect;
import android.os.Build;
import android.os.SystemClock;
import android.view.accessibility.AccessibilityNodeInfo;
import androidctl.helper.wire.Message;
import androidctl.helper.wire.Refusal;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** One look at a display, encoded. Nodes are in document order, and repeated names are sent once. */
final class Scene {
    static final int DEEPEST = 500;

    private static final int MOST_NODES = 20_000;
    /** An app that is stuck takes 5 s to fail each query. */
    private static final long SLOWEST_MS = 4000;

    /** Whether the window in front gave its tree. */
    boolean hasFront;

    boolean hasKeyboard;
    boolean hasEmptyWebView;
    /** Tells one focused field from another, and is 0 for none. */
    int focusedField;

    /** Changes when anything moves up or down, and not when a text does. */
    int heights;
    /** Changes with the words and the states, and not with a number, which the host knows to discount. */
    int gist;

    int frontWindow;

    final byte[] bytes;
    final long digest;

    private final Message message = new Message();
    private final Map<String, Integer> names = new HashMap<>();
    private final long giveUp = SystemClock.uptimeMillis() + SLOWEST_MS;
    private int nodes;
    private int labels;

    Scene(List<Windows.Window> windows, boolean withScenery, List<Events.Toast> toasts) throws Refusal {
        for (Windows.Window window : windows) {
            Message encoded = new Message().number(1, window.part).number(2, window.layer);
            addBounds(encoded, 4, window.bounds).number(8, window.id);
            frontWindow = window.part == Windows.FRONT ? window.id : frontWindow;
            AccessibilityNodeInfo root = window.part != Windows.SCENERY || withScenery ? window.root() : null;
            checkLimits(0);
            if (root != null) {
                addNode(encoded, root, 0, window.bounds, false);
            }
            hasFront |= window.part == Windows.FRONT && root != null;
            hasKeyboard |= window.isKeyboard;
            message.message(1, encoded);
        }
        for (Events.Toast toast : toasts) {
            // With its time, a second toast that says the same is a change.
            message.message(
                    3, new Message().text(1, toast.app).text(2, toast.text).number(3, toast.shownAt));
        }
        bytes = message.toBytes();
        digest = fnv(bytes);
    }

    private void addNode(Message window, AccessibilityNodeInfo node, int depth, Rect clip, boolean isInPage)
            throws Refusal {
        Rect shown = new Rect();
        node.getBoundsInScreen(shown);
        // A page can call all of its content invisible.
        boolean isWithin = shown.intersect(clip);
        // And one of its boxes can have no size, and still hold something that shows.
        boolean counts = isInPage ? isWithin || node.isVisibleToUser() : isWithin && node.isVisibleToUser();
        if (!counts && depth > 0) {
            return;
        } else if (!isWithin) {
            shown.setEmpty();
        }
        Message encoded = new Message()
                .number(1, depth)
                .number(2, name(node.getClassName()))
                .number(3, name(node.getPackageName()))
                .number(4, name(node.getViewIdResourceName()))
                .text(5, node.getText())
                .text(6, node.getContentDescription())
                .text(7, node.getHintText())
                .number(8, states(node))
                .number(9, node.getDrawingOrder());
        window.message(3, addBounds(encoded, 10, shown));
        nodes++;
        gist = withWords(withWords(gist * 31 + states(node), node.getText()), node.getContentDescription());
        heights = heights * 31 + shown.top;
        focusedField = node.isFocused() && node.isEditable() ? node.hashCode() | 1 : focusedField;
        boolean isPage = !isInPage && "android.webkit.WebView".contentEquals(String.valueOf(node.getClassName()));
        int labelsBefore = labels;
        for (int at = 0; at < node.getChildCount(); at++) {
            // Null when it has gone meanwhile, which the next look shows as a change.
            AccessibilityNodeInfo child = node.getChild(at);
            checkLimits(depth + 1);
            if (child != null) {
                addNode(window, child, depth + 1, isPage ? shown : clip, isInPage || isPage);
            }
        }
        hasEmptyWebView |= isPage && labels == labelsBefore;
        labels += isEmpty(node.getText()) && isEmpty(node.getContentDescription()) ? 0 : 1;
    }

    /** Part of a tree is never given for the whole, since the rest would pass for absent. */
    private void checkLimits(int depth) throws Refusal {
        if (SystemClock.uptimeMillis() > giveUp) {
            throw new Refusal(Refusal.UNREADABLE, "an app took more than 4 s to describe its screen");
        } else if (nodes >= MOST_NODES || depth > DEEPEST) {
            throw new Refusal(Refusal.UNREADABLE, "the screen is over the limit of 20000 nodes, nested 500 deep");
        }
    }

    private static int withWords(int hash, CharSequence text) {
        int result = hash;
        for (int at = 0; text != null && at < text.length(); at++) {
            result = Character.isLetter(text.charAt(at)) ? result * 31 + text.charAt(at) : result;
        }
        return result;
    }

    private static boolean isEmpty(CharSequence text) {
        return text == null || text.length() == 0;
    }

    private static Message addBounds(Message message, int firstField, Rect area) {
        return message.number(firstField, area.left)
                .number(firstField + 1, area.top)
                .number(firstField + 2, area.right)
                .number(firstField + 3, area.bottom);
    }

    /** Counts from 1, and is 0 for none. */
    private int name(CharSequence name) {
        if (isEmpty(name)) {
            return 0;
        }
        String key = name.toString();
        if (!names.containsKey(key)) {
            names.put(key, names.size() + 1);
            message.element(2, key);
        }
        return names.get(key);
    }

    private static int states(AccessibilityNodeInfo node) {
        boolean[] fromLowestBit = {
            node.isCheckable() && !isPartlyChecked(node),
            node.isChecked(),
            node.isClickable(),
            node.isLongClickable(),
            !node.isEnabled(),
            node.isFocusable(),
            node.isFocused(),
            node.isScrollable(),
            node.isSelected(),
            node.isPassword(),
            node.isShowingHintText(),
        };
        int states = 0;
        for (int bit = 0; bit < fromLowestBit.length; bit++) {
            states |= fromLowestBit[bit] ? 1 << bit : 0;
        }
        return states;
    }

    /** Such a box is neither on nor off, though isChecked says off. */
    private static boolean isPartlyChecked(AccessibilityNodeInfo node) {
        try {
            return Build.VERSION.SDK_INT >= 36 && node.getChecked() == AccessibilityNodeInfo.CHECKED_STATE_PARTIAL;
        } catch (NoSuchMethodError flaggedOff) {
            return false;
        }
    }

    private static long fnv(byte[] bytes) {
        long hash = 0xcbf29ce484222325L;
        for (byte each : bytes) {
            hash = (hash ^ (each & 0xff)) * 0x100000001b3L;
        }
        return hash;
    }
}
