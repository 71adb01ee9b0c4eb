package androidctl.helper.screen;

import android.app.UiAutomation;
import android.os.SystemClock;
import androidctl.helper.service.Accessibility;
import androidctl.helper.wire.Refusal;
import androidctl.helper.wire.Schema.RefusalKind;
import java.io.File;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.util.Arrays;

/**
 * Shares the device's one UiAutomation slot.
 *
 * <p>A helper writes its mark into the claim file before it connects, and lets go as soon as the file no longer holds
 * that. So anything with a shell can ask for the slot, and a helper that is killed leaves nothing to clean up.
 */
public final class Slot {
    /** How often a holder looks at the claim. */
    public static final long GLANCE_MS = 50;

    private static final long IDLE_MS = 10_000;
    /** Another helper first finishes its request, which can include waiting for an activity to start. */
    private static final long HANDOVER_MS = 5000;
    /** The claim may have been removed a moment ago, by a shell. */
    private static final long FOREIGN_MS = 300;

    final Events events = new Events();

    private final Accessibility accessibility;
    private final File claim;
    private final byte[] mark;

    private volatile Accessibility.Connection connection;
    private boolean isClaimed;
    private boolean hasJustYielded;
    private long usedAt;

    public Slot(Accessibility accessibility, File claim, String mark) {
        this.accessibility = accessibility;
        this.claim = claim;
        this.mark = mark.getBytes(StandardCharsets.UTF_8);
    }

    public Accessibility.Connection take() throws Refusal, InterruptedException {
        if (isWanted()) {
            release();
        }
        if (connection == null) {
            connect();
        }
        return held();
    }

    /** For a use that has another way. Null while whoever asked for the slot may still need it. */
    Accessibility.Connection takeUnlessYielded() throws Refusal, InterruptedException {
        releaseIfDue();
        return connection == null && hasJustYielded && SystemClock.uptimeMillis() - usedAt < IDLE_MS ? null : take();
    }

    /** For the rest of a request that has taken it: asking for it back would start a tug of war. */
    Accessibility.Connection held() {
        usedAt = SystemClock.uptimeMillis();
        return connection;
    }

    /** For another thread, which must neither take the slot nor keep it. Null unless it is held. */
    Accessibility.Connection peek() {
        return connection;
    }

    private void connect() throws Refusal, InterruptedException {
        boolean isOurs = claim.exists();
        if (isOurs && hasJustYielded) {
            // Or the helper that asked might never get its turn.
            Thread.sleep(2 * GLANCE_MS);
        }
        hasJustYielded = false;
        long giveUp = SystemClock.uptimeMillis() + (isOurs ? HANDOVER_MS : FOREIGN_MS);
        while (true) {
            // At each try, since a third helper may have written its own meanwhile.
            writeClaim();
            // Without this flag Android switches off TalkBack, and every other accessibility service.
            connection = accessibility.connect(UiAutomation.FLAG_DONT_SUPPRESS_ACCESSIBILITY_SERVICES, events);
            if (connection != null) {
                events.onConnected();
                return;
            }
            if (SystemClock.uptimeMillis() >= giveUp) {
                release();
                throw new Refusal(RefusalKind.BUSY, "another UiAutomation client holds the device");
            }
            Thread.sleep(GLANCE_MS);
        }
    }

    private void writeClaim() {
        try {
            Files.write(claim.toPath(), mark);
            isClaimed = true;
        } catch (IOException fullDisk) {
            // Others then have to wait until this helper is idle.
        }
    }

    public boolean isHeld() {
        return connection != null;
    }

    boolean isWanted() {
        try {
            return isClaimed && !Arrays.equals(Files.readAllBytes(claim.toPath()), mark);
        } catch (IOException removed) {
            return true;
        }
    }

    public void releaseIfDue() {
        if (isWanted() || SystemClock.uptimeMillis() - usedAt >= IDLE_MS) {
            release();
        }
    }

    public void release() {
        Accessibility.Connection ending = connection;
        connection = null;
        if (ending != null) {
            ending.disconnect();
        }
        // Afterwards, so that with no claim the slot is either free or foreign.
        hasJustYielded |= isWanted();
        if (isClaimed && !isWanted()) {
            claim.delete();
        }
        isClaimed = false;
    }
}
