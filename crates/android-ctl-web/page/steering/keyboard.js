// From the keyboard on the live picture to input.

import { make } from "../dom.js";
import { canvas } from "../frames.js";
import { worded } from "../words.js";
import { JOINED_KEYS } from "./input.js";
import { isSending, send } from "./queue.js";

/** What a browser gives as the code of a key that an input method has used. */
const PROCESSED = 229;
/** @type {Record<string, string | undefined>} */
const KEYS = {
  Enter: "enter",
  Tab: "tab",
  Backspace: "backspace",
  Delete: "delete",
  ArrowUp: "up",
  ArrowDown: "down",
  ArrowLeft: "left",
  ArrowRight: "right",
  Home: "move_home",
  End: "move_end",
  PageUp: "page_up",
  PageDown: "page_down",
};

/**
 * The phone's key for a key that is no character. Other shortcuts are the browser's.
 * @param {KeyboardEvent} event
 */
function keyOf({ key, ctrlKey, metaKey, shiftKey, altKey }) {
  if (key === "Escape") return "back";
  if ((ctrlKey || metaKey) && !altKey && !shiftKey && key.toLowerCase() === "a") return "ctrl+a";
  const name = KEYS[key];
  if (!name || metaKey || altKey || (ctrlKey && /^(Tab|Page)/.test(key))) return undefined;
  // Shift is often still down from a capital, and changes nothing for these.
  const isShifted = shiftKey && !["Enter", "Backspace", "Delete"].includes(key);
  return `${ctrlKey ? "ctrl+" : ""}${isShifted ? "shift+" : ""}${name}`;
}

/**
 * The control that has the focus in the picture's place. A canvas would get nothing from dead keys or an input method.
 * @param {HTMLElement} exit It gets the focus at Shift+Escape, since Tab goes to the phone.
 */
export function keyboardSink(exit) {
  const sink = make("textarea", { placeholder: " ", rows: 1, inputMode: "none", autocomplete: "off", autocapitalize: "off", spellcheck: false });
  const flush = () => {
    if (sink.value) send("type_text", { text: sink.value });
    sink.value = "";
  };
  sink.addEventListener("input", (event) => (event instanceof InputEvent && event.isComposing) || flush());
  sink.addEventListener("compositionend", flush);
  sink.addEventListener("keydown", (event) => {
    const key = keyOf(event);
    if (!key || event.isComposing || event.keyCode === PROCESSED) return;
    event.preventDefault();
    if (event.key === "Escape" && event.shiftKey) exit.focus();
    // Repeats would pile up behind a slow call, and go on after the key is released. Those that are joined do not.
    else if (!event.repeat || !isSending() || JOINED_KEYS.includes(key)) send("press_key", { key });
  });
  canvas.tabIndex = -1;
  canvas.addEventListener("focus", () => sink.focus({ preventScroll: true }));
  return worded(sink, "liveScreen", "aria-label");
}
