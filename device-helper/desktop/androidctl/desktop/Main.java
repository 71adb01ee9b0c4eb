package androidctl.desktop;

import org.junit.runner.JUnitCore;
import org.junit.runner.Result;

/** Runs the desktop Android at the API level in its argument. It prints its port, and ends with its input. */
public final class Main {
    private Main() {}

    public static void main(String[] arguments) {
        System.setProperty("robolectric.enabledSdks", arguments[0]);
        // Robolectric starts only as the runner of a test.
        Result result = new JUnitCore().run(Host.class);
        result.getFailures().forEach(failure -> System.err.println(failure.getTrace()));
        Runtime.getRuntime().exit(result.wasSuccessful() ? 0 : 1);
    }
}
