package androidctl.helper.wire;

import androidctl.helper.wire.Schema.RefusalField;

/** Why a step was not carried out. */
public final class Refusal extends Exception {
    private static final long serialVersionUID = 1;
    private final int kind;

    /** The kind is one of Schema.RefusalKind. */
    public Refusal(int kind, String message) {
        super(message);
        this.kind = kind;
    }

    public Message addTo(Message reply, int field) {
        return reply.message(
                field, new Message().number(RefusalField.KIND, kind).text(RefusalField.MESSAGE, getMessage()));
    }
}
