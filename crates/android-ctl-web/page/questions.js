// The questions that wait for a person, in any of this user's processes.

/** @import { Question, Word } from "./types" */
import { badge } from "./badge.js";
import { SETTLING_MS } from "./confirm.js";
import { button, make } from "./dom.js";
import { request } from "./link.js";
import { keyedList } from "./list.js";
import { outlet } from "./results.js";
import { say } from "./words.js";

export const questionList = make("div", { className: "questions", ariaLive: "assertive" });
/** Where the focus was before it came here. @type {EventTarget | null} */
let origin = null;
let shownIds = "";
let settling = 0;

questionList.addEventListener("focusin", ({ relatedTarget }) => {
  if (relatedTarget instanceof Node && !questionList.contains(relatedTarget)) origin = relatedTarget;
});

/** @param {Question} question */
function cardFor({ text, request: { id, risk, operation, package: app, can_stand: canStand } }) {
  const trouble = outlet();
  /**
   * @param {Word} word
   * @param {string} answer
   */
  const choice = (word, answer, className = "approves") =>
    button(word, async () => trouble.show(await request("answer", { question: id, answer }, { device: null })), className);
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
    make("h2", {}, say("question"), " ", badge(risk)),
    make("pre", { tabIndex: 0 }, text),
    make("div", "row", choice("decline", "decline", ""), choice("approve", "approve", "approves primary"), canStand && standing),
    trouble.element,
  );
}

const home = () => (origin instanceof HTMLElement && origin.checkVisibility() ? origin : questionList);
const show = keyedList(questionList, (/** @type {Question} */ question) => question.request.id, cardFor, home);

/** @param {Question[]} questions */
export function showQuestions(questions) {
  const ids = questions.map((question) => question.request.id).join();
  if (ids === shownIds) return;
  shownIds = ids;
  show(questions);
  // The cards have moved under the pointer. A disabled button would lose the keyboard's focus.
  const lock = (/** @type {string | null} */ ariaDisabled) => questionList.querySelectorAll(".approves").forEach((one) => Object.assign(one, { ariaDisabled }));
  lock("true");
  clearTimeout(settling);
  settling = setTimeout(() => lock(null), SETTLING_MS);
  document.title = questions.length ? `(${questions.length}) android-ctl` : "android-ctl";
}
