// Whether a touch that had to wait would still land on what the person saw.

/** @import { Effect, Frame, Input, Point, Size } from "../types" */
import { canvas, decode } from "../frames.js";
import { call } from "../link.js";

/** The strip is as wide as the screen, since a row's label may be far from the pointer. This is its share of the height. */
const STRIP_HEIGHT = 0.04;
/** Of 255. A ripple and JPEG's noise are fainter. */
const CONTRAST = 64;
/** A word differs in more of the strip's pixels, and a text cursor in fewer. */
const MOST_CHANGED = 0.004;

/** Before this moment, the picture may lag behind something that has moved on the screen. */
let trustedFrom = 0;

/**
 * @param {HTMLCanvasElement | ImageBitmap} picture
 * @param {number} level From 0 at the top to 1.
 */
function stripOf(picture, level) {
  const height = Math.ceil(picture.height * STRIP_HEIGHT);
  const context = new OffscreenCanvas(picture.width, height).getContext("2d");
  context?.drawImage(picture, 0, Math.round(height / 2 - level * picture.height));
  return context?.getImageData(0, 0, picture.width, height).data ?? new Uint8ClampedArray();
}

/**
 * @param {Uint8ClampedArray} before
 * @param {Uint8ClampedArray} now
 */
function areAlike(before, now) {
  let changed = 0;
  // Green stands for brightness.
  for (let at = 1; at < before.length; at += 4) changed += Number(Math.abs((before[at] ?? 0) - (now[at] ?? 0)) > CONTRAST);
  return before.length === now.length && changed <= (before.length / 4) * MOST_CHANGED;
}

/**
 * Takes note of an input's effect. A frame takes no longer to arrive than the call did.
 * @param {Effect} effect
 * @param {number} tookMs
 */
export function noteEffect({ changes, notices }, tookMs) {
  const hasMoved = !changes || changes.outline || changes.added.length || changes.removed.length || notices?.length;
  if (hasMoved) trustedFrom = performance.now() + tookMs;
}

/**
 * Remembers what is under the pointer now. The function that it gives objects if that is no longer there.
 * @param {Point} point
 * @param {Size} display
 * @returns {Input["obstacle"]}
 */
export function aimAt({ y }, display) {
  const [level, aimedAt] = [y / display.height, performance.now()];
  const seen = stripOf(canvas, level);
  return async (device) => {
    if (aimedAt >= trustedFrom) return undefined;
    /** @type {Frame | undefined} */
    let fresh;
    await call("follow_screen", { duration_ms: 1 }, { device, onUpdates: (/** @type {Frame[]} */ [frame]) => (fresh = frame) });
    const picture = fresh && (await decode(fresh).catch(() => undefined));
    return picture && areAlike(seen, stripOf(picture, level)) ? undefined : "screenMoved";
  };
}
