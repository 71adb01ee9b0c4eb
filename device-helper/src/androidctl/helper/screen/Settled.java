package androidctl.helper.screen;

/** What a read found. The next read starts from it. */
final class Settled {
    Scene scene;
    /** Whether nothing but numbers was changing. */
    boolean isAtRest;
    /** Whether not even they were. */
    boolean isStill;
    /** Whether its words were seen to change with no input. */
    boolean isRestless;
    /** Whether they may do so, as far as anyone has watched. */
    boolean isInDoubt;
    /** Whether its words changed just after input. */
    boolean isPrompt;
    /** From when it counts as still for any purpose, if nothing changes. A brief read ends before that. */
    long provenAt;
    /** Since when its words have been watched before input, and have stayed the same. */
    long watchedSince;
}
