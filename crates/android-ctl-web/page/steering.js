// From the pointer and the keyboard on the live picture to calls.

/** @import { Point, Result } from "./types" */
import { canvas, displaySize, pointOf } from "./frames.js";
import { call, chosenDevice, pause } from "./link.js";

const LONG_PRESS_MS = 600;
/** In pixels of the page. */
const SLOP = 6;
/** Keys and turns of the wheel that come within this go as one call. */
const GATHERING_MS = 120;
/** @type {Record<string, string | undefined>} */
const KEYS = {
  Enter: "enter",
  Backspace: "backspace",
  Delete: "delete",
  Escape: "back",
  ArrowUp: "up",
  ArrowDown: "down",
  ArrowLeft: "left",
  ArrowRight: "right",
};

/** @typedef {{name: string, parameters: Record<string, string | number | boolean>, device: string | null}} Input */
/** @type {Input[]} */
const waiting = [];
let isSending = false;
/** @type {(result: Result) => unknown} */
let report = () => undefined;

/**
 * Sends it after the input before it.
 * @param {string} name
 * @param {Input["parameters"]} parameters
 */
export async function send(name, parameters = {}) {
  waiting.push({ name, parameters, device: chosenDevice() });
  if (isSending) return;
  isSending = true;
  for (let next = waiting[0]; next; next = waiting[0]) {
    if (["type_text", "scroll"].includes(next.name)) await pause(GATHERING_MS);
    waiting.shift();
    /** @type {Result<{changes?: {outline: string | null} | null}>} */
    const result = await call(next.name, next.parameters, { device: next.device });
    // What follows was meant for the screen that this should have led to; or, if it is a touch, for the one that has gone.
    if (!result.ok || (result.data.changes?.outline && waiting.some(({ parameters: { target } }) => target))) waiting.length = 0;
    report(result);
  }
  isSending = false;
}

/** @param {string} text */
export function type(text) {
  const last = waiting.at(-1);
  if (last?.name === "type_text") last.parameters.text += text;
  else if (text) void send("type_text", { text });
}

/** @param {WheelEvent} event */
function scroll({ deltaX, deltaY, deltaMode }) {
  const isSideways = Math.abs(deltaX) > Math.abs(deltaY);
  const direction = isSideways ? (deltaX > 0 ? "right" : "left") : deltaY > 0 ? "down" : "up";
  const height = displaySize()?.height ?? 0;
  const turned = Math.abs(isSideways ? deltaX : deltaY) * (deltaMode === WheelEvent.DOM_DELTA_PIXEL ? 1 : 30);
  const last = waiting.at(-1);
  const joins = last?.name === "scroll" && last.parameters.direction === direction;
  const wanted = (turned * height) / canvas.clientHeight + (joins ? Number(last.parameters.pixels) : 0);
  const pixels = Math.round(Math.max(100, Math.min(wanted, height * 0.6)));
  if (joins) last.parameters.pixels = pixels;
  else void send("scroll", { direction, pixels });
}

/** @param {Point} point */
const asTarget = ({ x, y }) => `${x},${y}`;

/**
 * @param {PointerEvent} down
 * @param {PointerEvent} up
 */
function gesture(down, up) {
  const [from, to] = [pointOf(down), pointOf(up)];
  if (!from || !to) return;
  const held = Math.round(Math.min(up.timeStamp - down.timeStamp, 3000));
  if (Math.hypot(up.clientX - down.clientX, up.clientY - down.clientY) > SLOP) {
    void send("drag", { target: asTarget(from), to: asTarget(to), hold: up.shiftKey, duration_ms: Math.max(held, up.shiftKey ? 1500 : 100) });
  } else {
    void send(held >= LONG_PRESS_MS ? "long_press" : "tap", { target: asTarget(from) });
  }
}

/**
 * @param {() => boolean} isOn False while the pointer is for inspecting.
 * @param {(result: Result) => unknown} onResult
 */
export function steer(isOn, onResult) {
  report = onResult;
  /** @type {PointerEvent | undefined} */
  let down;
  canvas.addEventListener("pointerdown", (event) => {
    down = isOn() && event.button === 0 ? event : undefined;
    canvas.setPointerCapture(event.pointerId);
  });
  canvas.addEventListener("pointerup", (up) => {
    if (down?.pointerId === up.pointerId) gesture(down, up);
    down = undefined;
  });
  canvas.addEventListener("wheel", (event) => {
    if (event.ctrlKey || !isOn() || !displaySize()) return;
    event.preventDefault();
    scroll(event);
  }, { passive: false });
  // Tab is left to the browser, so that the picture is no trap for the keyboard.
  canvas.addEventListener("keydown", (event) => {
    const key = KEYS[event.key];
    const isShortcut = event.metaKey || (event.ctrlKey && !event.getModifierState("AltGraph"));
    if (isShortcut || !isOn() || !displaySize() || (!key && [...event.key].length > 1)) return;
    event.preventDefault();
    if (key) void send("press_key", { key });
    else type(event.key);
  });
  addEventListener("paste", (event) => {
    if (isOn() && document.activeElement === canvas) type(event.clipboardData?.getData("text") ?? "");
  });
}
