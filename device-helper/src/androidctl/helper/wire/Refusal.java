package androidctl.helper.wire;

/** Why a step was not carried out. */
public final class Refusal extends Exception {
    /** Something unforeseen, after which the host ends this process. */
    public static final int BROKEN = 1;
    /** This build of Android lacks something that every use needs. */
    public static final int INCOMPATIBLE = 2;
    /** This one step cannot be done here. */
    public static final int UNSUPPORTED = 3;
    /** Another program has the UiAutomation slot. */
    public static final int BUSY = 4;
    /** The device refuses injected input. */
    public static final int BLOCKED = 5;
    /** An app does not answer, or has too much on its screen. */
    public static final int UNREADABLE = 6;

    private static final long serialVersionUID = 1;
    private final int kind;

    public Refusal(int kind, String message) {
        super(message);
        this.kind = kind;
    }

    public Message addTo(Message reply, int field) {
        return reply.message(field, new Message().number(1, kind).text(2, getMessage()));
    }
}
