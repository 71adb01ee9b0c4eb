package androidctl.desktop.system;

import android.app.UiAutomation;
import android.app.UiAutomationConnection;
import android.os.Looper;

/** A client of the UiAutomation slot other than the helper. */
public record Automation(UiAutomation client) implements AutoCloseable {
    /** It throws `IllegalStateException` if the slot is taken. */
    public static Automation connect(int flags) {
        UiAutomation client = new UiAutomation(Looper.getMainLooper(), new UiAutomationConnection());
        client.connect(flags);
        return new Automation(client);
    }

    @Override
    public void close() {
        client.disconnect();
    }
}
