package androidctl.desktop.apps;

import android.graphics.Canvas;
import android.graphics.Color;
import android.graphics.Paint;
import android.graphics.Rect;
import android.os.Bundle;
import android.view.KeyEvent;
import android.view.MotionEvent;
import android.view.View;
import android.view.accessibility.AccessibilityNodeInfo;
import android.view.accessibility.AccessibilityNodeProvider;
import android.view.inputmethod.InputMethodManager;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;

/**
 * One view that draws a whole screen and describes it as virtual nodes, as Compose, Flutter and a web page do.
 *
 * <p>Like them it gives no input type and no drawing order, lists its nodes in the order in which they are read, and
 * sends no events.
 */
final class VirtualNodes extends View {
    static final class Node {
        final String label;
        final Rect area;
        /** A higher one is drawn later, and gets the touch. */
        int height;

        Node parent;
        Runnable reaction;
        VirtualField field;
        boolean isVisible = true;
        private int id;

        Node(String label, Rect area) {
            this.label = label;
            this.area = area;
        }
    }

    final List<Node> nodes = new ArrayList<>();
    /** Until then it is a view with nothing in it. */
    boolean isDescribed = true;

    private final Page page;
    private final String className;
    private final Paint paint = new Paint();
    private int lastId;
    private Node focused;

    VirtualNodes(Page page, String className) {
        super(page.activity);
        this.page = page;
        this.className = className;
        paint.setTextSize(48);
        setFocusableInTouchMode(true);
        page.fillWith(this);
    }

    Node text(String label, Rect area) {
        Node node = new Node(label, area);
        node.id = ++lastId;
        nodes.add(node);
        invalidate();
        return node;
    }

    Node button(String label, Rect area, Runnable reaction) {
        Node node = text(label, area);
        node.reaction = reaction;
        return node;
    }

    Node field(String label, Rect area, String text) {
        Node node = text(label, area);
        node.field = new VirtualField(this, text);
        node.reaction = () -> {
            requestFocus();
            focused = node;
            getContext().getSystemService(InputMethodManager.class).showSoftInput(this, 0);
        };
        return node;
    }

    void remove(List<Node> gone) {
        nodes.removeAll(gone);
        invalidate();
    }

    /** The area of the nth line of a plain page. */
    static Rect line(int number) {
        return new Rect(Page.MARGIN, number * Page.ROW, 1080 - Page.MARGIN, (number + 1) * Page.ROW - 24);
    }

    private List<Node> fromTheBottomUp() {
        return nodes.stream().sorted(Comparator.comparing(node -> node.height)).toList();
    }

    @Override
    protected void onDraw(Canvas canvas) {
        for (Node node : fromTheBottomUp()) {
            paint.setColor(node.reaction == null ? Color.TRANSPARENT : node.height > 0 ? Color.CYAN : Color.LTGRAY);
            canvas.drawRect(node.area, paint);
            paint.setColor(Color.BLACK);
            canvas.drawText(
                    node.field == null ? node.label : node.field.text(), node.area.left, node.area.centerY(), paint);
        }
    }

    @Override
    public boolean onTouchEvent(MotionEvent event) {
        for (Node node :
                event.getAction() == MotionEvent.ACTION_UP ? fromTheBottomUp().reversed() : List.<Node>of()) {
            if (node.reaction != null && node.area.contains((int) event.getX(), (int) event.getY())) {
                page.device.truth.record("tap " + node.label);
                node.reaction.run();
                break;
            }
        }
        return true;
    }

    @Override
    public boolean onKeyDown(int code, KeyEvent event) {
        return focused != null && focused.field.press(event);
    }

    @Override
    public CharSequence getAccessibilityClassName() {
        return className;
    }

    @Override
    public AccessibilityNodeProvider getAccessibilityNodeProvider() {
        return new AccessibilityNodeProvider() {
            @Override
            public AccessibilityNodeInfo createAccessibilityNodeInfo(int id) {
                return id == HOST_VIEW_ID ? describeHost() : find(id) instanceof Node node ? describe(node) : null;
            }

            @Override
            public boolean performAction(int id, int action, Bundle arguments) {
                return find(id) instanceof Node node && node.field != null && node.field.perform(action, arguments);
            }
        };
    }

    private Node find(int id) {
        return nodes.stream().filter(node -> node.id == id).findFirst().orElse(null);
    }

    private AccessibilityNodeInfo describeHost() {
        AccessibilityNodeInfo info = AccessibilityNodeInfo.obtain(this);
        onInitializeAccessibilityNodeInfo(info);
        info.setFocusable(false);
        info.setFocused(false);
        return isDescribed ? withChildren(info, null) : info;
    }

    private AccessibilityNodeInfo withChildren(AccessibilityNodeInfo info, Node parent) {
        nodes.stream().filter(node -> node.parent == parent).forEach(node -> info.addChild(this, node.id));
        return info;
    }

    private AccessibilityNodeInfo describe(Node node) {
        AccessibilityNodeInfo info = AccessibilityNodeInfo.obtain(this, node.id);
        Rect area = new Rect(node.area);
        area.offset(getLocationOnScreen()[0], getLocationOnScreen()[1]);
        info.setParent(this, node.parent == null ? AccessibilityNodeProvider.HOST_VIEW_ID : node.parent.id);
        info.setPackageName(getContext().getPackageName());
        info.setClassName(node.field == null ? "android.view.View" : "android.widget.EditText");
        info.setContentDescription(node.label);
        info.setBoundsInScreen(area);
        info.setVisibleToUser(node.isVisible);
        info.setEnabled(true);
        info.setClickable(node.reaction != null);
        info.setFocused(node == focused);
        if (node.field != null) {
            node.field.describe(info);
        }
        return withChildren(info, node);
    }
}
