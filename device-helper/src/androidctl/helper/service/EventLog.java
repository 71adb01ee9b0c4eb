package androidctl.helper.service;

import java.util.List;

/** The log's `events` buffer. */
public interface EventLog {
    List<Entry> read(String... tags);

    final class Entry {
        public final long epochMs;
        public final String tag;
        public final Object[] fields;

        public Entry(long epochMs, String tag, Object[] fields) {
            this.epochMs = epochMs;
            this.tag = tag;
            this.fields = fields;
        }
    }
}
