// Handing a device off: the form that starts it, and the banners that count it down.

/** @import { HandOff, Result } from "./types" */
import { button, card, field, fill, form, input, make } from "./dom.js";
import { keep } from "./drafts.js";
import { repeat, request } from "./link.js";
import { outlet } from "./results.js";
import { say } from "./words.js";

/** @typedef {{element: HTMLElement, clock: HTMLElement, scope: HTMLElement, endsAt: number}} Banner */

export const handOffBanners = make("div");
/** By the device's serial. A hand-off is shown until it ends, also when another device is chosen. @type {Map<string, Banner>} */
const banners = new Map();
/** @type {string[]} */
let beforeReload = keep("handedOff", () => [...banners.keys()]) ?? [];

/**
 * @param {string} device
 * @returns {Banner}
 */
function bannerFor(device) {
  const [clock, scope, trouble] = [make("strong", { role: "timer" }), make("span"), outlet()];
  const element = make(
    "div",
    "banner failed",
    make("span", {}, say("handedOff", device), " ", clock, " ", scope),
    button("extend", async () => trouble.show(await ask({ action: "extend" }, { device }))),
    button("endHandOff", async () => trouble.show(await ask({ action: "end" }, { device })), "primary"),
    trouble.element,
  );
  return { element: handOffBanners.appendChild(element), clock, scope, endsAt: 0 };
}

function tick() {
  for (const [device, { element, clock, endsAt }] of banners) {
    const left = Math.ceil((endsAt - performance.now()) / 1000);
    clock.textContent = `${Math.floor(left / 60)}:${String(left % 60).padStart(2, "0")}`;
    if (left <= 0 && banners.delete(device)) element.remove();
  }
}
setInterval(tick, 250);

/**
 * While a device does not answer, its countdown goes on: it may come back.
 * @param {object} parameters
 * @param {{device?: string, signal?: AbortSignal}} options
 */
async function ask(parameters, options = {}) {
  /** @type {Result<{device: string, status: HandOff | null}>} */
  const result = await request("hand_off", parameters, options);
  if (!result.ok) return { ...result, device: undefined };
  const { device, status } = result.data;
  const banner = banners.get(device) ?? bannerFor(device);
  banners.set(device, banner);
  banner.endsAt = performance.now() + (status?.seconds_left ?? 0) * 1000;
  fill(banner.scope, status?.includes_root && say("rootIncluded"));
  tick();
  return { ...result, device };
}

/** @param {AbortSignal} signal */
export const followHandOffs = (signal) =>
  repeat(signal, 2000, async () => {
    const chosen = await ask({ action: "status" }, { signal });
    const others = new Set([...beforeReload, ...banners.keys()].filter((device) => device !== chosen.device));
    await Promise.all([...others].map((device) => ask({ action: "status" }, { device, signal })));
    if (!signal.aborted) beforeReload = [];
  });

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
