// Handing a device off: the form that starts it, and the banner that counts it down.

/** @import { HandOff, Result } from "./types" */
import { button, card, field, fill, form, input, make } from "./dom.js";
import { repeat, request } from "./link.js";
import { outlet } from "./results.js";
import { say } from "./words.js";

const clock = make("strong", { role: "timer" });
const scope = make("span");
const trouble = outlet();
export const handOffBanner = make(
  "div",
  { className: "banner failed", hidden: true },
  make("span", {}, say("handedOff"), " ", clock, " ", scope),
  button("extend", async () => trouble.show(await ask({ action: "extend" }))),
  button("endHandOff", async () => trouble.show(await ask({ action: "end" })), "primary"),
  trouble.element,
);
let endsAt = 0;

function tick() {
  const left = Math.ceil((endsAt - performance.now()) / 1000);
  handOffBanner.hidden = left <= 0;
  clock.textContent = `${Math.floor(left / 60)}:${String(left % 60).padStart(2, "0")}`;
}
setInterval(tick, 250);

/**
 * While the device does not answer, the countdown goes on: it may come back.
 * @param {object} parameters
 * @param {AbortSignal} [signal]
 */
async function ask(parameters, signal) {
  /** @type {Result<HandOff | null>} */
  const result = await request("hand_off", parameters, { signal });
  if (result.ok && !result.stale) {
    endsAt = result.data ? performance.now() + result.data.seconds_left * 1000 : 0;
    fill(scope, result.data?.includes_root && say("rootIncluded"));
    if (!result.data) trouble.clear();
    tick();
  }
  return result;
}

/** @param {AbortSignal} signal */
export function followHandOff(signal) {
  endsAt = 0;
  return repeat(signal, 2000, () => ask({ action: "status" }, signal));
}

export function handOffCard() {
  const [word, root, result] = [input({ required: true }), input({ type: "checkbox" }), outlet()];
  const start = async () => {
    result.show(await ask({ action: "start", word: word.value, root: root.checked }));
    [word.value, root.checked] = ["", false];
  };
  const warnings = /** @type {const} */ (["handOffYes", "handOffReach", "handOffMisled", "handOffLimits"]);
  return card(
    "handOff",
    make("ul", {}, ...warnings.map((warning) => make("li", {}, say(warning)))),
    make("label", "check", root, say("handOffRoot")),
    form("startHandOff", start, [field("typeTheWord", word)]),
    result.element,
  );
}
