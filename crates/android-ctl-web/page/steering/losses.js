// The notice of input that did not reach the phone as it was meant. No later result takes it away.

/** @import { Input, Result, Word } from "../types" */
import { button, fill, make } from "../dom.js";
import { outlet } from "../results.js";
import { isWord, say } from "../words.js";
import { isTyping, join, movesFocus } from "./input.js";

/** @typedef {{cause?: HTMLElement, doubtful: Input[], unsent: Input[], isAltered?: boolean}} Loss */

/**
 * @param {Input} input
 * @param {boolean} showsText It may be a password.
 */
function describe({ name, parameters: { text, key, times } }, showsText) {
  if (typeof text === "string") {
    const length = [...text].length;
    return make("li", {}, say(length === 1 ? "oneCharacter" : "characters", length), showsText && " ", showsText && make("code", {}, text));
  }
  const word = `lost_${name}`;
  return make("li", {}, isWord(word) ? say(word, String(key)) : name, times !== undefined && ` ×${times}`);
}

/** @param {Result | Word} cause */
function causeOf(cause) {
  if (typeof cause === "string") return make("p", {}, say(cause));
  const place = outlet();
  place.show(cause);
  return place.element;
}

/** @param {Loss} loss */
const inputsOf = ({ doubtful, unsent }) => [...doubtful, ...unsent];

/** @param {() => void} onDismiss */
export function lossNotice(onDismiss) {
  /** @type {Loss[]} */
  let losses = [];
  /** What lets keys through again. If the focus is in doubt, only choosing a field does. @type {"goOn" | "field" | undefined} */
  let heldUntil;
  let showsText = false;
  const [list, advice] = [make("div", "losses"), make("p")];
  const reveal = button("showText", () => ((showsText = true), render(), dismiss.focus()));
  const dismiss = button("goOn", () => {
    [losses, showsText] = [[], false];
    if (heldUntil === "goOn") heldUntil = undefined;
    render();
    onDismiss();
  });
  const element = make("div", { className: "loss unverified", role: "alert", hidden: true }, list, make("div", "row", advice, reveal, dismiss));

  /**
   * @param {Word} word
   * @param {Input[]} inputs
   */
  const line = (word, inputs) =>
    inputs.length > 0 && make("div", word, make("strong", {}, say(word)), " ", make("ul", {}, ...inputs.map((input) => describe(input, showsText))));
  const render = () => {
    element.hidden = losses.length === 0;
    const parts = losses.toReversed().map(({ cause, doubtful, unsent, isAltered }) =>
      make("div", {}, isAltered && make("strong", {}, say("altered")), line("doubtful", doubtful), line("unsent", unsent), cause),
    );
    fill(list, ...parts);
    fill(advice, heldUntil && say(heldUntil === "field" ? "keysHeldForField" : "keysHeld"));
    fill(dismiss, say(heldUntil === "goOn" ? "goOn" : "close"));
    reveal.hidden = showsText || !losses.flatMap(inputsOf).some(({ name }) => name === "type_text");
  };

  return {
    element,
    /** @param {Input} input Tab starts from a field that is in doubt, so it counts only once the notice has been closed. */
    holdsBack: (input) => heldUntil !== undefined && isTyping(input) && !(movesFocus(input) && element.hidden),
    /** The person has paused and gone on, and so has seen it. A loss that has nothing to type again can go. */
    releaseKeys() {
      heldUntil = undefined;
      losses = losses.filter((loss) => loss.isAltered || inputsOf(loss).some(isTyping));
      render();
    },
    /**
     * @param {Input} input
     * @param {Result | Word} cause
     * @param {boolean} isFocusInDoubt
     */
    add(input, cause, isFocusInDoubt) {
      const isUnsent = typeof cause === "string" || cause.problem?.sent === false;
      losses.push({ cause: causeOf(cause), doubtful: isUnsent ? [] : [input], unsent: isUnsent ? [input] : [] });
      heldUntil = isFocusInDoubt || movesFocus(input) || heldUntil === "field" ? "field" : "goOn";
      showsText = false;
      render();
    },
    /** @param {Input} input */
    addUnsent(input) {
      if (losses.length === 0 || losses.at(-1)?.isAltered) losses.push({ doubtful: [], unsent: [] });
      const unsent = losses.at(-1)?.unsent;
      if (!join(unsent?.at(-1), input)) unsent?.push(input);
      heldUntil = movesFocus(input) ? "field" : (heldUntil ?? "goOn");
      showsText = false;
      render();
    },
    /** @param {Result} result It says what the field holds now, so it replaces one that came just before. */
    addAltered(result) {
      if (losses.at(-1)?.isAltered) losses.pop();
      losses.push({ cause: causeOf(result), doubtful: [], unsent: [], isAltered: true });
      render();
    },
  };
}
