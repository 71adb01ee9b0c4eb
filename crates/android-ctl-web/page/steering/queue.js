// Sends the person's input one call at a time, in order.
//
// What follows a failed input was meant for the screen that it should have led to. So the rest of that burst is dropped. Keys
// are then held back until the person has clicked again, because they would go to whichever field has the focus.

/** @import { Effect, Input, Result } from "../types" */
import { canvas } from "../frames.js";
import { call, chosenDevice, pause } from "../link.js";
import { outlet } from "../results.js";
import { noteEffect } from "./aim.js";
import { isTyping, join } from "./input.js";
import { lossNotice } from "./losses.js";

/** Keys and turns of the wheel that come within this go as one call. */
const GATHERING_MS = 120;
/** A pause this long ends a burst. */
const BURST_GAP_MS = 1000;

/** @type {Input[]} */
const waiting = [];
/** @type {Promise<void> | undefined} */
let sending;
let lastInputAt = 0;
let isBurstLost = false;

export const lastResult = outlet();
export const losses = lossNotice(() => {
  isBurstLost = false;
  canvas.focus({ preventScroll: true });
});

/** Ends when all input so far has been sent or dropped. */
export const drained = async () => sending;

addEventListener("beforeunload", (event) => waiting.length && event.preventDefault());

/**
 * @param {string} name
 * @param {Input["parameters"]} parameters
 * @param {Pick<Input, "isOnTarget" | "onSent">} more
 */
export function send(name, parameters = {}, more = {}) {
  const input = { name, parameters, device: chosenDevice(), ...more };
  if (performance.now() - lastInputAt > BURST_GAP_MS) isBurstLost = false;
  lastInputAt = performance.now();
  isBurstLost ||= losses.holdsKeys() && isTyping(input);
  if (isBurstLost) return losses.addUnsent(input);
  if (name === "tap" || name === "long_press") losses.releaseKeys();
  if (!join(waiting.at(-1), input)) waiting.push(input);
  sending ??= sendAll();
}

async function sendAll() {
  canvas.ariaBusy = "true";
  for (let next = waiting[0]; next; next = waiting[0]) {
    if (next.name === "type_text" || next.name === "scroll") await pause(GATHERING_MS);
    waiting.shift();
    await sendOne(next);
  }
  canvas.ariaBusy = null;
  sending = undefined;
}

/** @param {Input} input */
async function sendOne(input) {
  const { name, parameters, device } = input;
  if (input.isOnTarget && !(await input.isOnTarget(device))) return dropTheBurst(input);
  const started = performance.now();
  /** @type {Result<Effect>} */
  const result = await call(name, parameters, { device });
  if (result.ok || result.problem.sent) {
    input.onSent?.();
    noteEffect(result.ok ? result.data : (result.problem.effect ?? {}), performance.now() - started);
  }
  // A scroll that sent nothing has left the screen as it was seen.
  if (result.ok || (name === "scroll" && result.problem.sent === false)) {
    lastResult.show({ ...result, text: notesFirst(result.text), stale: device !== chosenDevice() });
  } else if (result.problem.code === "text_mismatch") {
    // The keys have arrived, and the app has made something else of them, as it may on a phone.
    lastResult.clear();
    losses.addAltered(result);
  } else {
    dropTheBurst(input, result);
  }
}

/**
 * @param {Input} input
 * @param {Result} [failure] Without one, the screen had changed under a touch.
 */
function dropTheBurst(input, failure) {
  isBurstLost = true;
  lastInputAt = performance.now();
  lastResult.clear();
  losses.add(input, failure && { ...failure, text: notesFirst(failure.text) });
  for (const dropped of waiting.splice(0)) losses.addUnsent(dropped);
}

/** @param {string} text A result's notes follow its outline, where they would be out of sight. */
function notesFirst(text) {
  const [first, ...rest] = text.split("\n");
  const isNote = (/** @type {string} */ line) => line.startsWith("note: ");
  return [first, ...rest.filter(isNote), ...rest.filter((line) => !isNote(line))].join("\n");
}
