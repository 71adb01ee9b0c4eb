package androidctl.desktop.commands;

import android.app.Instrumentation;
import android.app.UiAutomation;
import android.content.Context;
import androidctl.desktop.system.Automation;
import androidctl.desktop.system.Device;
import androidx.test.uiautomator.UiDevice;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import org.robolectric.RuntimeEnvironment;
import org.robolectric.util.ReflectionHelpers;

/** The screen as androidx UiAutomator dumps it, which is a second opinion that we did not write. */
final class AndroidxDump {
    private AndroidxDump() {}

    static String take() throws IOException {
        try (Automation automation = Automation.connect(0)) {
            // It keeps the first instrumentation that it is given, and each dump has a connection of its own.
            ReflectionHelpers.setStaticField(UiDevice.class, "sInstance", null);
            UiDevice device = UiDevice.getInstance(new Instrumentation() {
                @Override
                public UiAutomation getUiAutomation(int flags) {
                    return automation.client();
                }

                @Override
                public Context getContext() {
                    return RuntimeEnvironment.getApplication();
                }
            });
            // The first use has Android start to track windows, and the list is empty for a moment.
            device.getCurrentPackageName();
            Device.await(2000, () -> !automation.client().getWindows().isEmpty());
            ByteArrayOutputStream xml = new ByteArrayOutputStream();
            device.dumpWindowHierarchy(xml);
            return xml.toString(StandardCharsets.UTF_8);
        }
    }
}
