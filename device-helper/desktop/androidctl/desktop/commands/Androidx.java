package androidctl.desktop.commands;

import android.app.Instrumentation;
import android.app.UiAutomation;
import android.content.Context;
import androidctl.desktop.system.Automation;
import androidctl.desktop.system.Device;
import androidx.test.uiautomator.By;
import androidx.test.uiautomator.BySelector;
import androidx.test.uiautomator.Direction;
import androidx.test.uiautomator.UiDevice;
import androidx.test.uiautomator.UiObject2;
import androidx.test.uiautomator.Until;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.util.List;
import java.util.Objects;
import org.robolectric.RuntimeEnvironment;
import org.robolectric.util.ReflectionHelpers;

/** androidx UiAutomator with its default waits: a second opinion that we did not write, and the benchmark's peer. */
final class Androidx implements AutoCloseable {
    /** As much of a list as android-ctl scrolls by. */
    static final float PAGE = 0.6f;

    private static final long PATIENCE_MS = 10_000;

    private final Automation automation = Automation.connect(0);
    private final UiDevice ui;

    Androidx() {
        // They keep the first instrumentation that they are given, and each use has a connection of its own.
        Class<?> gestures = ReflectionHelpers.loadClass(
                UiDevice.class.getClassLoader(), UiDevice.class.getPackageName() + ".GestureController");
        for (Class<?> singleton : List.of(UiDevice.class, gestures)) {
            ReflectionHelpers.setStaticField(singleton, "sInstance", null);
        }
        ui = UiDevice.getInstance(new Instrumentation() {
            @Override
            public UiAutomation getUiAutomation(int flags) {
                return automation.client();
            }

            @Override
            public Context getContext() {
                return RuntimeEnvironment.getApplication();
            }

            @Override
            public Context getTargetContext() {
                return getContext();
            }
        });
        // The first use has Android start to track windows, and the list is empty for a moment.
        ui.getCurrentPackageName();
        Device.await(2000, () -> !automation.client().getWindows().isEmpty());
    }

    String dump() throws IOException {
        ByteArrayOutputStream xml = new ByteArrayOutputStream();
        ui.dumpWindowHierarchy(xml);
        return xml.toString(StandardCharsets.UTF_8);
    }

    /** Does a step as a test would, and checks its effect. */
    String carryOut(ErrandStep step, Device device) throws IOException {
        switch (step.verb()) {
            case "read" -> {
                return dump();
            }
            case "launch" -> step.launch(device);
            case "back" -> ui.pressBack();
            case "tap" -> find(step.target()).click();
            case "scroll" -> find(step.target()).scroll(Direction.DOWN, PAGE);
            case "check" -> {
                UiObject2 box = find(step.target());
                box.click();
                return require(box.wait(Until.checked(true), PATIENCE_MS), step);
            }
            case "fill" -> {
                UiObject2 field = find(step.target());
                field.setText(step.result());
                return require(field.wait(Until.textEquals(step.result()), PATIENCE_MS), step);
            }
            default -> throw new IllegalArgumentException(step.toString());
        }
        return require(ui.wait(Until.hasObject(By.text(step.result())), PATIENCE_MS), step);
    }

    /** The target is a label, or `id=` and a whole resource id. */
    UiObject2 find(String target) {
        BySelector selector = target.startsWith("id=") ? By.res(target.substring(3)) : By.text(target);
        return Objects.requireNonNull(ui.wait(Until.findObject(selector), PATIENCE_MS), target);
    }

    private static String require(boolean hasWorked, ErrandStep step) {
        if (!hasWorked) {
            throw new IllegalStateException(step + " had no effect");
        }
        return "";
    }

    @Override
    public void close() {
        automation.close();
    }
}
