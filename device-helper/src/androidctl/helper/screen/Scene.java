package androidctl.helper.screen;

import android.graphics.Rect;
import android.os.Build;
import android.os.SystemClock;
import android.view.accessibility.AccessibilityNodeInfo;
import androidctl.helper.service.Accessibility;
import androidctl.helper.wire.Message;
import androidctl.helper.wire.Refusal;
import androidctl.helper.wire.Schema.NodeField;
import androidctl.helper.wire.Schema.NodeState;
import androidctl.helper.wire.Schema.RefusalKind;
import androidctl.helper.wire.Schema.SceneField;
import androidctl.helper.wire.Schema.ToastField;
import androidctl.helper.wire.Schema.WindowField;
import androidctl.helper.wire.Schema.WindowPart;
import java.util.Collections;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;

/** One look at a display, encoded. Nodes are in document order, and repeated names are sent once. */
final class Scene {
    static final int DEEPEST = 500;

    private static final int MOST_NODES = 20_000;
    /** An app that is stuck takes 5 s to fail each query. */
    private static final long SLOWEST_MS = 4000;

    /** A page's box that is off the screen can hold something with a fixed position, at most this far inside. */
    private static final int LEVELS_INSIDE_HIDDEN = 2;
    /** One look proves nothing, since the keyboard may have come up after its list of windows was taken. */
    private static final int LOOKS_TO_PROVE_HIDDEN = 2;

    /** Whether the window in front gave its tree. */
    boolean hasFront;

    boolean hasKeyboard;
    /** Whether it has no labels, or a view that a browser or Flutter may be about to describe. */
    boolean lacksContent;
    /** Tells one focused field from another, and is 0 for none. */
    int focusedField;

    /** Changes when anything moves up or down, and not when a text does. */
    int heights;
    /** Changes with the words and the states, and not with a number, which the host discounts unless it follows #. */
    int gist;

    /** Changes with all that a caller is told, but for places and the numbers in labels. */
    int substance;
    /** Changes with the numbers in labels. */
    int numbers;
    /** Changes when anything moves, but for the ends of a label as its number changes. */
    int layout;
    /** Whether some of it is drawn by a toolkit that may send no events. */
    boolean isSilent;
    /** Whether it has a web page, whose tree lags behind what it shows. */
    boolean hasPage;

    int frontWindow;
    /** Changes when a window comes or goes. */
    int windowIds;

    /** Where each virtual node with a label is, outside web pages. */
    final Map<Integer, Integer> virtualLabels = new HashMap<>();

    final byte[] bytes;
    final long digest;

    final long begunAt = SystemClock.uptimeMillis();
    final long takenAt;

    private final Message message = new Message();
    private final Map<String, Integer> names = new HashMap<>();
    private final Accessibility.Connection connection;
    /** For how many looks in a row each node has been hidden by its app, now and at the look before. */
    private final Map<Integer, Integer> hidden = new HashMap<>();

    private final Map<Integer, Integer> hiddenBefore;

    /** An app can list a node twice, or within itself. */
    private final Set<AccessibilityNodeInfo> visited = new HashSet<>();

    private Windows.Window window;
    private Message encodedWindow;
    private int nodes;
    private int labels;

    Scene(
            Accessibility.Connection connection,
            int display,
            boolean withScenery,
            List<Events.Toast> toasts,
            Scene before)
            throws Refusal {
        this.connection = connection;
        hiddenBefore = before == null ? Collections.<Integer, Integer>emptyMap() : before.hidden;
        for (Windows.Window each : Windows.fresh(connection, display)) {
            addWindow(each, withScenery);
        }
        for (Events.Toast toast : toasts) {
            // With its time, a second toast that says the same is a change.
            substance = substance * 31 + (int) toast.shownAt;
            message.message(
                    SceneField.TOASTS,
                    new Message()
                            .text(ToastField.PACKAGE, toast.app)
                            .text(ToastField.TEXT, toast.text)
                            .number(ToastField.SHOWN_AT_MS, toast.shownAt));
        }
        isSilent |= lacksContent || !hasFront;
        visited.clear();
        bytes = message.toBytes();
        digest = fnv(bytes);
        takenAt = SystemClock.uptimeMillis();
    }

    private void addWindow(Windows.Window next, boolean withScenery) throws Refusal {
        window = next;
        encodedWindow = new Message()
                .number(WindowField.PART, window.part)
                .number(WindowField.LAYER, window.layer)
                .number(WindowField.LEFT, window.bounds.left)
                .number(WindowField.TOP, window.bounds.top)
                .number(WindowField.RIGHT, window.bounds.right)
                .number(WindowField.BOTTOM, window.bounds.bottom)
                .number(WindowField.ID, window.id);
        AccessibilityNodeInfo root = window.part != WindowPart.SCENERY || withScenery ? window.root() : null;
        checkLimits(0);
        int labelsBefore = labels;
        if (root != null) {
            addNode(root, 0, window.bounds, null, 0);
        }
        if (window.part == WindowPart.FRONT) {
            frontWindow = window.id;
            hasFront = root != null;
            lacksContent |= labels == labelsBefore;
        }
        windowIds = windowIds * 31 + window.id + 1;
        layout = layout * 31 + window.bounds.hashCode();
        substance = window.part == WindowPart.SCENERY ? substance : substance * 31 + window.id;
        hasKeyboard |= window.isKeyboard;
        message.message(SceneField.WINDOWS, encodedWindow);
    }

    /**
     * Android also calls a node invisible when the keyboard or another window covers it, and such a one is kept. One
     * that has scrolled out of its parent can be reported just beyond the parent's edge, and is not.
     */
    private boolean isShownByApp(AccessibilityNodeInfo node, Rect area, Rect parent) {
        boolean isCovered =
                Rect.intersects(area, parent) && !area.isEmpty() && !Rect.intersects(area, window.uncovered);
        int looks = hiddenBefore.getOrDefault(node.hashCode(), 0);
        if (node.isVisibleToUser() || isCovered && looks < LOOKS_TO_PROVE_HIDDEN) {
            return true;
        } else if (!area.isEmpty()) {
            hidden.put(node.hashCode(), looks + 1);
        }
        return false;
    }

    /** `page` is the area of the web page that holds the node, or null. */
    private void addNode(AccessibilityNodeInfo node, int depth, Rect parent, Rect page, int hiddenLevels)
            throws Refusal {
        boolean isInPage = page != null;
        Rect shown = new Rect();
        node.getBoundsInScreen(shown);
        boolean isWithin = shown.intersect(isInPage ? page : window.bounds);
        // A page can call all of its content invisible. And one of its boxes can have no size, and still hold
        // something that shows.
        boolean counts = isInPage ? isWithin || node.isVisibleToUser() : isWithin && isShownByApp(node, shown, parent);
        if (!counts && depth > 0) {
            if (isInPage && hiddenLevels < LEVELS_INSIDE_HIDDEN) {
                addChildren(node, depth, parent, page, hiddenLevels + 1);
            }
            return;
        } else if (!isWithin) {
            shown.setEmpty();
        }
        Message encoded = new Message()
                .number(NodeField.DEPTH, depth)
                .number(NodeField.CLASS, name(node.getClassName()))
                .number(NodeField.PACKAGE, name(node.getPackageName()))
                .number(NodeField.ID, name(node.getViewIdResourceName()))
                .text(NodeField.TEXT, node.getText())
                .text(NodeField.DESCRIPTION, node.getContentDescription())
                .text(NodeField.HINT, node.getHintText())
                .number(NodeField.STATES, states(node))
                .number(NodeField.DRAWING_ORDER, node.getDrawingOrder());
        AccessibilityNodeInfo.RangeInfo range = node.getRangeInfo();
        if (range != null && isSettable(node)) {
            encoded.number(NodeField.LEAST, Float.floatToIntBits(range.getMin()));
            encoded.number(NodeField.MOST, Float.floatToIntBits(range.getMax()));
            encoded.number(NodeField.CURRENT, Float.floatToIntBits(range.getCurrent()));
        }
        encoded.number(NodeField.LEFT, shown.left)
                .number(NodeField.TOP, shown.top)
                .number(NodeField.RIGHT, shown.right)
                .number(NodeField.BOTTOM, shown.bottom);
        encodedWindow.message(WindowField.NODES, encoded);
        nodes++;
        addToHashes(node, shown);
        focusedField = node.isFocused() && node.isEditable() ? node.hashCode() | 1 : focusedField;
        boolean isPage = !isInPage && "android.webkit.WebView".contentEquals(String.valueOf(node.getClassName()));
        int labelsBefore = labels;
        addChildren(node, depth + 1, shown, isPage ? shown : page, 0);
        lacksContent |= isPage ? labels == labelsBefore : isEmptyHost(node, shown);
        boolean isVirtual = connection.isVirtual(node);
        isSilent |= isPage || isVirtual;
        hasPage |= isPage;
        if (!isEmpty(node.getText()) || !isEmpty(node.getContentDescription())) {
            labels++;
            if (!isInPage && isVirtual) {
                virtualLabels.put(node.hashCode(), shown.top * 31 + shown.left);
            }
        }
    }

    private void addToHashes(AccessibilityNodeInfo node, Rect shown) {
        // The host stores the gist, and a field may hold a secret.
        CharSequence label = node.isEditable() ? null : node.getText();
        int words = withWords(withWords(states(node), label), node.getContentDescription());
        gist = gist * 31 + words;
        CharSequence value = node.isEditable() ? node.getText() : null;
        substance = substance * 31 + (words ^ hashOf(value) ^ hashOf(node.getViewIdResourceName()));
        AccessibilityNodeInfo.RangeInfo range = isSettable(node) ? node.getRangeInfo() : null;
        int position = range == null ? 0 : Float.floatToIntBits(range.getCurrent());
        numbers = numbers * 31 + (hashOf(label) ^ hashOf(node.getContentDescription()) * 31 ^ position);
        heights = heights * 31 + shown.top;
        layout = layout * 31 + (node.isClickable() || !hasDigit(label) ? shown.hashCode() : shown.top);
    }

    private static int hashOf(CharSequence text) {
        return String.valueOf(text).hashCode();
    }

    private static boolean hasDigit(CharSequence text) {
        for (int at = 0; text != null && at < text.length(); at++) {
            if (Character.isDigit(text.charAt(at))) {
                return true;
            }
        }
        return false;
    }

    private void addChildren(AccessibilityNodeInfo node, int depth, Rect area, Rect page, int hiddenLevels)
            throws Refusal {
        for (int at = 0; at < node.getChildCount(); at++) {
            // Null when it has gone meanwhile, which the next look shows as a change.
            AccessibilityNodeInfo child = Windows.childOf(node, at);
            checkLimits(depth);
            if (child != null && visited.add(child)) {
                addNode(child, depth, area, page, hiddenLevels);
            }
        }
    }

    /** Flutter and Chrome draw into a FrameLayout, which has no children until they have built their tree. */
    private boolean isEmptyHost(AccessibilityNodeInfo node, Rect area) {
        return window.part == WindowPart.FRONT
                && node.getChildCount() == 0
                && area.width() * area.height() >= window.bounds.width() * window.bounds.height() / 2
                && "android.widget.FrameLayout".contentEquals(String.valueOf(node.getClassName()));
    }

    /** Part of a tree is never given for the whole, since the rest would pass for absent. */
    private void checkLimits(int depth) throws Refusal {
        if (SystemClock.uptimeMillis() - begunAt > SLOWEST_MS) {
            throw new Refusal(RefusalKind.UNREADABLE, "an app took more than 4 s to describe its screen");
        } else if (nodes >= MOST_NODES || depth > DEEPEST) {
            throw new Refusal(RefusalKind.UNREADABLE, "the screen is over the limit of 20000 nodes, nested 500 deep");
        }
    }

    private static int withWords(int hash, CharSequence text) {
        int result = hash;
        boolean isInSerial = false;
        for (int at = 0; text != null && at < text.length(); at++) {
            char each = text.charAt(at);
            isInSerial = each == '#' || isInSerial && Character.isDigit(each);
            result = isInSerial || Character.isLetter(each) ? result * 31 + each : result;
        }
        return result;
    }

    private static boolean isEmpty(CharSequence text) {
        return text == null || text.length() == 0;
    }

    /** Counts from 1, and is 0 for none. */
    private int name(CharSequence name) {
        if (isEmpty(name)) {
            return 0;
        }
        String key = name.toString();
        if (!names.containsKey(key)) {
            names.put(key, names.size() + 1);
            message.element(SceneField.NAMES, key);
        }
        return names.get(key);
    }

    private static int states(AccessibilityNodeInfo node) {
        int states = 0;
        states |= node.isCheckable() && !isPartlyChecked(node) ? NodeState.CHECKABLE : 0;
        states |= node.isChecked() ? NodeState.CHECKED : 0;
        states |= node.isClickable() ? NodeState.CLICKABLE : 0;
        states |= node.isLongClickable() ? NodeState.LONG_CLICKABLE : 0;
        states |= !node.isEnabled() ? NodeState.DISABLED : 0;
        states |= node.isFocusable() ? NodeState.FOCUSABLE : 0;
        states |= node.isFocused() ? NodeState.FOCUSED : 0;
        states |= node.isScrollable() ? NodeState.SCROLLABLE : 0;
        states |= node.isSelected() || isChosenRow(node) ? NodeState.SELECTED : 0;
        states |= node.isPassword() ? NodeState.PASSWORD : 0;
        states |= node.isShowingHintText() ? NodeState.SHOWS_HINT : 0;
        return states;
    }

    /** A progress bar has a range too, but would keep a screen from settling for as long as it runs. */
    private static boolean isSettable(AccessibilityNodeInfo node) {
        return !"android.widget.ProgressBar".contentEquals(String.valueOf(node.getClassName()));
    }

    /** A list that highlights its chosen row, and gives it no box, says so only here. */
    private static boolean isChosenRow(AccessibilityNodeInfo node) {
        AccessibilityNodeInfo.CollectionItemInfo row = node.getCollectionItemInfo();
        return row != null && row.isSelected() && !node.isCheckable();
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
