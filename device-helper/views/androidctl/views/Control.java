package androidctl.views;

import androidctl.helper.Server;
import androidctl.views.apps.Apps;
import androidctl.views.system.Device;
import androidctl.views.system.FakeServices;
import androidctl.views.system.WindowReport;
import java.io.File;
import java.io.IOException;
import java.io.InputStream;
import java.net.ServerSocket;
import java.net.Socket;
import java.nio.charset.StandardCharsets;
import java.util.List;
import java.util.concurrent.atomic.AtomicInteger;

/** Each connection says one line of words between tabs: a command of the rig's device, or a request of a test. */
final class Control {
    private final Device device;
    private final AtomicInteger helpers = new AtomicInteger();
    private volatile File deviceRoot;

    Control(Device device) {
        this.device = device;
    }

    boolean hasHelpers() {
        return helpers.get() > 0;
    }

    void accept(ServerSocket server) {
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
            StringBuilder line = new StringBuilder();
            for (int each = in.read(); each >= 0 && each != '\n'; each = in.read()) {
                line.append((char) each);
            }
            List<String> words = List.of(line.toString().split("\t"));
            if (!words.get(0).equals("app_process")) {
                socket.getOutputStream()
                        .write(Device.onMain(() -> answer(words)).getBytes(StandardCharsets.UTF_8));
                return;
            }
            helpers.incrementAndGet();
            File claim = new File(deviceRoot, "data/local/tmp/android-ctl-slot");
            new Server(FakeServices.of(device), claim, words.get(3)).serve(in, socket.getOutputStream());
            helpers.decrementAndGet();
        } catch (IOException gone) {
            // Its process was killed.
        }
    }

    private String answer(List<String> words) {
        switch (words.get(0)) {
            case "reset" -> {
                deviceRoot = new File(words.get(1));
                device.reset();
                Apps.reset(device);
            }
            case "am" -> Apps.start(device, words);
            case "inject" -> device.faults.add(words.get(1));
            case "heal" -> device.faults.clear();
            case "dumpsys" -> {
                return words.get(1).equals("window") ? new WindowReport(device).dump(words.get(2)) : device.slot.dump();
            }
            case "inputs" -> {
                return device.takeJournal();
            }
            case "field" -> {
                return Apps.textOf(device, words.get(1));
            }
            case "state" -> {
                return "helpers " + helpers + ", slot " + (device.slot.isHeld() ? "held" : "free") + ", fingers "
                        + device.touches.fingers + ", services "
                        + (device.slot.hasSuppressed ? "suspended" : "running");
            }
            default -> throw new IllegalArgumentException(words.toString());
        }
        return "";
    }
}
