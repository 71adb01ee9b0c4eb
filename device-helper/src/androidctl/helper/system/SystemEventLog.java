package androidctl.helper.system;

import androidctl.helper.service.EventLog;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;

final class SystemEventLog implements EventLog {
    @Override
    public List<Entry> read(String... tags) {
        int[] codes = new int[tags.length];
        for (int at = 0; at < tags.length; at++) {
            codes[at] = android.util.EventLog.getTagCode(tags[at]);
        }
        List<android.util.EventLog.Event> events = new ArrayList<>();
        try {
            android.util.EventLog.readEvents(codes, events);
        } catch (IOException loggingIsOff) {
            // Some vendors switch the log off, and `logcat` then prints nothing either.
        }
        List<Entry> entries = new ArrayList<>();
        for (android.util.EventLog.Event event : events) {
            Object data = event.getData();
            if (data instanceof Object[]) {
                String tag = android.util.EventLog.getTagName(event.getTag());
                entries.add(new Entry(event.getTimeNanos() / 1_000_000, tag, (Object[]) data));
            }
        }
        return entries;
    }
}
