package androidctl.desktop.system;

import static android.view.WindowManager.LayoutParams.*;

import android.graphics.Picture;
import android.graphics.Rect;
import android.os.SystemClock;
import android.view.Gravity;
import android.view.IWindow;
import android.view.View;
import android.view.ViewRootImpl;
import android.view.WindowInsets.Type;
import android.view.WindowManager.LayoutParams;
import android.view.animation.Animation;
import android.view.animation.AnimationUtils;
import android.view.animation.Transformation;
import androidctl.desktop.shadows.ShadowRecordingSurface;
import java.lang.ref.WeakReference;
import org.robolectric.shadow.api.Shadow;
import org.robolectric.util.ReflectionHelpers;

/** One window, as the window manager knows it. */
final class WindowState {
    final IWindow client;
    final ViewRootImpl root;
    final LayoutParams attrs = new LayoutParams();
    final int display;
    final String app;
    /** The window that a popup or a panel is attached to. */
    final WindowState parent;
    /** Null for one of the system's. */
    final ActivityRecord activity;

    final Rect frame = new Rect();
    int requestedWidth;
    int requestedHeight;
    boolean wantsToShow;
    boolean isShown;

    private Animation animation;

    WindowState(IWindow client, LayoutParams attrs, int display, WindowState parent, ActivityRecord activity) {
        this.client = client;
        this.root = ReflectionHelpers.<WeakReference<ViewRootImpl>>getField(client, "mViewAncestor")
                .get();
        this.attrs.copyFrom(attrs);
        this.display = display;
        this.app = root.mContext.getPackageName();
        this.parent = parent;
        this.activity = parent == null ? activity : parent.activity;
    }

    ShadowRecordingSurface surface() {
        return Shadow.extract(root.mSurface);
    }

    Picture lastFrame() {
        return surface().lastFrame();
    }

    View view() {
        return root.getView();
    }

    boolean has(int flag) {
        return (attrs.flags & flag) != 0;
    }

    /** Other windows of an app lie over the keyboard, and are not pushed aside by it. */
    boolean canBeKeyboardTarget() {
        return activity != null && has(FLAG_NOT_FOCUSABLE) == has(FLAG_ALT_FOCUSABLE_IM);
    }

    /** The area within the bars, and the keyboard, that the window has asked to keep clear of. */
    Rect displayFrame(Displays displays, boolean hasKeyboard) {
        Rect area = displays.bounds();
        int avoided = attrs.getFitInsetsTypes();
        area.top += (avoided & Type.statusBars()) != 0 ? Displays.BAR : 0;
        area.bottom -= (avoided & Type.navigationBars()) != 0 ? Displays.BAR : 0;
        area.bottom = hasKeyboard && (avoided & Type.ime()) != 0 ? displays.keyboard().top : area.bottom;
        return area;
    }

    Rect parentFrame(Displays displays, boolean hasKeyboard) {
        Rect area = displayFrame(displays, hasKeyboard);
        if (parent != null && !has(FLAG_LAYOUT_IN_SCREEN)) {
            return new Rect(parent.frame);
        } else if (parent == null
                && hasKeyboard
                && (attrs.privateFlags & PRIVATE_FLAG_INSET_PARENT_FRAME_BY_IME) != 0) {
            area.bottom = displays.keyboard().top;
        }
        return area;
    }

    /** From API 34 the app works out the same with its `WindowLayout`, and the two must agree. */
    void layOut(Displays displays, boolean hasKeyboard) {
        Rect area = parentFrame(displays, hasKeyboard);
        int width = attrs.width == MATCH_PARENT || requestedWidth == 0 ? area.width() : requestedWidth;
        int height = attrs.height == MATCH_PARENT || requestedHeight == 0 ? area.height() : requestedHeight;
        int x = (int) (attrs.x + attrs.horizontalMargin * area.width());
        int y = (int) (attrs.y + attrs.verticalMargin * area.height());
        Gravity.apply(attrs.gravity, width, height, area, x, y, frame);
        if (!has(FLAG_LAYOUT_NO_LIMITS)) {
            Gravity.applyDisplay(attrs.gravity, displayFrame(displays, hasKeyboard), frame);
        }
    }

    /** Starts the animation that the window's style has for this occasion, from Android's own resources. */
    void animate(int attribute, Rect within) {
        var style = root.mContext.obtainStyledAttributes(attrs.windowAnimations, new int[] {attribute});
        int resource = attrs.windowAnimations == 0 ? 0 : style.getResourceId(0, 0);
        style.recycle();
        animation = resource == 0 ? null : AnimationUtils.loadAnimation(root.mContext, resource);
        if (animation != null) {
            animation.initialize(frame.width(), frame.height(), within.width(), within.height());
            animation.setStartTime(SystemClock.uptimeMillis());
        }
    }

    boolean isAnimating() {
        return animation != null;
    }

    /** From the window's own coordinates to those of the screen, at this moment. */
    Transformation transformation() {
        Transformation now = new Transformation();
        if (animation != null && !animation.getTransformation(SystemClock.uptimeMillis(), now)) {
            animation = null;
            now.clear();
        }
        now.getMatrix().postTranslate(frame.left, frame.top);
        return now;
    }
}
