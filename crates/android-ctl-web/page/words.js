// The page's own words, in the chosen language.

/** @import { Word } from "./types" */
import { en } from "./words/en.js";
import { zh } from "./words/zh.js";

const isChinese = () => (localStorage.getItem("language") ?? navigator.language).startsWith("zh");

/** @param {Word} word */
export const translated = (word) => (isChinese() ? zh : en)[word];

/** @type {WeakMap<Element, () => void>} */
const writers = new WeakMap();

/**
 * Puts a word in an attribute, or else as the text, now and whenever the language changes.
 * @template {Element} E
 * @param {E} element
 * @param {Word} word
 * @param {string} [attribute]
 */
export function worded(element, word, attribute) {
  const earlier = writers.get(element);
  const write = () => {
    earlier?.();
    if (attribute) element.setAttribute(attribute, translated(word));
    else element.textContent = translated(word);
  };
  writers.set(element, write);
  write();
  return element;
}

/** @param {Word} word */
export const say = (word) => worded(document.createElement("span"), word);

export function applyLanguage() {
  document.documentElement.lang = isChinese() ? "zh-Hans" : "en";
  for (const element of document.querySelectorAll("*")) writers.get(element)?.();
}

export function switchLanguage() {
  localStorage.setItem("language", isChinese() ? "en" : "zh");
  applyLanguage();
}
