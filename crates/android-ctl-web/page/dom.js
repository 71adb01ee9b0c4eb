// Building the page. Whatever comes from a device, a program or a model is appended as text.

/** @import { Result, Word } from "./types" */
/** @typedef {Node | string | false | null | undefined} Child */
import { say, worded } from "./words.js";

/**
 * @template {keyof HTMLElementTagNameMap} K
 * @param {K} tag
 * @param {string | Partial<HTMLElementTagNameMap[K]>} properties A string is its class.
 * @param {Child[]} children
 */
export function make(tag, properties = {}, ...children) {
  const element = document.createElement(tag);
  Object.assign(element, typeof properties === "string" ? { className: properties } : properties);
  return fill(element, ...children);
}

/**
 * @template {Element} E
 * @param {E} element
 * @param {Child[]} children
 */
export function fill(element, ...children) {
  element.replaceChildren(...children.flatMap((child) => child || []));
  return element;
}

/**
 * Runs `work`, unless `element` is still busy with the last. Disabling it would lose the keyboard's place.
 * @param {Element} element
 * @param {() => unknown} work
 */
async function once(element, work) {
  if (element.ariaBusy === "true") return;
  element.ariaBusy = "true";
  try {
    await work();
  } finally {
    element.ariaBusy = null;
  }
}

/**
 * @param {Word} word
 * @param {() => unknown} work
 */
export function button(word, work, className = "") {
  const element = make("button", { type: "button", className, onclick: () => once(element, work) }, say(word));
  return element;
}

/**
 * @param {Word} word On the button that sends it.
 * @param {() => unknown} work
 * @param {Child[]} children
 */
export function form(word, work, ...children) {
  const send = make("button", "primary", say(word));
  const element = make("form", "row", ...children, send);
  element.addEventListener("submit", (event) => {
    event.preventDefault();
    void once(send, work);
  });
  return element;
}

/** @param {Partial<HTMLInputElement>} properties */
export const input = (properties = {}) =>
  make("input", { autocomplete: "off", autocapitalize: "off", spellcheck: false, ...properties });

/** @param {string} placeholder */
export const editor = (placeholder) => make("textarea", { placeholder, rows: 7, autocapitalize: "off", spellcheck: false });

/** @param {(string | [string, Word])[]} choices Each a value, with a word unless it is a name. */
export function select(...choices) {
  const option = (/** @type {string | [string, Word]} */ choice) =>
    typeof choice === "string" ? new Option(choice, choice) : worded(new Option("", choice[0]), choice[1]);
  return make("select", {}, ...choices.map(option));
}

/**
 * @param {Word} word
 * @param {HTMLElement} control
 */
export const field = (word, control, className = "") => make("label", className, say(word), control);

/**
 * @param {Word} title
 * @param {Child[]} children
 */
export const card = (title, ...children) => make("section", "card", make("h2", {}, say(title)), ...children);

/** @param {Word} word */
export const note = (word) => make("p", "note", say(word));

/**
 * @param {Word[]} headings
 * @param {Child[][]} rows
 */
export function table(headings, rows) {
  if (rows.length === 0) return note("none");
  const head = make("thead", {}, make("tr", {}, ...headings.map((word) => make("th", {}, say(word)))));
  const body = make("tbody", {}, ...rows.map((cells) => make("tr", {}, ...cells.map((cell) => make("td", {}, cell)))));
  return make("div", "scrolls", make("table", {}, head, body));
}

/** @param {{ok?: boolean, verified?: boolean}} result */
export const toneOf = ({ ok, verified }) => (ok ? (verified === false ? "unverified" : "verified") : "failed");

/** A place for results, in the words that an agent would get. */
export function outlet() {
  const element = make("pre", { className: "result", role: "status", tabIndex: 0 });
  /**
   * @template {Result} R
   * @param {R} result
   */
  const show = (result) => {
    Object.assign(element, { className: `result ${toneOf(result)}`, textContent: result.text });
    return result;
  };
  return { element, show };
}

/**
 * @param {Word} title
 * @param {string} text
 */
export function copyable(title, text) {
  const code = make("pre", {}, text);
  const copy = button("copy", async () => {
    // Over plain HTTP from another computer there is no clipboard, and the selection serves.
    getSelection()?.selectAllChildren(code);
    await navigator.clipboard.writeText(text).then(() => fill(copy, say("copied")));
  });
  return worded(make("div", { className: "copyable", role: "group" }, say(title), code, copy), title, "aria-label");
}

/**
 * Appends to a list that keeps its last `most`, and follows its end unless the reader has scrolled away.
 * @param {HTMLElement} list
 * @param {Node[]} items
 * @param {number} most
 */
export function appendTo(list, items, most) {
  const isAtTheEnd = list.scrollHeight - list.scrollTop - list.clientHeight < 40;
  list.append(...items);
  while (list.childElementCount > most) list.firstElementChild?.remove();
  if (isAtTheEnd) list.scrollTop = list.scrollHeight;
}
