package androidctl.helper;

import android.os.Looper;
import android.system.ErrnoException;
import android.system.Os;
import android.system.OsConstants;
import androidctl.helper.system.SystemServices;
import java.io.File;
import java.io.FileDescriptor;
import java.io.FileInputStream;
import java.io.FileOutputStream;

/** Started by app_process. Its one argument is the word that it prints before its first frame. */
public final class Main {
    private static final int SHELL_UID = 2000;
    private static final File SLOT_CLAIM = new File("/data/local/tmp/android-ctl-slot");

    private Main() {}

    public static void main(final String[] arguments) throws ErrnoException {
        Thread.setDefaultUncaughtExceptionHandler(new Thread.UncaughtExceptionHandler() {
            @Override
            public void uncaughtException(Thread thread, Throwable cause) {
                System.err.println(cause);
                System.exit(1);
            }
        });
        // Under root the clipboard service erases what it is asked for, and nothing here needs root.
        if (Os.getuid() == 0) {
            Os.setuid(SHELL_UID);
        }
        // su and rish end a command by killing its process group, which would leave a finger down.
        try {
            Os.setsid();
        } catch (ErrnoException alreadyLeadsOne) {
            // As under adb, which only hangs up.
        }
        // Libraries print to standard output, native ones too.
        final FileDescriptor frames = Os.dup(FileDescriptor.out);
        Os.dup2(FileDescriptor.err, OsConstants.STDOUT_FILENO);

        // UiAutomation's callbacks fail without a main looper, and never arrive if its thread is the one that waits.
        Looper.prepareMainLooper();
        final Server server = new Server(SystemServices.create(), SLOT_CLAIM, arguments[0]);
        new Thread("server") {
            @Override
            public void run() {
                server.serve(new FileInputStream(FileDescriptor.in), new FileOutputStream(frames));
                // The framework's threads would keep the process alive.
                System.exit(0);
            }
        }.start();
        Looper.loop();
    }
}
