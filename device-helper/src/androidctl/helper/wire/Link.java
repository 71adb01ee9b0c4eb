package androidctl.helper.wire;

import androidctl.helper.wire.Schema.ReplyField;
import java.io.BufferedInputStream;
import java.io.DataInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.nio.ByteBuffer;
import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.TimeUnit;

/** The two streams to the host. */
public final class Link {
    /** Only carries TCP's acknowledgement of part of a reply. */
    private static final int FILLER = 0;

    private static final int LARGEST_COUNT = 1 << 20;

    private final DataInputStream in;
    private final OutputStream out;
    private final BlockingQueue<List<Step>> requests = new LinkedBlockingQueue<>();

    public Link(InputStream in, OutputStream out) {
        this.in = new DataInputStream(new BufferedInputStream(in));
        this.out = out;
    }

    public void receiveUntilClosed() {
        try {
            while (true) {
                if (in.readUnsignedByte() != FILLER) {
                    requests.add(readRequest());
                }
            }
        } catch (IOException closed) {
            // The end of the input is how a host says goodbye.
        }
    }

    private List<Step> readRequest() throws IOException {
        List<Step> steps = new ArrayList<>();
        for (int left = readCount(); left > 0; left--) {
            int words = readCount();
            String verb = readWord();
            List<String> arguments = new ArrayList<>();
            while (arguments.size() < words - 1) {
                arguments.add(readWord());
            }
            steps.add(new Step(verb, arguments));
        }
        return steps;
    }

    private String readWord() throws IOException {
        byte[] word = new byte[readCount()];
        in.readFully(word);
        return new String(word, StandardCharsets.UTF_8);
    }

    private int readCount() throws IOException {
        int count = in.readInt();
        if (count < 0 || count > LARGEST_COUNT) {
            throw new IOException("not a request");
        }
        return count;
    }

    /** Null if none comes in time. An empty request gets no reply, and serves to end a watch. */
    public List<Step> next(long patienceMs) throws InterruptedException {
        return requests.poll(patienceMs, TimeUnit.MILLISECONDS);
    }

    public boolean hasRequest() {
        return !requests.isEmpty();
    }

    public void announce(String mark) throws IOException {
        out.write(mark.getBytes(StandardCharsets.UTF_8));
    }

    /** Says that a change is about to be made, or that a long one is getting on. */
    public void sendBegun() throws IOException {
        send(new Message().flag(ReplyField.BEGUN, true));
    }

    public synchronized void send(Message reply) throws IOException {
        byte[] body = reply.toBytes();
        // In one piece, since a second would wait for the first to be acknowledged.
        out.write(ByteBuffer.allocate(4 + body.length)
                .putInt(body.length)
                .put(body)
                .array());
    }
}
