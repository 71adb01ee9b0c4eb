// The panel with the live picture, its keys, and the result of the last input.

/** @import { ScreenElement, View } from "./types" */
import { button, fill, form, input, make, outlet } from "./dom.js";
import { canvas, displaySize, follow } from "./frames.js";
import { call, request } from "./link.js";
import { send, steer, type } from "./steering.js";
import { say, worded } from "./words.js";

const highlight = make("div", { className: "highlight", hidden: true });
let isInspecting = false;

/** @param {boolean} on Whether the pointer picks elements, and touches nothing. */
export function inspect(on) {
  isInspecting = on;
  canvas.classList.toggle("inspecting", on);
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

/** @returns {View} */
export function screenPanel() {
  const last = outlet();
  const why = make("p");
  const cover = make("div", { className: "cover", role: "status" }, make("strong", {}, say("noPicture")), why);
  const wake = button("wake", () => send("wake"));
  cover.append(wake);
  const mirror = button("scrcpy", async () => last.show(await call("mirror")));
  wake.hidden = mirror.hidden = true;
  const text = worded(worded(input(), "textToType", "placeholder"), "textToType", "aria-label");
  const typing = form("type", () => {
    type(text.value);
    text.value = "";
  }, text);
  Object.assign(worded(canvas, "liveScreen", "aria-label"), { tabIndex: 0, role: "application" });
  steer(() => !isInspecting, last.show);

  const keys = /** @type {const} */ (["back", "home", "recents"]).map((key) => button(key, () => void send("press_key", { key })));
  const phone = make("div", "phone", canvas, highlight, cover);
  return {
    element: make("aside", {}, phone, make("div", "row keys", ...keys, mirror), typing, last.element),
    async enter(signal) {
      [cover.hidden, wake.hidden, mirror.hidden, why.textContent] = [false, true, true, ""];
      let hasAsked = false;
      await follow(signal, async (trouble) => {
        cover.hidden = !trouble;
        wake.hidden = !trouble || trouble.ok || trouble.problem.code !== "locked";
        const said = trouble?.text ?? "";
        if (why.textContent !== said) why.textContent = said;
        if (trouble || hasAsked) return;
        hasAsked = true;
        mirror.hidden = !(await request("call", { name: "mirror", dry_run: true })).ok;
      });
    },
  };
}
