package androidctl.desktop.system;

import static android.view.WindowManager.LayoutParams.*;

import android.content.Context;
import android.graphics.Color;
import android.graphics.PixelFormat;
import android.view.Gravity;
import android.view.View;
import android.view.WindowManager;
import android.widget.TextView;

/** The status bar, and a navigation bar whose one button is Home. */
final class SystemBars {
    private SystemBars() {}

    static void add(Device device) {
        Context context = device.packages.context(Packages.SYSTEM_UI);
        TextView status = bar(context, "9:41    desktop Android");
        addAtEdge(status, "StatusBar", TYPE_STATUS_BAR, Gravity.TOP, Displays.BAR);
        TextView navigation = bar(context, "\u25cb");
        navigation.setOnClickListener(view -> device.activities.goHome());
        addAtEdge(navigation, "NavigationBar0", TYPE_NAVIGATION_BAR, Gravity.BOTTOM, Displays.BAR);
    }

    private static TextView bar(Context context, String text) {
        TextView view = new TextView(context);
        view.setText(text);
        view.setGravity(Gravity.CENTER);
        view.setTextColor(Color.WHITE);
        view.setBackgroundColor(Color.BLACK);
        return view;
    }

    static void addAtEdge(View view, String title, int type, int gravity, int height) {
        var place = new WindowManager.LayoutParams(MATCH_PARENT, height, type, FLAG_NOT_FOCUSABLE, PixelFormat.OPAQUE);
        place.gravity = gravity;
        place.setTitle(title);
        place.setFitInsetsTypes(0);
        view.getContext().getSystemService(WindowManager.class).addView(view, place);
    }
}
