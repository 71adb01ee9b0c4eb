package androidctl.helper.wire;

import java.util.List;

/** One part of a request, written like a command: `tap 540 1200`. */
public final class Step {
    public final String verb;
    public final List<String> arguments;

    Step(String verb, List<String> arguments) {
        this.verb = verb;
        this.arguments = arguments;
    }

    public String text(int position) {
        return arguments.get(position);
    }

    public int number(int position) {
        return Integer.parseInt(text(position));
    }

    public int[] numbers(int from) {
        int[] numbers = new int[arguments.size() - from];
        for (int at = 0; at < numbers.length; at++) {
            numbers[at] = number(from + at);
        }
        return numbers;
    }
}
