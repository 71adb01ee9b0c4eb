// The questions that wait for a person, in any of this user's processes.

/** @import { Question, Word } from "./types" */
import { button, make, outlet } from "./dom.js";
import { request } from "./link.js";
import { say } from "./words.js";

/** A click that was meant for what was there before must approve nothing. */
const SETTLING_MS = 700;

export const questionList = make("div", { className: "questions", ariaLive: "assertive" });
/** @type {Map<string, HTMLElement>} */
const cards = new Map();
let settling = 0;

/** @param {Question} question */
function cardFor({ text, request: { id, risk, operation, package: app, can_stand: canStand } }) {
  const trouble = outlet();
  /**
   * @param {Word} word
   * @param {string} answer
   */
  const choice = (word, answer, className = "approves") =>
    button(word, async () => trouble.show(await request("answer", { question: id, answer })), className);
  const standing = make(
    "details",
    {},
    make("summary", {}, say("standing")),
    make("p", {}, say("standingCovers"), " ", make("code", {}, operation), " ", app ? make("code", {}, app) : say("anyArguments")),
    make("div", "row", choice("forConnection", "approve_for_connection"), choice("always", "approve_always")),
  );
  return make(
    "section",
    "question",
    make("h2", {}, say("question"), " ", make("span", `badge ${risk}`, risk)),
    make("pre", { tabIndex: 0 }, text),
    make("div", "row", choice("decline", "decline", ""), choice("approve", "approve", "approves primary")),
    canStand && standing,
    trouble.element,
  );
}

/** @param {Question[]} questions */
export function showQuestions(questions) {
  const ids = new Set(questions.map(({ request: { id } }) => id));
  if (ids.size === cards.size && [...ids].every((id) => cards.has(id))) return;
  for (const [id, card] of cards) {
    if (!ids.has(id) && cards.delete(id)) card.remove();
  }
  for (const question of questions.filter(({ request: { id } }) => !cards.has(id))) {
    cards.set(question.request.id, questionList.appendChild(cardFor(question)));
  }
  const lock = (/** @type {boolean} */ disabled) => questionList.querySelectorAll(".approves").forEach((one) => Object.assign(one, { disabled }));
  lock(true);
  clearTimeout(settling);
  settling = setTimeout(() => lock(false), SETTLING_MS);
  document.title = ids.size ? `(${ids.size}) android-ctl` : "android-ctl";
}
