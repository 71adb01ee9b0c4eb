// Building the page. Whatever comes from a device, a program or a model is appended as text.

/** @import { Child, Word } from "./types" */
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
 * Runs `work`, unless `element` is locked or still busy with the last. Disabling it would lose the keyboard's place.
 * @param {Element} element
 * @param {() => unknown} work
 */
async function once(element, work) {
  if (element.ariaBusy || element.ariaDisabled) return;
  element.ariaBusy = "true";
  try {
    await work();
  } finally {
    element.ariaBusy = null;
  }
}

// A held Enter would press a button, or send a form, again and again.
addEventListener("keydown", (event) => event.repeat && event.key === "Enter" && !(event.target instanceof HTMLTextAreaElement) && event.preventDefault());

/**
 * A double click counts once, since its second half may land on whatever the first has brought there.
 * @param {Word} word
 * @param {() => unknown} work
 */
export function button(word, work, className = "") {
  const element = make("button", { type: "button", className, onclick: ({ detail }) => detail > 1 || once(element, work) }, say(word));
  return element;
}

/**
 * @param {Word} word On the button that sends it.
 * @param {() => unknown} work
 * @param {Child[]} fields
 * @param {Child[]} buttons Those that follow it.
 */
export function form(word, work, fields, buttons = []) {
  const send = make("button", { className: "primary", onclick: ({ detail }) => detail < 2 }, say(word));
  const waiting = make("p", { className: "note whole", role: "status" });
  const element = make("form", "row", ...fields, make("div", "row", send, ...buttons), waiting);
  element.addEventListener("submit", async (event) => {
    event.preventDefault();
    if (send.ariaBusy) return void fill(waiting, say("stillBusy"));
    await once(send, work);
    fill(waiting);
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

/**
 * A card that is as high as the view, so that its last controls stay in sight.
 * @param {Word} title
 * @param {Child[]} children
 */
export const fullCard = (title, ...children) => Object.assign(card(title, ...children), { className: "card full" });

/** @param {Word} word */
export const note = (word) => make("p", "note", say(word));
