// The page's own words, in the chosen language.

/** @import { Word } from "./types" */
import { en } from "./words/en.js";
import { zh } from "./words/zh.js";

const isChinese = () => (localStorage.getItem("language") ?? navigator.language).startsWith("zh");

/**
 * @param {string} key
 * @returns {key is Word}
 */
export const isWord = (key) => Object.hasOwn(en, key);

/** @type {WeakMap<Element, () => void>} */
const writers = new WeakMap();

/**
 * Calls `write` now and whenever the language changes.
 * @template {Element} E
 * @param {E} element
 * @param {() => unknown} write
 */
function localized(element, write) {
  const earlier = writers.get(element);
  writers.set(element, () => (earlier?.(), write()));
  write();
  return element;
}

/** @param {Word} word */
const translated = (word) => (isChinese() ? zh : en)[word];

/**
 * Puts a word in an attribute, or else as the text.
 * @template {Element} E
 * @param {E} element
 * @param {Word} word
 * @param {string} [attribute]
 */
export const worded = (element, word, attribute) =>
  localized(element, () => (attribute ? element.setAttribute(attribute, translated(word)) : (element.textContent = translated(word))));

/**
 * @param {Word} word
 * @param {string | number} value It takes the place of `{}`.
 */
export function say(word, value = "") {
  const element = document.createElement("span");
  return localized(element, () => (element.textContent = translated(word).replace("{}", () => value.toLocaleString("en"))));
}

/** @param {string} moment In RFC 3339. It is shown with its date, in the reader's time zone. */
export function time(moment) {
  const element = Object.assign(document.createElement("time"), { dateTime: moment });
  const write = () => (element.textContent = new Date(moment).toLocaleString(isChinese() ? "zh" : "en-GB", { dateStyle: "medium", timeStyle: "medium" }));
  return localized(element, write);
}

export function applyLanguage() {
  document.documentElement.lang = isChinese() ? "zh-Hans" : "en";
  for (const element of document.querySelectorAll("*")) writers.get(element)?.();
}

export function switchLanguage() {
  localStorage.setItem("language", isChinese() ? "en" : "zh");
  applyLanguage();
}
