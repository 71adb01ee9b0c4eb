package androidctl.desktop.shadows;

import org.robolectric.annotation.Implements;
import org.robolectric.shadows.ShadowContextThemeWrapper;

/**
 * Empty shadows, which take the place of Robolectric's so that Android's own code runs.
 *
 * <p>Each must extend the shadow of its class's parent, unless that is empty too.
 */
public final class Real {
    private Real() {}

    @Implements(android.widget.AbsListView.class)
    public static class AbsListView {}

    @Implements(android.widget.AbsSpinner.class)
    public static class AbsSpinner {}

    @Implements(android.view.accessibility.AccessibilityManager.class)
    public static class AccessibilityManager {}

    @Implements(android.view.accessibility.AccessibilityNodeInfo.class)
    public static class AccessibilityNodeInfo {}

    @Implements(android.view.accessibility.AccessibilityRecord.class)
    public static class AccessibilityRecord {}

    @Implements(android.view.accessibility.AccessibilityWindowInfo.class)
    public static class AccessibilityWindowInfo {}

    @Implements(android.app.Activity.class)
    public static class Activity extends ShadowContextThemeWrapper {}

    @Implements(android.app.ActivityGroup.class)
    public static class ActivityGroup extends Activity {}

    @Implements(android.app.ActivityTaskManager.class)
    public static class ActivityTaskManager {}

    @Implements(android.widget.AdapterView.class)
    public static class AdapterView {}

    @Implements(android.app.AlertDialog.class)
    public static class AlertDialog {}

    @Implements(android.widget.CompoundButton.class)
    public static class CompoundButton {}

    @Implements(android.app.DatePickerDialog.class)
    public static class DatePickerDialog {}

    @Implements(android.app.Dialog.class)
    public static class Dialog {}

    @Implements(android.widget.Filter.class)
    public static class Filter {}

    @Implements(android.hardware.input.InputManager.class)
    public static class InputManager {}

    @Implements(android.widget.LinearLayout.class)
    public static class LinearLayout {}

    @Implements(android.widget.ListView.class)
    public static class ListView {}

    @Implements(android.widget.NumberPicker.class)
    public static class NumberPicker {}

    @Implements(android.app.ProgressDialog.class)
    public static class ProgressDialog {}

    @Implements(android.widget.ScrollView.class)
    public static class ScrollView {}

    @Implements(android.widget.SeekBar.class)
    public static class SeekBar {}

    @Implements(android.app.TabActivity.class)
    public static class TabActivity extends Activity {}

    @Implements(android.widget.TabHost.class)
    public static class TabHost {}

    @Implements(android.widget.TabHost.TabSpec.class)
    public static class TabSpec {}

    @Implements(android.widget.TabWidget.class)
    public static class TabWidget {}

    @Implements(android.widget.TextView.class)
    public static class TextView {}

    @Implements(android.app.TimePickerDialog.class)
    public static class TimePickerDialog {}

    @Implements(android.widget.Toast.class)
    public static class Toast {}

    @Implements(android.animation.ValueAnimator.class)
    public static class ValueAnimator {}

    @Implements(android.view.View.class)
    public static class View {}

    @Implements(android.widget.ViewAnimator.class)
    public static class ViewAnimator {}

    @Implements(android.view.ViewConfiguration.class)
    public static class ViewConfiguration {}

    @Implements(android.view.ViewGroup.class)
    public static class ViewGroup {}

    @Implements(android.view.WindowManagerGlobal.class)
    public static class WindowManagerGlobal {}
}
