// Which of the phone's fields the person is typing into, as far as the results of their own input tell.

/** @import { Effect, Input } from "../types" */

/**
 * Gives the ref of that field after an input, or nothing if it is unknown.
 * @param {string | undefined} before
 * @param {Input} input
 * @param {Effect} effect
 */
export function fieldAfter(before, { name }, { element, changes }) {
  if (!changes || changes.outline) return undefined;
  const differing = [...changes.added, ...changes.changed];
  const focused = differing.find(({ role, focused }) => role === "field" && focused);
  if (focused) return focused.ref ?? undefined;
  const field = name === "type_text" ? element?.ref : before;
  // A click that changed no focus may have been on a field that had got it from somebody else.
  const hasLeft = name === "tap" || name === "long_press" || [...differing, ...changes.removed].some(({ ref }) => ref === field);
  return (!hasLeft && field) || undefined;
}
