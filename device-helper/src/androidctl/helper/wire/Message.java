package androidctl.helper.wire;

import java.io.ByteArrayOutputStream;
import java.nio.charset.StandardCharsets;

/** Writes a Protocol Buffers message. Google's runtime is many times the size of this whole program. */
public final class Message {
    private static final int VARINT = 0;
    private static final int LENGTH_DELIMITED = 2;

    private final ByteArrayOutputStream out = new ByteArrayOutputStream();

    public Message number(int field, long value) {
        if (value != 0) {
            varint(field << 3 | VARINT);
            varint(value);
        }
        return this;
    }

    public Message flag(int field, boolean value) {
        return number(field, value ? 1 : 0);
    }

    /** Leaves out a text that is null or empty. */
    public Message text(int field, CharSequence value) {
        return value == null || value.length() == 0 ? this : element(field, value.toString());
    }

    /** Writes a text even if it is empty, as a repeated or optional field needs. */
    public Message element(int field, String value) {
        return bytes(field, value.getBytes(StandardCharsets.UTF_8));
    }

    public Message message(int field, Message value) {
        return bytes(field, value.toBytes());
    }

    public Message bytes(int field, byte[] value) {
        varint(field << 3 | LENGTH_DELIMITED);
        varint(value.length);
        out.write(value, 0, value.length);
        return this;
    }

    public byte[] toBytes() {
        return out.toByteArray();
    }

    private void varint(long value) {
        long rest = value;
        for (; rest >>> 7 != 0; rest >>>= 7) {
            out.write((int) rest | 0x80);
        }
        out.write((int) rest);
    }
}
