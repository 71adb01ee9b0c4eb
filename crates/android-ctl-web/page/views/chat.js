// Giving a model a goal, and watching its steps.

/** @import { Model, Result, Turn, View } from "../types" */
import { appendTo, button, card, field, fill, form, input, make, note, outlet, toneOf } from "../dom.js";
import { exporter } from "../exporter.js";
import { request } from "../link.js";
import { say } from "../words.js";

const MOST_ITEMS = 400;

/** @param {Turn} turn */
function item(turn) {
  if (turn.type === "said") return make("p", "said", make("i", {}, say("modelSays")), " ", turn.text);
  const [first, ...rest] = turn.text.split("\n");
  return make("details", `step ${toneOf(turn)}`, make("summary", {}, `${turn.number}. ${first}`), make("pre", {}, rest.join("\n")));
}

/** @returns {View} */
export function chat() {
  const transcript = make("div", { className: "lines transcript", role: "log", tabIndex: 0 });
  const [goal, expect] = [input({ required: true }), input()];
  const steps = input({ type: "number", min: "1", max: "100", value: "10", required: true });
  const unset = make("p", { className: "banner unverified", hidden: true }, say("noModel"), make("a", { href: "#/settings" }, say("settings")));
  let running = new AbortController();
  const stop = Object.assign(button("stop", () => running.abort(), "danger"), { disabled: true });
  addEventListener("beforeunload", (event) => stop.disabled || event.preventDefault());
  const add = (/** @type {Node[]} */ items) => appendTo(transcript, items, MOST_ITEMS);

  const pursue = async () => {
    const [wish, verdict] = [{ goal: goal.value, steps: steps.valueAsNumber, expect: expect.value.trim() || null }, outlet()];
    [running, stop.disabled, goal.value] = [new AbortController(), false, ""];
    add([make("p", "goal", wish.goal)]);
    /** @type {Result<{session: string | null}>} */
    const result = await request("chat", wish, { signal: running.signal, onUpdates: (/** @type {Turn[]} */ turns) => add(turns.map(item)) });
    stop.disabled = true;
    verdict.show(result);
    const session = result.ok ? result.data.session : result.problem.session;
    const exporting = make("div");
    if (session) exporting.append(button("exportTest", () => fill(exporting, exporter(session))));
    add([verdict.element, exporting]);
  };
  const asking = form("go", pursue, field("goal", goal, "whole"), field("expected", expect, "grows"), field("stepLimit", steps, "narrow"));
  asking.append(stop);
  return {
    element: card("chat", note("chatHelp"), unset, transcript, asking),
    async enter() {
      /** @type {Result<Model | null>} */
      const model = await request("model", { action: "show" });
      unset.hidden = !model.ok || model.data !== null;
    },
  };
}
