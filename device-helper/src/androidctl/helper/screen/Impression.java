package androidctl.helper.screen;

/** The little that is remembered of a screen. The host keeps it too, and gives it to the next helper that it starts. */
final class Impression {
    /** Changes with the words and the states, and not with a number, which the host knows to discount. */
    final int gist;
    /** The title of the window in front, as a hash. Its id would not do, as that changes with each connection. */
    final int title;

    final boolean lacksContent;
    /** Whether more than its numbers changed with no input. */
    final boolean isRestless;

    private Impression(int gist, int title, boolean lacksContent, boolean isRestless) {
        this.gist = gist;
        this.title = title;
        this.lacksContent = lacksContent;
        this.isRestless = isRestless;
    }

    static Impression of(Scene scene, boolean isRestless) {
        return new Impression(scene.gist, scene.title, scene.lacksContent, isRestless);
    }

    /** Null unless the text is one that `toString` gave. */
    static Impression parse(String text) {
        String[] parts = text.split(" ");
        try {
            return parts.length != 4
                    ? null
                    : new Impression(
                            Integer.parseInt(parts[0]),
                            Integer.parseInt(parts[1]),
                            Boolean.parseBoolean(parts[2]),
                            Boolean.parseBoolean(parts[3]));
        } catch (NumberFormatException damaged) {
            return null;
        }
    }

    @Override
    public String toString() {
        return gist + " " + title + " " + lacksContent + " " + isRestless;
    }
}
