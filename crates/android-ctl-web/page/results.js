// Showing results, and taking them away when they no longer hold.
//
// A result is stale if its request's signal has ended, or another device has been chosen, before it came. It is then not
// shown. What is shown goes when another device is chosen, and an error about a broken link or a halt goes when that is over.

/** @import { Ending } from "./types" */
import { fill, make } from "./dom.js";
import { HALT_HINT, hintFor } from "./hints.js";

const LINK_ERRORS = ["disconnected", "no_device", "adb_unavailable"];

/** @param {{ok?: boolean, verified?: boolean}} result */
export const toneOf = ({ ok, verified }) => (ok ? (verified === false ? "unverified" : "verified") : "failed");

/** @param {Ending} result */
export const isLinkError = ({ problem }) => LINK_ERRORS.includes(problem?.code ?? "");

/**
 * Marks an element whose content is about the chosen device.
 * @template {HTMLElement} E
 * @param {E} element
 */
export function perishable(element) {
  element.dataset.perishable = "";
  return element;
}

/** @param {string} selector */
const empty = (selector) => document.querySelectorAll(selector).forEach((element) => fill(element));
addEventListener("devicechange", () => empty("[data-perishable]"));
addEventListener("recovered", () => empty("[data-perishable].link-error"));
addEventListener("resumed", () => empty("[data-perishable].halt-error"));

/**
 * @param {HTMLElement} element
 * @param {Ending} result
 * @param {boolean} namesOperations
 */
function write(element, result, namesOperations) {
  const text = result.hint ? result.text.replace(`\nhint: ${result.hint}`, "") : result.text;
  const hint = text && result.hint && hintFor(result.hint, namesOperations);
  element.className = `result ${toneOf(result)}`;
  element.classList.toggle("link-error", isLinkError(result));
  element.classList.toggle("halt-error", result.hint?.includes(HALT_HINT) === true);
  return fill(element, text, hint && make("em", {}, hint));
}

/**
 * A result that stays, as in a transcript. It has the words that an agent would get, and a hint for this page.
 * @param {Ending} result
 */
export const verdict = (result, { namesOperations = false } = {}) => write(make("pre", { tabIndex: 0 }), result, namesOperations);

/** A place for the latest result. With `namesOperations`, the reader has a form for operations and their arguments. */
export function outlet({ namesOperations = false } = {}) {
  const element = perishable(make("pre", { className: "result", role: "status", tabIndex: 0 }));
  let shown = "";
  /**
   * @template {Ending} R
   * @param {R} result
   */
  const show = (result) => {
    // Writing the same again would end the reader's selection.
    const isNew = !element.firstChild || shown !== toneOf(result) + result.text;
    if (isNew && !result.stale) {
      shown = toneOf(result) + result.text;
      write(element, result, namesOperations);
    }
    return result;
  };
  /**
   * For a request whose success shows elsewhere.
   * @template {Ending} R
   * @param {R} result
   */
  const showError = (result) => (show(result.ok ? { ...result, text: "" } : result), result);
  return { element, show, showError, clear: () => void fill(element) };
}
