package androidctl.helper;

import android.os.Build;
import androidctl.helper.input.Fingers;
import androidctl.helper.input.Keys;
import androidctl.helper.input.Typist;
import androidctl.helper.screen.Pictures;
import androidctl.helper.screen.Settler;
import androidctl.helper.screen.Slot;
import androidctl.helper.service.Injector;
import androidctl.helper.service.Services;
import androidctl.helper.wire.Link;
import androidctl.helper.wire.Message;
import androidctl.helper.wire.Refusal;
import androidctl.helper.wire.Reply;
import androidctl.helper.wire.Step;
import java.io.IOException;
import java.util.Arrays;
import java.util.List;

/** What each step of a request means. docs/helper.md lists them. */
final class Verbs {
    /** An exception's message may repeat what these were given. */
    private static final List<String> PRIVATE = Arrays.asList("type", "fill", "set-clipboard");

    private final Services services;
    private final Slot slot;
    private final Link link;
    private final Settler settler;
    private final SystemState state;
    private final Apps apps;

    private int display;
    private boolean hasActed;

    Verbs(Services services, Slot slot, Link link) {
        this.services = services;
        this.slot = slot;
        this.link = link;
        this.settler = new Settler(slot);
        this.state = new SystemState(services);
        this.apps = new Apps(services.shell);
    }

    /** Carries the steps out, up to the first that fails. */
    Message answer(List<Step> request) throws IOException, InterruptedException {
        Message reply = new Message();
        display = 0;
        hasActed = false;
        for (Step step : request) {
            try {
                carryOut(step, reply);
            } catch (Refusal refusal) {
                return refusal.addTo(reply, Reply.FAILURE);
            } catch (LinkageError missing) {
                return new Refusal(Refusal.INCOMPATIBLE, missing.toString()).addTo(reply, Reply.FAILURE);
            } catch (RuntimeException cause) {
                String said = PRIVATE.contains(step.verb) ? cause.getClass().getName() : cause.toString();
                boolean isBlocked =
                        cause instanceof SecurityException && cause.toString().contains("INJECT_EVENTS");
                return new Refusal(isBlocked ? Refusal.BLOCKED : Refusal.BROKEN, said).addTo(reply, Reply.FAILURE);
            }
        }
        return reply;
    }

    private void carryOut(Step step, Message reply) throws Refusal, IOException, InterruptedException {
        switch (step.verb) {
            case "check":
                services.injector.check();
                state.check(step.arguments);
                break;
            case "display":
                display = step.number(0);
                if (display != 0 && Build.VERSION.SDK_INT < 30) {
                    throw new Refusal(Refusal.UNSUPPORTED, "another display needs API level 30");
                }
                break;
            case "read":
                Settler.Occasion occasion =
                        step.arguments.contains("wary") ? Settler.Occasion.BEFORE_INPUT : Settler.Occasion.LOOK;
                settler.read(
                        display,
                        step.arguments.contains("all"),
                        hasActed ? Settler.Occasion.AFTER_INPUT : occasion,
                        reply);
                break;
            case "watch":
                settler.watch(display, Long.parseLong(step.arguments.get(0)), step.number(1), link, reply);
                break;
            case "windows":
                state.addWindows(reply);
                break;
            case "crashes":
                state.addCrashes(reply);
                break;
            case "picture":
                byte[] picture = new Pictures(services.capture, slot).take(display, step.number(1), step.text(0));
                reply.bytes(Reply.PICTURE, picture);
                break;
            case "labels":
                apps.addLabels(step.arguments, reply);
                break;
            case "clipboard":
                apps.addClipboard(reply);
                break;
            default:
                change(step);
        }
    }

    private void change(Step step) throws Refusal, IOException, InterruptedException {
        if (!hasActed) {
            hasActed = true;
            // A host that never gets this knows that nothing was done, and may use another route.
            link.send(new Message().flag(Reply.BEGUN, true));
        }
        Injector injector = services.injector;
        Fingers fingers = new Fingers(injector, display);
        Keys keys = new Keys(injector, display);
        switch (step.verb) {
            case "tap":
                fingers.tap(step.numbers(0));
                break;
            case "double-tap":
                fingers.doubleTap(step.numbers(0));
                break;
            case "swipe":
                fingers.stroke(0, step.number(0), false, step.numbers(1));
                break;
            case "slide":
                fingers.stroke(0, step.number(0), true, step.numbers(1));
                break;
            case "drag":
                fingers.drag(step.number(0), step.numbers(1));
                break;
            case "keys":
                keys.pressEach(step.arguments);
                break;
            case "hold-key":
                keys.hold(step.text(0));
                break;
            case "combination":
                keys.pressTogether(step.arguments);
                break;
            case "type":
                new Typist(slot, keys, display).type(step.text(0));
                break;
            case "fill":
                new Typist(slot, keys, display).fill(step.text(0));
                break;
            case "set-clipboard":
                apps.setClipboard(step.text(0));
                break;
            default:
                throw new Refusal(Refusal.BROKEN, "there is no verb " + step.verb);
        }
    }
}
