// Asking before something of the person's is deleted or replaced.

/** @import { Word } from "./types" */
import { button, make } from "./dom.js";
import { say } from "./words.js";

/** A click that was meant for what was there before must agree to nothing. */
export const SETTLING_MS = 700;

/**
 * @param {Word} question
 * @param {string} subject It takes the place of `{}` in the question.
 * @param {Word} action
 * @returns {Promise<boolean>}
 */
export function confirmed(question, subject, action) {
  const asked = make("p", {}, say(question, subject));
  const dialog = make("dialog", { role: "alertdialog", ariaLabel: asked.textContent }, asked);
  const agree = Object.assign(button(action, () => dialog.close("yes"), "danger"), { disabled: true });
  const cancel = Object.assign(button("cancel", () => dialog.close()), { autofocus: true });
  dialog.append(make("div", "row", cancel, agree));
  document.body.append(dialog);
  dialog.showModal();
  setTimeout(() => (agree.disabled = false), SETTLING_MS);
  return new Promise((answer) =>
    dialog.addEventListener("close", () => {
      dialog.remove();
      answer(dialog.returnValue === "yes");
    }),
  );
}
