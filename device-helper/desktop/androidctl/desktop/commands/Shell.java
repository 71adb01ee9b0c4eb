package androidctl.desktop.commands;

import android.content.ComponentName;
import android.content.Intent;
import android.graphics.Bitmap;
import android.os.Binder;
import android.os.ShellCommand;
import android.os.SystemClock;
import androidctl.desktop.system.Device;
import androidctl.desktop.system.Packages;
import androidctl.helper.service.EventLog;
import java.io.ByteArrayOutputStream;
import java.io.File;
import java.io.IOException;
import java.math.BigDecimal;
import java.net.URISyntaxException;
import java.time.Instant;
import java.time.ZoneOffset;
import java.time.format.DateTimeFormatter;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** The shell's commands that concern the screen or the apps on it. The virtual phone answers all others. */
final class Shell {
    private static final DateTimeFormatter LOG_TIME =
            DateTimeFormatter.ofPattern("MM-dd HH:mm:ss.SSS").withZone(ZoneOffset.UTC);
    private static final long START_MS = 10_000;

    private final Device device;
    private final File root;

    Shell(Device device, File root) {
        this.device = device;
        this.root = root;
    }

    /** Null if the virtual phone is to answer, which it also does for a command that both must know of. */
    Output run(List<String> words) throws IOException, InterruptedException, URISyntaxException {
        String line = String.join(" ", words);
        String last = words.getLast();
        if (line.startsWith("am start ")) {
            return start(words.subList(2, words.size()));
        } else if (line.startsWith("am force-stop ") || line.startsWith("pm clear ")) {
            return Device.onMain(() -> {
                device.activities.kill(last);
                if (line.startsWith("pm clear ") && last.equals(Packages.API_DEMOS)) {
                    device.packages.clearData();
                }
                return null;
            });
        } else if (line.matches("wm (set-)?user-rotation .*")) {
            device.displays.userRotation = last.equals("free") ? 0 : Integer.parseInt(last);
            return null;
        } else if (line.matches("cmd package resolve-activity .*category.LAUNCHER " + Packages.API_DEMOS)) {
            return Output.of(device.packages.launchIntent(last).getComponent().flattenToShortString() + "\n");
        } else if (line.startsWith("dumpsys window ")) {
            return Output.of(new WindowDump(device).dump(last));
        } else if (line.equals("dumpsys activity activities")) {
            return Output.of("  ResumedActivity: " + new WindowDump(device).focusedApp() + "\n");
        } else if (line.equals("dumpsys accessibility")) {
            String client = device.accessibility.isSlotHeld() ? "Ui Automation[eventTypes=TYPES_ALL_MASK]\n" : "";
            return Output.of("ACCESSIBILITY MANAGER (dumpsys accessibility)\n\n" + client);
        } else if (line.matches("logcat -b events -d .* am_crash am_anr")) {
            return crashes(words.contains("-T") ? words.get(words.indexOf("-T") + 1) : "0");
        }
        return switch (words.get(0)) {
            case "input" -> new InputCommand(HelperServices.of(device).injector).run(words);
            case "uiautomator" -> UiAutomatorDump.write(new File(root, last), device.displays.rotation());
            case "screencap" -> screencap();
            case "ps" -> process();
            default -> null;
        };
    }

    private Output start(List<String> arguments) throws URISyntaxException {
        int[] display = {0};
        ShellCommand parser = new ShellCommand() {
            @Override
            public int onCommand(String command) {
                return 0;
            }

            @Override
            public void onHelp() {}
        };
        parser.init(new Binder(), null, null, null, arguments.toArray(String[]::new), 0);
        Intent intent = Intent.parseCommandArgs(parser, (option, rest) -> {
            display[0] = option.equals("--display") ? Integer.parseInt(rest.getNextArgRequired()) : display[0];
            return List.of("-W", "--display").contains(option);
        });
        long start = SystemClock.uptimeMillis();
        if (!Device.onMain(() -> device.activities.start(intent, display[0]))) {
            ComponentName named = intent.getComponent();
            return Output.of(
                    named == null
                            ? "Error: Activity not started, unable to resolve " + intent + "\n"
                            : "Error type 3\nError: Activity class " + named.toShortString() + " does not exist.\n");
        }
        // Android answers once the activity has drawn, while its window is still sliding in.
        Device.await(START_MS, () -> device.windows.composition().focus() != null);
        long ms = SystemClock.uptimeMillis() - start;
        String activity = device.activities.topComponent().flattenToShortString();
        // The virtual phone keeps the processes of the apps that it knows.
        return activity.startsWith("com.")
                ? null
                : Output.of("Starting: %s\nStatus: ok\nActivity: %s\nTotalTime: %d\nWaitTime: %d\nComplete\n"
                        .formatted(intent, activity, ms, ms));
    }

    private Output crashes(String sinceSeconds) {
        StringBuilder log = new StringBuilder();
        for (EventLog.Entry entry : device.activities.crashes) {
            if (entry.epochMs >= new BigDecimal(sinceSeconds).movePointRight(3).longValue()) {
                String fields = Stream.of(entry.fields).map(String::valueOf).collect(Collectors.joining(","));
                log.append("%s   600   900 I %s: [%s]\n"
                        .formatted(LOG_TIME.format(Instant.ofEpochMilli(entry.epochMs)), entry.tag, fields));
            }
        }
        return Output.of(log.toString());
    }

    /** Always a PNG, which android-ctl takes in place of a raw frame too. */
    private Output screencap() {
        ByteArrayOutputStream png = new ByteArrayOutputStream();
        device.windows.composition().draw(0, 1).compress(Bitmap.CompressFormat.PNG, 100, png);
        return new Output(0, png.toByteArray());
    }

    /** The row to add to the virtual phone's. */
    private Output process() {
        Integer pid = device.activities.processes.get(Packages.API_DEMOS);
        return Output.of(
                pid == null ? "" : "u0_a900 %d 600 14000000 90000 0 0 S %s\n".formatted(pid, Packages.API_DEMOS));
    }
}
