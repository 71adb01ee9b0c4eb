// Giving a model a goal, and watching its steps.

/** @import { Ending, Model, Result, Turn, View } from "../types" */
import { confirmed } from "../confirm.js";
import { button, field, fill, form, fullCard, input, make, note } from "../dom.js";
import { keep, keepDrafts } from "../drafts.js";
import { exporter } from "../exporter.js";
import { request } from "../link.js";
import { feed } from "../list.js";
import { toneOf, verdict } from "../results.js";
import { safetyNote } from "../safety.js";
import { say } from "../words.js";

/** @typedef {Turn | {type: "goal", text: string} | {type: "cut"} | {type: "ending", result: Ending, goal: string, session?: string | null}} Entry */

const MOST_ENTRIES = 400;
/** With this, a full transcript fits in what a tab may store. */
const LONGEST_KEPT = 4000;

/** @param {Entry} entry */
function item(entry) {
  switch (entry.type) {
    case "goal":
      return make("p", "goal", entry.text);
    case "cut":
      return note("goalCut");
    case "said":
      return make("p", "said", make("i", {}, say("modelSays")), " ", entry.text);
    case "step": {
      const [first, ...rest] = entry.text.split("\n");
      return make("details", `step ${toneOf(entry)}`, make("summary", {}, `${entry.number}. ${first}`), make("pre", {}, rest.join("\n")));
    }
    case "ending": {
      const [{ session, goal }, place] = [entry, make("div")];
      return make("div", "stack", verdict(entry.result), session && fill(place, button("exportTest", () => fill(place, exporter(session, goal)))));
    }
  }
}

/** @param {Entry} entry */
const shortened = (entry) => ("text" in entry && entry.text.length > LONGEST_KEPT ? { ...entry, text: `${entry.text.slice(0, LONGEST_KEPT)}…` } : entry);

/** @returns {View} */
export function chat() {
  const [transcript, rights] = [feed("transcript", MOST_ENTRIES, "noGoals"), safetyNote("agent")];
  const [goal, expect] = [input({ required: true }), input()];
  const steps = input({ type: "number", min: "1", max: "100", value: "10", required: true });
  const unset = make("p", { className: "banner unverified", hidden: true }, say("noModel"), make("a", { href: "#/settings" }, say("chooseModel")));
  keepDrafts("chat", { goal, expect, steps });

  /** @type {Entry[]} */
  let entries = [];
  const add = (/** @type {Entry[]} */ more) => {
    entries = [...entries, ...more].slice(-MOST_ENTRIES);
    transcript.add(...more.map(item));
  };
  /** @type {AbortController | undefined} */
  let running;
  // The server stops a goal with its link.
  add(keep("chat.transcript", () => /** @type {Entry[]} */ ([...entries.map(shortened), ...(running ? [{ type: "cut" }] : [])])) ?? []);
  addEventListener("beforeunload", (event) => running && event.preventDefault());

  const stop = button("stop", () => running?.abort(), "danger");
  stop.ariaDisabled = "true";
  const clear = button("clear", async () => {
    if (entries.length === 0 || !(await confirmed("askClearChat", "", "clear"))) return;
    entries = [];
    transcript.clear();
  });
  const pursue = async () => {
    const wanted = { goal: goal.value, steps: steps.valueAsNumber, expect: expect.value.trim() || null };
    running = new AbortController();
    stop.ariaDisabled = null;
    add([{ type: "goal", text: wanted.goal }]);
    /** @type {Result<{session: string | null}>} */
    const result = await request("chat", wanted, { signal: running.signal, onUpdates: add });
    running = undefined;
    stop.ariaDisabled = "true";
    const { ok, verified, text, hint } = result;
    add([{ type: "ending", result: { ok, verified, text, hint }, goal: wanted.goal, session: result.ok ? result.data.session : result.problem.session }]);
    // A goal that was not reached stays, to be tried again.
    if (ok && goal.value === wanted.goal) goal.value = expect.value = "";
  };
  const asking = form("go", pursue, [field("goal", goal, "whole"), field("expected", expect, "grows"), field("stepLimit", steps, "narrow")], [stop, clear]);
  return {
    element: fullCard("chat", make("div", "help", note("chatHelp"), rights.element), unset, transcript.element, asking),
    async enter(signal) {
      void rights.load(signal);
      /** @type {Result<Model | null>} */
      const model = await request("model", { action: "show" });
      unset.hidden = !model.ok || model.data !== null;
    },
  };
}
