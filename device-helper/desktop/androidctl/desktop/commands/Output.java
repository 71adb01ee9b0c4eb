package androidctl.desktop.commands;

import java.nio.charset.StandardCharsets;

/** What a command printed, and its exit code. */
record Output(int code, byte[] bytes) {
    static Output of(String text) {
        return of(0, text);
    }

    static Output of(int code, String text) {
        return new Output(code, text.getBytes(StandardCharsets.UTF_8));
    }
}
