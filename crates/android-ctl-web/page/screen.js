// The panel with the live picture and the phone's buttons, and the result of the last input.

/** @import { Result, ScreenElement, View } from "./types" */
import { button, fill, make } from "./dom.js";
import { canvas, displaySize, follow } from "./frames.js";
import { call, dryRun } from "./link.js";
import { isLinkError, outlet } from "./results.js";
import { PHONE_BUTTONS } from "./steering/input.js";
import { keyboardSink } from "./steering/keyboard.js";
import { followPointer } from "./steering/pointer.js";
import { lastResult, losses, send } from "./steering/queue.js";
import { textBox } from "./steering/textbox.js";
import { say } from "./words.js";

const highlight = make("div", { className: "highlight", hidden: true });
const panel = make("aside");
const exit = make("p", { className: "note exit", tabIndex: -1 }, say("wayOut"));
const sink = keyboardSink(exit);
export const inputStatus = make("footer", {}, losses.element, lastResult.element);

/** @param {boolean} on Whether the pointer picks elements, and touches nothing. */
export function inspect(on) {
  panel.classList.toggle("inspecting", on);
  sink.disabled = on;
  mark();
}

/** @param {ScreenElement} [element] To frame on the picture. */
export function mark(element) {
  const size = displaySize();
  highlight.hidden = !element || !size;
  if (!element || !size) return;
  const { left, top, right, bottom } = element.bounds;
  const [across, down] = [100 / size.width, 100 / size.height];
  highlight.style.inset = `${top * down}% ${100 - right * across}% ${100 - bottom * down}% ${left * across}%`;
  fill(highlight, make("span", {}, `${element.role} ${element.labels[0] ?? ""}`));
}

/** @param {HTMLElement} control After a click with the mouse, a typed space must not press it again. */
export function givingBackTheKeys(control) {
  control.addEventListener("click", ({ detail }) => detail > 0 && canvas.focus({ preventScroll: true }));
  return control;
}

/** @returns {View} */
export function screenPanel() {
  const why = outlet();
  const wake = Object.assign(button("wake", () => send("wake")), { hidden: true });
  const cover = make("div", "cover", make("strong", {}, say("noPicture")), why.element, wake);
  const mirror = Object.assign(button("scrcpy", async () => lastResult.show(await call("mirror"))), { hidden: true });
  // Each click of a double click counts here, as it does on a phone.
  const keys = PHONE_BUTTONS.map((key) => givingBackTheKeys(make("button", { onclick: () => send("press_key", { key }) }, say(key))));
  followPointer(() => !panel.classList.contains("inspecting"));

  return {
    element: fill(panel, make("div", "phone", canvas, highlight, cover, sink), exit, make("div", "row keys needs-input", ...keys, mirror), make("div", "text needs-input", textBox())),
    async enter(signal) {
      cover.hidden = false;
      wake.hidden = mirror.hidden = true;
      why.clear();
      let wasLost = false;
      await follow(signal, async (/** @type {Result | undefined} */ trouble) => {
        const isBack = !trouble && !cover.hidden;
        if (wasLost && !trouble) dispatchEvent(new Event("recovered"));
        wasLost = trouble !== undefined && isLinkError(trouble);
        cover.hidden = !trouble;
        wake.hidden = !trouble || trouble.ok || trouble.problem.code !== "locked";
        if (trouble) why.show(trouble);
        if (!isBack) return;
        const plan = await dryRun("mirror", {}, { signal });
        if (!plan.stale) mirror.hidden = !plan.ok;
      });
    },
  };
}
