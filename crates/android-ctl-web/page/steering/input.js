// One input of the person's: what it is, and when two are one.

/** @import { Input } from "../types" */
import { displaySize } from "../frames.js";

export const PHONE_BUTTONS = /** @type {const} */ (["back", "home", "recents"]);
export const JOINED_KEYS = ["backspace", "delete", "left", "right"];
const MOST_PRESSES = 100;

/** @param {Input} input Whether it goes to the field that has the focus. */
export const isTyping = ({ name, parameters }) =>
  name === "type_text" || (name === "press_key" && !PHONE_BUTTONS.some((key) => key === parameters.key));

/** @param {Input} input Whether the person chooses a field with it. */
export const movesFocus = ({ name, parameters }) => name === "tap" || name === "long_press" || /^(shift\+)?tab$/.test(`${parameters.key}`);

/**
 * Adds `next` to `last` if one call can do both, and says whether it did.
 * @param {Input | undefined} last
 * @param {Input} next
 */
export function join(last, next) {
  if (last?.name !== next.name || last.device !== next.device || last.onSent || next.onSent) return false;
  const [both, more] = [last.parameters, next.parameters];
  if (next.name === "type_text") {
    both.text = `${both.text}${more.text}`;
  } else if (next.name === "scroll" && both.direction === more.direction) {
    both.pixels = Math.round(Math.min(Number(both.pixels) + Number(more.pixels), (displaySize()?.height ?? Infinity) * 0.6));
  } else if (both.key === more.key && JOINED_KEYS.includes(`${more.key}`) && Number(both.times ?? 1) < MOST_PRESSES) {
    both.times = Number(both.times ?? 1) + 1;
  } else {
    return false;
  }
  return true;
}
