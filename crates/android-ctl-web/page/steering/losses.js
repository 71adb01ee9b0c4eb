// The notice of input that did not reach the phone as it was meant. No later result takes it away.

/** @import { Input, Result, Word } from "../types" */
import { button, fill, make } from "../dom.js";
import { outlet } from "../results.js";
import { isWord, say } from "../words.js";
import { isTyping, join } from "./input.js";

/** @typedef {{cause: HTMLElement, doubtful: Input[], unsent: Input[], isAltered?: boolean}} Loss */

/**
 * @param {Input} input
 * @param {boolean} showsText It may be a password.
 */
function describe({ name, parameters: { text, key, times } }, showsText) {
  if (typeof text === "string") {
    const length = [...text].length;
    return make("li", {}, say(length === 1 ? "oneCharacter" : "characters", length), showsText && " ", showsText && make("code", {}, text));
  }
  const word = `input_${name}`;
  return make("li", {}, isWord(word) ? say(word, String(key)) : name, times !== undefined && ` ×${times}`);
}

/** @param {Result} result */
function causeOf(result) {
  const cause = outlet();
  cause.show(result);
  return cause.element;
}

/** @param {() => void} onDismiss */
export function lossNotice(onDismiss) {
  /** @type {Loss[]} */
  let losses = [];
  let [holdsKeys, showsText] = [false, false];
  const [list, advice] = [make("div", "losses"), make("p")];
  const reveal = button("showText", () => ((showsText = true), render(), dismiss.focus()));
  const dismiss = button("goOn", () => {
    [losses, holdsKeys, showsText] = [[], false, false];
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
    fill(advice, holdsKeys && say("keysHeld"));
    reveal.hidden = showsText || !losses.some(({ doubtful, unsent }) => [...doubtful, ...unsent].some(({ name }) => name === "type_text"));
  };

  return {
    element,
    holdsKeys: () => holdsKeys,
    /** The person has paused and clicked again, and so has seen it. A loss that has nothing to type again can go. */
    releaseKeys() {
      holdsKeys = false;
      losses = losses.filter(({ doubtful, unsent, isAltered }) => isAltered || [...doubtful, ...unsent].some(isTyping));
      render();
    },
    /**
     * @param {Input} input
     * @param {Result} [failure] Without one, the screen had changed under a touch.
     */
    add(input, failure) {
      const isUnsent = !failure || (!failure.ok && failure.problem.sent === false);
      const cause = failure ? causeOf(failure) : make("p", {}, say("screenMoved"));
      losses.push({ cause, doubtful: isUnsent ? [] : [input], unsent: isUnsent ? [input] : [] });
      [holdsKeys, showsText] = [true, false];
      render();
    },
    /** @param {Input} input */
    addUnsent(input) {
      const unsent = losses.findLast(({ isAltered }) => !isAltered)?.unsent;
      if (!join(unsent?.at(-1), input)) unsent?.push(input);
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
