package androidctl.helper.system;

import android.os.ParcelFileDescriptor;
import android.os.RemoteException;
import android.os.ServiceManager;
import androidctl.helper.service.WindowDump;
import java.io.IOException;
import java.io.InputStream;
import java.nio.charset.StandardCharsets;
import libcore.io.Streams;

/** Asks as `dumpsys` does, without a process for it. */
final class SystemWindowDump implements WindowDump {
    @Override
    public String dump(String section) {
        try {
            ParcelFileDescriptor[] pipe = ParcelFileDescriptor.createPipe();
            try (InputStream in = new ParcelFileDescriptor.AutoCloseInputStream(pipe[0])) {
                // A call that waited would never end, once the text had filled the pipe.
                try (ParcelFileDescriptor out = pipe[1]) {
                    ServiceManager.getService("window").dumpAsync(out.getFileDescriptor(), new String[] {section});
                }
                return new String(Streams.readFullyNoClose(in), StandardCharsets.UTF_8);
            }
        } catch (IOException | RemoteException cause) {
            throw new IllegalStateException(cause);
        }
    }
}
