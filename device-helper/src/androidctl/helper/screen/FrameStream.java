package androidctl.helper.screen;

import androidctl.helper.wire.Link;
import androidctl.helper.wire.Message;
import androidctl.helper.wire.Refusal;
import androidctl.helper.wire.Schema.ReplyField;
import java.io.IOException;
import java.util.Arrays;

/** Sends pictures while a request is under way, so that a live view does not stand still meanwhile. */
public final class FrameStream extends Thread {
    private final Pictures pictures;
    private final Link link;
    private final int display;
    private final int longestSide;
    private final int pauseMs;

    private boolean hasEnded;

    public FrameStream(Pictures pictures, Link link, int display, int longestSide, int pauseMs) {
        super("frames");
        this.pictures = pictures;
        this.link = link;
        this.display = display;
        this.longestSide = longestSide;
        this.pauseMs = pauseMs;
        setDaemon(true);
    }

    @Override
    public void run() {
        try {
            byte[] last = null;
            while (pause()) {
                byte[] frame = pictures.takeWithoutConnecting(display, longestSide, "jpeg");
                if (frame != null && !Arrays.equals(frame, last)) {
                    send(frame);
                    last = frame;
                }
            }
        } catch (InterruptedException | IOException | Refusal | OutOfMemoryError noFrames) {
            // The request goes on, and the next picture that is asked for says what is wrong.
        }
    }

    private synchronized boolean pause() throws InterruptedException {
        if (!hasEnded) {
            wait(Math.max(1, pauseMs));
        }
        return !hasEnded;
    }

    private synchronized void send(byte[] frame) throws IOException {
        if (!hasEnded) {
            link.send(new Message().bytes(ReplyField.FRAME, frame));
        }
    }

    /** Nothing is sent after this. It does not wait for a picture that is being taken. */
    public synchronized void end() {
        hasEnded = true;
        notifyAll();
    }
}
