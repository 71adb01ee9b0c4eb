package androidctl.helper;

import androidctl.helper.screen.Slot;
import androidctl.helper.service.Services;
import androidctl.helper.wire.Link;
import androidctl.helper.wire.Step;
import java.io.File;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.util.List;

/** Answers one host's requests in order, for as long as that host is there. */
public final class Server {
    /** How long a request gets to lift its fingers, once the host has gone. */
    private static final long LAST_WORDS_MS = 1000;

    private final Services services;
    private final Slot slot;
    private final String mark;

    public Server(Services services, File slotClaim, String mark) {
        this.services = services;
        this.slot = new Slot(services.accessibility, slotClaim, mark);
        this.mark = mark;
    }

    public void serve(InputStream in, OutputStream out) {
        final Link link = new Link(in, out);
        Thread worker = new Thread("worker") {
            @Override
            public void run() {
                work(link);
            }
        };
        worker.start();
        link.receiveUntilClosed();
        worker.interrupt();
        try {
            worker.join(LAST_WORDS_MS);
        } catch (InterruptedException alsoEnding) {
            Thread.currentThread().interrupt();
        }
    }

    void work(Link link) {
        Verbs verbs = new Verbs(services, slot, link);
        try {
            link.announce(mark);
            while (true) {
                List<Step> request = link.next(slot.isHeld() ? Slot.GLANCE_MS : Long.MAX_VALUE);
                if (request != null && !request.isEmpty()) {
                    link.send(verbs.answer(request));
                }
                // After a request too: a stream of pictures leaves no pause, and may never touch the slot.
                if (slot.isHeld()) {
                    slot.releaseIfDue();
                }
            }
        } catch (InterruptedException | IOException hostHasGone) {
            // There is nobody left to tell.
        } finally {
            slot.release();
        }
    }
}
