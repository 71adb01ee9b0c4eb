// Written by bindings/generator. Do not edit.

import { Selection } from "../selector.js";
import type { CallOptions } from "../options.js";
import type { Outcome } from "../outcome.js";
import type { Screenshot } from "../outcome.js";
import type { Pair, Target } from "../selector.js";
import type * as options from "./options.js";
import type * as results from "./results.js";

export abstract class LocatorOperations extends Selection {
  /**
   * Read the screen as an outline, with a ref for each element.
   *
   * There is one line for each thing that a person could read or operate. A ref, such as e3, names its element as
   * a target for as long as that is on the screen.
   */
  screen(settings?: Omit<options.ScreenOptions, "target" | "x" | "y">): Promise<Outcome<results.Snapshot>>;
  screen(...given: unknown[]): Promise<unknown> {
    return this.link.call("screen", ["target"], [this.selector, ...given]);
  }

  /**
   * Take a picture of the screen.
   *
   * A point in it can be the target of an action as image:X,Y, however it was scaled or cropped, while the screen
   * shows the same. For an agent the default is a JPEG of 1280 px, and it is always under 2000 px and 1 MiB.
   *
   * @param out A new file to save it in.
   */
  screenshot(out: string, settings?: Omit<options.ScreenshotOptions, "target" | "x" | "y">): Promise<Screenshot>;
  /**
   * Take a picture of the screen.
   *
   * A point in it can be the target of an action as image:X,Y, however it was scaled or cropped, while the screen
   * shows the same. For an agent the default is a JPEG of 1280 px, and it is always under 2000 px and 1 MiB.
   */
  screenshot(settings?: Omit<options.ScreenshotOptions, "target" | "x" | "y">): Promise<Screenshot>;
  screenshot(...given: unknown[]): Promise<unknown> {
    return this.link.call("screenshot", ["target", "out"], [this.selector, ...given]);
  }

  /**
   * Read one element's text, value, state, id, class and bounds.
   *
   * It waits for the element. Several matches are an error.
   */
  readElement(settings?: CallOptions): Promise<Outcome<results.Element>>;
  readElement(...given: unknown[]): Promise<unknown> {
    return this.link.call("read_element", ["target"], [this.selector, ...given]);
  }

  /**
   * Wait until an element is visible, or gone.
   *
   * Other calls can use the device meanwhile. A screen that cannot be read proves neither, and nor does an app
   * that has died.
   */
  waitFor(settings?: Omit<options.WaitForOptions, "selector" | "x" | "y">): Promise<Outcome<results.Found>>;
  waitFor(...given: unknown[]): Promise<unknown> {
    return this.link.call("wait_for", ["selector"], [this.selector, ...given]);
  }

  /**
   * Give the selector for an element that is least likely to break when its screen changes.
   *
   * A point stays a point where it matters, as on a slider, a picture or a canvas.
   */
  selectorFor(settings?: CallOptions): Promise<Outcome<results.Naming>>;
  selectorFor(...given: unknown[]): Promise<unknown> {
    return this.link.call("selector_for", ["target"], [this.selector, ...given]);
  }

  /**
   * Read the bounds and raw attributes of the one view that a selector matches, and not those of its row.
   *
   * It waits for the view. Several matches are an error.
   */
  readView(settings?: CallOptions): Promise<Outcome<results.View>>;
  readView(...given: unknown[]): Promise<unknown> {
    return this.link.call("read_view", ["target"], [this.selector, ...given]);
  }

  /**
   * Read the screen's views as XML, to write an XPath against.
   *
   * It is many times as long as the outline of `screen`. A path can name an element `node`, or by its class.
   */
  hierarchy(settings?: CallOptions): Promise<Outcome<results.Hierarchy>>;
  hierarchy(...given: unknown[]): Promise<unknown> {
    return this.link.call("hierarchy", ["target"], [this.selector, ...given]);
  }

  /**
   * Tap an element or a point.
   *
   * It waits until the element is present, enabled and uncovered, hiding the keyboard if that is in the way. On a
   * TV it moves the focus there and presses the centre key.
   */
  tap(settings?: Omit<options.TapOptions, "target" | "x" | "y">): Promise<Outcome<results.Effect>>;
  tap(...given: unknown[]): Promise<unknown> {
    return this.link.call("tap", ["target"], [this.selector, ...given]);
  }

  /**
   * Tap an element or a point twice in quick succession.
   *
   * On the shell route the taps are two commands, which a slow device may deliver as two single taps.
   */
  doubleTap(settings?: Omit<options.DoubleTapOptions, "target" | "x" | "y">): Promise<Outcome<results.Effect>>;
  doubleTap(...given: unknown[]): Promise<unknown> {
    return this.link.call("double_tap", ["target"], [this.selector, ...given]);
  }

  /** Press and hold an element or a point. */
  longPress(settings?: Omit<options.LongPressOptions, "target" | "x" | "y">): Promise<Outcome<results.Effect>>;
  longPress(...given: unknown[]): Promise<unknown> {
    return this.link.call("long_press", ["target"], [this.selector, ...given]);
  }

  /**
   * Flick a finger across the screen or an element.
   *
   * Use it to turn a page or dismiss something. It makes a list fling, so use scroll for those.
   *
   * @param direction The way that the finger moves.
   */
  swipe(direction: "up" | "down" | "left" | "right", settings?: Omit<options.SwipeOptions, "target" | "x" | "y">): Promise<Outcome<results.Effect>>;
  swipe(...given: unknown[]): Promise<unknown> {
    return this.link.call("swipe", ["target", "direction"], [this.selector, ...given]);
  }

  /**
   * Scroll a list by most of a page, or until an element is visible.
   *
   * With until, it stops at the end of the list, after 50 strokes, or at the call's timeout if one is set.
   *
   * @param direction Where the content to reveal is. Default down.
   */
  scroll(direction: "up" | "down" | "left" | "right", settings?: Omit<options.ScrollOptions, "target" | "x" | "y">): Promise<Outcome<results.Effect>>;
  /**
   * Scroll a list by most of a page, or until an element is visible.
   *
   * With until, it stops at the end of the list, after 50 strokes, or at the call's timeout if one is set.
   */
  scroll(settings?: Omit<options.ScrollOptions, "target" | "x" | "y">): Promise<Outcome<results.Effect>>;
  scroll(...given: unknown[]): Promise<unknown> {
    return this.link.call("scroll", ["target", "direction"], [this.selector, ...given]);
  }

  /**
   * Drag from one element or point to another.
   *
   * It holds first, to pick the element up. With hold set to false it is a plain stroke between two points, as for
   * a slider or a map.
   *
   * @param to Where to let go: a ref, label, selector or x,y.
   */
  drag(to: Target | Pair, settings?: Omit<options.DragOptions, "target" | "x" | "y">): Promise<Outcome<results.Effect>>;
  drag(...given: unknown[]): Promise<unknown> {
    return this.link.call("drag", ["target", "to"], [this.selector, ...given]);
  }

  /**
   * Type at the cursor, or at the end of a field, and read it back.
   *
   * The shell route can type only printable ASCII, and refuses other text before anything is sent. With no target
   * and no field on the screen, as in a game, the keys go to the window.
   *
   * @param text Any text.
   */
  typeText(text: string, settings?: Omit<options.TypeTextOptions, "target" | "x" | "y">): Promise<Outcome<results.Effect>>;
  typeText(...given: unknown[]): Promise<unknown> {
    return this.link.call("type_text", ["target", "text"], [this.selector, ...given]);
  }

  /**
   * Replace a field's text, and read it back.
   *
   * Separators and capitals that the app adds are accepted; any other difference is an error that shows both
   * texts. The shell route can type only printable ASCII. A password field is verified by its length.
   *
   * @param text Any text.
   */
  fill(text: string, settings?: Omit<options.FillOptions, "target" | "x" | "y">): Promise<Outcome<results.Effect>>;
  fill(...given: unknown[]): Promise<unknown> {
    return this.link.call("fill", ["target", "text"], [this.selector, ...given]);
  }

  /** Delete all the text in a field, and read it back. */
  clear(settings?: CallOptions): Promise<Outcome<results.Effect>>;
  clear(...given: unknown[]): Promise<unknown> {
    return this.link.call("clear", ["target"], [this.selector, ...given]);
  }

  /**
   * Turn a switch, a checkbox or a radio button on or off. It taps only if the state is the other one.
   *
   * @param on The state that it should have.
   */
  setChecked(on: boolean, settings?: CallOptions): Promise<Outcome<results.Effect>>;
  setChecked(...given: unknown[]): Promise<unknown> {
    return this.link.call("set_checked", ["target", "on"], [this.selector, ...given]);
  }

  /**
   * Pinch with two fingers, to zoom in or out.
   *
   * It needs the helper route. Android ignores the start of a pinch, so an app zooms by less than the scale. A map
   * or a picture may not show its zoom in the outline, and the result is then not verified.
   *
   * @param scale How the gap between the fingers changes: 2 zooms in, and 0.5 out.
   */
  pinch(scale: number, settings?: Omit<options.PinchOptions, "target" | "x" | "y">): Promise<Outcome<results.Effect>>;
  pinch(...given: unknown[]): Promise<unknown> {
    return this.link.call("pinch", ["target", "scale"], [this.selector, ...given]);
  }

  /**
   * Move the focus to an element with the D-pad, as a TV remote does.
   *
   * It reads the screen after each press, and gives up after 40. It does not press the centre key.
   */
  focus(settings?: CallOptions): Promise<Outcome<results.Effect>>;
  focus(...given: unknown[]): Promise<unknown> {
    return this.link.call("focus", ["target"], [this.selector, ...given]);
  }

  /**
   * Tap one spot of an element, such as a link within a text.
   *
   * @param offsetX Pixels from the left edge of the view that it matches.
   *
   * @param offsetY Pixels from the top edge.
   */
  tapAt(offsetX: number, offsetY: number, settings?: Omit<options.TapAtOptions, "target" | "x" | "y">): Promise<Outcome<results.Effect>>;
  tapAt(...given: unknown[]): Promise<unknown> {
    return this.link.call("tap_at", ["target", "offsetX", "offsetY"], [this.selector, ...given]);
  }

  /**
   * Move one or several fingers along paths, as for a pattern lock, a signature or a rotation.
   *
   * It needs the helper route. The fingers land together, and each leg takes the same time. A drawing may not show
   * in the outline, and the result is then not verified.
   *
   * @param fingers Each finger's points, such as "100,200 300,200 300,400". All have as many, or one to stay on.
   */
  gesture(fingers: readonly (string | readonly Pair[])[], settings?: Omit<options.GestureOptions, "target" | "x" | "y">): Promise<Outcome<results.Effect>>;
  gesture(...given: unknown[]): Promise<unknown> {
    return this.link.call("gesture", ["target", "fingers"], [this.selector, ...given]);
  }

  /**
   * Set a slider, a spinner, or one of Android's number, date and time pickers, and read it back.
   *
   * It uses touches, so the app sees other values on the way. A dialog's OK button is not tapped. A slider needs
   * the helper route, and a date picker must name its months in English or by number.
   *
   * @param value A number within a slider's range, the text of a choice, a date as 2027-03-15, or a time as 19:45.
   */
  setValue(value: string | number, settings?: CallOptions): Promise<Outcome<results.Effect>>;
  setValue(...given: unknown[]): Promise<unknown> {
    return this.link.call("set_value", ["target", "value"], [this.selector, ...given]);
  }
}
