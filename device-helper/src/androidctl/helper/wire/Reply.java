package androidctl.helper.wire;

/** The fields of a reply. The host defines the same in helper/wire.rs. */
public final class Reply {
    public static final int FAILURE = 1;
    public static final int BEGUN = 2;
    public static final int SCENE = 3;
    public static final int UNREADABLE = 4;
    public static final int UNSETTLED = 5;
    public static final int DIGEST = 6;
    public static final int WINDOW_DUMPS = 7;
    public static final int CRASH_LOG = 8;
    public static final int PICTURE = 9;
    public static final int TEXTS = 10;
    public static final int RESTLESS = 11;
    public static final int IMPRESSION = 12;
    public static final int EPOCH_MS = 13;
    public static final int PROMPT = 14;

    private Reply() {}
}
