package androidctl.desktop.system;

import static android.view.WindowManager.LayoutParams.TYPE_SCREENSHOT;

import android.app.SystemServiceRegistry;
import android.content.ClipData;
import android.content.ClipDescription;
import android.content.Context;
import android.content.IClipboard;
import android.os.Build;
import android.os.PersistableBundle;
import android.view.Gravity;
import android.view.WindowManager;
import android.widget.TextView;
import androidctl.desktop.plumbing.Call;
import androidctl.desktop.plumbing.Fakes;
import java.util.Map;
import java.util.WeakHashMap;
import org.robolectric.util.ReflectionHelpers;

/** The clipboard service, and the preview of each new clip that System UI shows from Android 13. */
public final class Clipboard {
    private static final long PREVIEW_MS = 6000;
    private static final String SUPPRESS = "com.android.systemui.SUPPRESS_CLIPBOARD_OVERLAY";

    private final Device device;
    private volatile ClipData clip;
    private TextView preview;

    Clipboard(Device device) {
        this.device = device;
        var fetchers = ReflectionHelpers.<Map<String, Object>>getStaticField(
                SystemServiceRegistry.class, "SYSTEM_SERVICE_FETCHERS");
        Class<?> fetcher = ReflectionHelpers.loadClass(
                Context.class.getClassLoader(), "android.app.SystemServiceRegistry$ServiceFetcher");
        fetchers.put(VendorService.NAME, Fakes.of(fetcher, new VendorService.Fetcher()));
        Fakes.addService(Context.CLIPBOARD_SERVICE, IClipboard.class, this);
    }

    /** Samsung's second clipboard. Like any service it is built on the inner context, and not on a wrapper of that. */
    public static final class VendorService {
        static final String NAME = "semclipboard";

        private final Context mContext;

        private VendorService(Context context) {
            mContext = context;
        }

        public static void follow(Context caller) {
            checkCaller(((VendorService) caller.getSystemService(NAME)).mContext.getOpPackageName());
        }

        private static final class Fetcher {
            private final Map<Context, VendorService> built = new WeakHashMap<>();

            synchronized VendorService getService(Call call) {
                return built.computeIfAbsent(call.first(Context.class), VendorService::new);
            }
        }
    }

    void clear() {
        clip = null;
        hidePreview();
    }

    /** The service matches the package to the caller's uid, and a system context says that it is `android`. */
    private static void checkCaller(String app) {
        if (app.equals("android")) {
            throw new SecurityException("Package android does not belong to 2000");
        }
    }

    void setPrimaryClip(Call call) {
        String app = call.first(String.class);
        checkCaller(app);
        clip = call.first(ClipData.class);
        PersistableBundle marks = clip.getDescription().getExtras();
        boolean isQuiet = marks != null && marks.getBoolean(SUPPRESS) && app.equals("com.android.shell");
        boolean isSensitive = marks != null && marks.getBoolean(ClipDescription.EXTRA_IS_SENSITIVE);
        CharSequence shown =
                isSensitive ? "\u2022\u2022\u2022" : clip.getItemAt(0).getText();
        if (Build.VERSION.SDK_INT >= 33 && !isQuiet) {
            Device.after(0, () -> showPreview(shown));
        }
    }

    ClipData getPrimaryClip(Call call) {
        checkCaller(call.first(String.class));
        return clip;
    }

    ClipDescription getPrimaryClipDescription(Call call) {
        return clip == null ? null : clip.getDescription();
    }

    boolean hasPrimaryClip(Call call) {
        return clip != null;
    }

    private void showPreview(CharSequence text) {
        hidePreview();
        TextView view = new TextView(device.packages.context(Packages.SYSTEM_UI));
        view.setText(text);
        SystemBars.addAtEdge(view, "ClipboardOverlay", TYPE_SCREENSHOT, Gravity.BOTTOM, 500);
        preview = view;
        Device.after(PREVIEW_MS, () -> {
            if (preview == view) {
                hidePreview();
            }
        });
    }

    private void hidePreview() {
        if (preview != null) {
            preview.getContext().getSystemService(WindowManager.class).removeViewImmediate(preview);
            preview = null;
        }
    }
}
