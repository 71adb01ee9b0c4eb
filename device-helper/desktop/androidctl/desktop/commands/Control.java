package androidctl.desktop.commands;

import androidctl.desktop.apps.Apps;
import androidctl.desktop.system.Device;
import androidctl.helper.Server;
import com.google.common.base.Throwables;
import java.io.ByteArrayOutputStream;
import java.io.File;
import java.io.IOException;
import java.io.InputStream;
import java.net.ServerSocket;
import java.net.Socket;
import java.nio.charset.StandardCharsets;
import java.util.List;
import java.util.concurrent.atomic.AtomicInteger;

/**
 * The socket through which the rig and the tests reach the device.
 *
 * <p>A connection sends one line of words between tabs. For `app_process` it then belongs to a helper. Otherwise the
 * answer is a line with an exit code, and then the output. No answer means that the command is the virtual phone's.
 */
public final class Control {
    private final Device device;
    private final AtomicInteger helpers = new AtomicInteger();
    private volatile File deviceRoot;
    private volatile Androidx peer;

    public Control(Device device) {
        this.device = device;
    }

    public void accept(ServerSocket server) {
        try {
            while (true) {
                Socket socket = server.accept();
                new Thread(() -> serve(socket)).start();
            }
        } catch (IOException closed) {
            // The host has ended.
        }
    }

    private void serve(Socket socket) {
        try (socket;
                InputStream in = socket.getInputStream()) {
            socket.setTcpNoDelay(true);
            ByteArrayOutputStream line = new ByteArrayOutputStream();
            for (int each = in.read(); each >= 0 && each != '\n'; each = in.read()) {
                line.write(each);
            }
            List<String> words = List.of(line.toString(StandardCharsets.UTF_8).split("\t", -1));
            if (words.get(0).equals("app_process")) {
                helpers.incrementAndGet();
                File claim = new File(deviceRoot, "data/local/tmp/android-ctl-slot");
                new Server(HelperServices.of(device), claim, words.get(3)).serve(in, socket.getOutputStream());
                helpers.decrementAndGet();
            } else if (answerOrFail(words) instanceof Output output) {
                socket.getOutputStream().write((output.code() + "\n").getBytes(StandardCharsets.UTF_8));
                socket.getOutputStream().write(output.bytes());
            }
        } catch (IOException gone) {
            // Its process was killed.
        }
    }

    private Output answerOrFail(List<String> words) {
        try {
            return words.get(0).equals("test")
                    ? Output.of(answerTest(words))
                    : new Shell(device, deviceRoot).run(words);
        } catch (Exception | StackOverflowError cause) {
            return Output.of(255, Throwables.getStackTraceAsString(cause));
        }
    }

    private String answerTest(List<String> words) throws IOException, InterruptedException {
        switch (words.get(1)) {
            case "reset" -> {
                deviceRoot = new File(words.get(2));
                Device.onMain(() -> {
                    device.reset();
                    return null;
                });
                Device.await(10_000, () -> !device.windows.composition().isAnimating());
            }
            case "inject" -> device.inject(words.get(2));
            case "heal" -> device.heal();
            case "inputs" -> {
                return Device.onMain(device.truth::takeJournal);
            }
            case "truth" -> {
                return Device.onMain(device.truth::report);
            }
            case "pixels" -> {
                return String.valueOf(device.truth.pixels());
            }
            case "field" -> {
                return Device.onMain(() -> Apps.textOf(device, words.get(2)));
            }
            case "open" -> {
                return device.open(words.get(2));
            }
            case "activities" -> {
                return String.join("\n", device.packages.activitiesOfApiDemos());
            }
            case "androidx-dump" -> {
                try (Androidx androidx = new Androidx()) {
                    return androidx.dump();
                }
            }
            case "androidx-connect" -> peer = new Androidx();
            case "androidx-close" -> peer.close();
            case "androidx-step" -> {
                return peer.carryOut(new ErrandStep(words.get(2), words.get(3), words.get(4)), device);
            }
            case "floor" -> {
                return String.valueOf(Floor.of(new ErrandStep(words.get(2), words.get(3), words.get(4)), device, peer));
            }
            case "state" -> {
                return "helpers %s, slot %s, fingers %d, services %s"
                        .formatted(
                                helpers,
                                device.accessibility.isSlotHeld() ? "held" : "free",
                                device.input.fingers(),
                                device.accessibility.suppressesServices() ? "suspended" : "running");
            }
            default -> throw new IllegalArgumentException(words.toString());
        }
        return "";
    }
}
