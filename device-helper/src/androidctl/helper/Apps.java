package androidctl.helper;

import android.content.ClipData;
import android.content.ClipDescription;
import android.content.ClipboardManager;
import android.content.pm.PackageManager;
import android.os.PersistableBundle;
import androidctl.helper.service.ShellApp;
import androidctl.helper.wire.Message;
import androidctl.helper.wire.Refusal;
import androidctl.helper.wire.Schema.RefusalKind;
import androidctl.helper.wire.Schema.ReplyField;
import java.util.List;

/** The clipboard and the names of apps. Vendors break both, which must not cost the host its other uses of us. */
final class Apps {
    /** From Android 13 a preview would show the text, and cover a corner of the screen for seconds. */
    private static final String NO_PREVIEW = "com.android.systemui.SUPPRESS_CLIPBOARD_OVERLAY";

    private final ShellApp shell;

    Apps(ShellApp shell) {
        this.shell = shell;
    }

    /** One text for each package, which is empty if that has gone. */
    void addLabels(List<String> packages, Message reply) throws Refusal {
        try {
            PackageManager manager = shell.packageManager();
            for (String name : packages) {
                reply.element(ReplyField.TEXTS, label(manager, name));
            }
        } catch (RuntimeException | LinkageError cause) {
            throw new Refusal(RefusalKind.UNSUPPORTED, "this device does not give the names of apps: " + cause);
        }
    }

    private static String label(PackageManager manager, String name) {
        try {
            return manager.getApplicationLabel(manager.getApplicationInfo(name, 0))
                    .toString();
        } catch (PackageManager.NameNotFoundException gone) {
            return "";
        }
    }

    /** One text, or none if the clipboard is empty or holds something else. */
    void addClipboard(Message reply) throws Refusal {
        try {
            ClipData clip = clipboard().getPrimaryClip();
            CharSequence text = clip == null || clip.getItemCount() == 0
                    ? null
                    : clip.getItemAt(0).getText();
            PersistableBundle marks =
                    text == null ? null : clip.getDescription().getExtras();
            if (marks != null && marks.getBoolean(ClipDescription.EXTRA_IS_SENSITIVE)) {
                throw new Refusal(
                        RefusalKind.UNSUPPORTED, "the clipboard holds a text that its app has marked as sensitive");
            } else if (text != null) {
                reply.element(ReplyField.TEXTS, text.toString());
            }
        } catch (RuntimeException | LinkageError cause) {
            throw new Refusal(RefusalKind.UNSUPPORTED, "this device does not give its clipboard: " + cause);
        }
    }

    void setClipboard(String text) throws Refusal {
        try {
            ClipData clip = ClipData.newPlainText(null, text);
            PersistableBundle marks = new PersistableBundle();
            marks.putBoolean(NO_PREVIEW, true);
            clip.getDescription().setExtras(marks);
            clipboard().setPrimaryClip(clip);
        } catch (RuntimeException | LinkageError cause) {
            throw new Refusal(
                    RefusalKind.UNSUPPORTED,
                    "the clipboard refused the text: " + cause.getClass().getName());
        }
    }

    private ClipboardManager clipboard() throws Refusal {
        ClipboardManager manager = shell.clipboard();
        if (manager == null) {
            throw new Refusal(RefusalKind.UNSUPPORTED, "this device has no clipboard");
        }
        return manager;
    }
}
