package androidctl.views;

import org.junit.runner.JUnitCore;
import org.junit.runner.Result;

/** Runs a device of real views at the API level in its argument. It prints its port, and ends with its input. */
public final class Main {
    private Main() {}

    public static void main(String[] arguments) {
        System.setProperty("robolectric.enabledSdks", arguments[0]);
        System.setProperty("robolectric.useRealAni", "true");
        // Robolectric starts only as the runner of a test.
        Result result = new JUnitCore().run(Host.class);
        result.getFailures().forEach(failure -> System.err.println(failure.getTrace()));
        System.exit(result.wasSuccessful() ? 0 : 1);
    }
}
