package androidctl.desktop.commands;

import android.view.KeyCharacterMap;
import android.view.KeyEvent;
import androidctl.helper.input.Fingers;
import androidctl.helper.input.Keys;
import androidctl.helper.service.Injector;
import java.util.List;

/** `input`, made of the helper's own fingers and keys. */
final class InputCommand {
    private final Injector injector;

    InputCommand(Injector injector) {
        this.injector = injector;
    }

    Output run(List<String> words) throws InterruptedException {
        List<String> rest = words.subList(2, words.size());
        Fingers fingers = new Fingers(injector, 0);
        Keys keys = new Keys(injector, 0, () -> {});
        switch (words.get(1)) {
            case "tap" -> fingers.tap(numbers(rest));
            case "swipe" -> fingers.stroke(0, numbers(rest)[4], false, numbers(rest.subList(0, 4)));
            case "draganddrop" -> fingers.drag(numbers(rest)[4], numbers(rest.subList(0, 4)));
            case "keycombination" -> keys.pressTogether(rest);
            case "keyevent" -> {
                if (rest.get(0).equals("--longpress")) {
                    keys.hold(rest.get(1));
                } else {
                    keys.pressEach(rest);
                }
            }
            case "text" -> {
                KeyCharacterMap map = KeyCharacterMap.load(KeyCharacterMap.VIRTUAL_KEYBOARD);
                for (KeyEvent event :
                        map.getEvents(rest.get(0).replace("%s", " ").toCharArray())) {
                    injector.inject(event, 0, Injector.UNTIL_HANDLED);
                }
            }
            default -> throw new IllegalArgumentException("Unknown command: " + words.get(1));
        }
        return Output.of("");
    }

    private static int[] numbers(List<String> words) {
        return words.stream().mapToInt(Integer::parseInt).toArray();
    }
}
