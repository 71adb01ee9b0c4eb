package androidctl.helper.screen;

/** The little that is remembered of a screen. The host keeps it too, and gives it to the next helper that it starts. */
final class Impression {
    /** As {@link Scene#gist}. */
    final int gist;
    /** Whether more than its numbers may change with no input. */
    final boolean isInDoubt;

    Impression(int gist, boolean isInDoubt) {
        this.gist = gist;
        this.isInDoubt = isInDoubt;
    }

    /** Null unless the text is one that `toString` gave. */
    static Impression parse(String text) {
        String[] parts = text.split(" ");
        try {
            return parts.length == 2
                    ? new Impression(Integer.parseInt(parts[0]), Boolean.parseBoolean(parts[1]))
                    : null;
        } catch (NumberFormatException damaged) {
            return null;
        }
    }

    @Override
    public String toString() {
        return gist + " " + isInDoubt;
    }
}
