package androidctl.helper;

import android.os.Build;
import android.os.SystemClock;
import androidctl.helper.screen.Transitions;
import androidctl.helper.service.EventLog;
import androidctl.helper.service.Services;
import androidctl.helper.wire.Message;
import androidctl.helper.wire.Refusal;
import androidctl.helper.wire.Schema.RefusalKind;
import androidctl.helper.wire.Schema.ReplyField;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;

/** What `dumpsys window` and `logcat` would print, so that the host judges both of its routes by the same facts. */
final class SystemState implements Transitions.Focus {
    private static final String[] WINDOW_SECTIONS = {"windows", "displays", "policy"};
    /** The focus moved from one section to the other in API 29. */
    private static final String FOCUS_SECTION = Build.VERSION.SDK_INT >= 29 ? "displays" : "windows";

    private static final String FOCUS = "mCurrentFocus=Window{";
    private static final String DISPLAY = "Display: mDisplayId=";
    /** The next field of a crash is the exception's message, in which an app may repeat what was typed. */
    private static final int CRASH_FIELDS = 5;

    /** A window that takes no touches, such as a toast, can go with no event and no change in any tree. */
    private static final long FRESH_MS = 250;

    private final Services services;
    /** The sections that were last sent. */
    private final Map<String, String> dumps = new HashMap<>();

    private long dumpedAt;
    private List<String> keywords = Collections.emptyList();
    /** As it was when the screen was found to have settled, and so as it is to be sent. */
    private String focusSection;

    SystemState(Services services) {
        this.services = services;
    }

    /** From now on, only the lines that hold one of these words are sent. */
    void check(List<String> wanted) throws Refusal {
        keywords = wanted;
        if (section(WINDOW_SECTIONS[0]).isEmpty()) {
            throw new Refusal(RefusalKind.BROKEN, "the window manager listed no windows");
        }
    }

    /** If the screen and the focus are as they were a moment ago, so is the rest, and it is not dumped again. */
    void addWindows(boolean isSameScreen, Message reply) {
        long now = SystemClock.uptimeMillis();
        boolean isSameFocus = focusSection != null && focusSection.equals(dumps.get(FOCUS_SECTION));
        if (!isSameScreen || !isSameFocus || now - dumpedAt > FRESH_MS) {
            dumps.clear();
            dumpedAt = now;
            for (String name : WINDOW_SECTIONS) {
                dumps.put(name, focusSection != null && name.equals(FOCUS_SECTION) ? focusSection : section(name));
            }
        }
        for (String name : WINDOW_SECTIONS) {
            reply.element(ReplyField.WINDOW_DUMPS, dumps.get(name));
        }
    }

    void forgetWindows() {
        forgetFocus();
        dumps.clear();
    }

    void forgetFocus() {
        focusSection = null;
    }

    /** Each display has such a line, and at most one of them names a window. */
    @Override
    public String current() {
        focusSection = section(FOCUS_SECTION);
        int start = focusSection.indexOf(FOCUS);
        return start < 0 ? null : focusSection.substring(start, focusSection.indexOf('\n', start));
    }

    @Override
    public boolean isAway() {
        int start = focusSection.indexOf(FOCUS);
        if (start < 0) {
            return section("policy").contains("screenState=SCREEN_STATE_OFF");
        }
        int display = focusSection.lastIndexOf(DISPLAY, start);
        return display >= 0 && focusSection.charAt(display + DISPLAY.length()) != '0';
    }

    private String section(String name) {
        StringBuilder kept = new StringBuilder();
        for (String line : services.windowManager.dump(name).split("\n")) {
            for (String keyword : keywords) {
                if (line.contains(keyword)) {
                    kept.append(line).append('\n');
                    break;
                }
            }
        }
        return kept.toString();
    }

    void addCrashes(long sinceEpochMs, Message reply) {
        StringBuilder log = new StringBuilder();
        for (EventLog.Entry entry : services.eventLog.read("am_crash", "am_anr")) {
            if (entry.epochMs < sinceEpochMs) {
                continue;
            }
            long ms = entry.epochMs % 60_000;
            log.append(String.format(Locale.ROOT, "%02d.%03d %s: [", ms / 1000, ms % 1000, entry.tag));
            for (int at = 0; at < Math.min(CRASH_FIELDS, entry.fields.length); at++) {
                log.append(entry.fields[at]).append(',');
            }
            log.append("]\n");
        }
        reply.element(ReplyField.CRASH_LOG, log.toString());
    }
}
