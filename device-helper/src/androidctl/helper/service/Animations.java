package androidctl.helper.service;

/** The window manager's animations, during which accessibility reports a window where it was some time ago. */
public interface Animations {
    /** Waits until no activity is starting and no window is moving, or the time is up. False if Android cannot say. */
    boolean awaitEnd(long limitMs) throws InterruptedException;
}
