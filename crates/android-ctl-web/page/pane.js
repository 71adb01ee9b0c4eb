// A card above a list, which shows more of one row until it is closed.

/** @import { Child } from "./types" */
import { button, fill, make } from "./dom.js";
import { renewable } from "./link.js";

export function pane() {
  const element = make("section", { className: "card pane", hidden: true, tabIndex: -1 });
  const renew = renewable();
  /** @type {Element | null} */
  let opener = null;
  const close = () => {
    renew();
    fill(element).hidden = true;
    if (opener instanceof HTMLElement) opener.focus();
  };
  /**
   * @param {string} title
   * @param {(signal: AbortSignal) => Child} contentOf The signal ends when the pane shows something else, or closes.
   */
  const open = (title, contentOf) => {
    opener = document.activeElement;
    fill(element, make("div", "heading", make("h2", {}, title), button("close", close)), contentOf(renew())).hidden = false;
    element.focus({ preventScroll: true });
    element.scrollIntoView();
  };
  return { element, open };
}
