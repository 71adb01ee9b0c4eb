// The first run: from `doctor` to an MCP client that works.

/** @import { Check, Result, View } from "../types" */
import { badge } from "../badge.js";
import { copyable } from "../copyable.js";
import { button, card, field, fill, make, note, select } from "../dom.js";
import { keepDrafts } from "../drafts.js";
import { call, chooseDevice, pause, renewable, request } from "../link.js";
import { outlet, perishable } from "../results.js";
import { safetyNote } from "../safety.js";
import { say } from "../words.js";

/** @param {Check} check */
function line({ name, ok, required, finding, remedy }) {
  const state = ok ? "works" : required ? "fails" : "optional";
  return make("li", {}, badge(state), make("strong", {}, name), make("span", {}, finding, remedy && !ok && make("em", {}, remedy)));
}

/** @returns {Required<View>} */
function agentCard() {
  const client = select("claude-code", "claude-desktop", "cursor", "vscode", "codex", "devin", "windsurf", ["generic", "otherClient"]);
  const [entry, result, rights, renew] = [perishable(make("div")), outlet(), safetyNote("agent"), renewable()];
  keepDrafts("guide", { client });
  /** @param {boolean} writes */
  const setUp = async (writes) => {
    /** @type {Result<{entry: string, file: string | null}>} */
    const reply = await request("set_up_agent", { client: client.value, writes }, { signal: renew() });
    if (reply.stale) return;
    // The entry follows the first line of the text, and has a place of its own.
    result.show(reply.ok ? { ...reply, text: reply.data.file ? (reply.text.split("\n")[0] ?? "") : "" } : reply);
    const text = reply.ok ? reply.data.entry : reply.problem.entry;
    fill(entry, text && copyable("entry", text));
    write.hidden = !reply.ok || !reply.data.file;
  };
  const write = button("writeEntry", () => setUp(true), "primary");
  client.addEventListener("change", () => setUp(false));
  return {
    element: card("stepAgent", rights.element, make("div", "row", field("client", client), write), result.element, entry),
    enter: (signal) => Promise.all([rights.load(signal), setUp(false)]),
  };
}

/** @returns {View} */
export function guide() {
  const [checks, trouble, agent] = [perishable(make("ul", "checks")), outlet(), agentCard()];
  const works = make("p", { className: "verified", hidden: true }, say("deviceWorks"));
  const useVirtual = button("useVirtual", () => chooseDevice("virtual"), "primary");
  const help = make("div", { className: "stack", hidden: true }, note("attachHelp"), make("div", "row", useVirtual));
  /** @param {AbortSignal} signal */
  const examine = async (signal) => {
    /** @type {Result<{checks: Check[]}>} */
    const result = await call("doctor", {}, { signal });
    if (result.stale) return false;
    const found = result.ok ? result.data.checks : result.problem.checks;
    trouble.show(found ? { ...result, text: "" } : result);
    fill(checks, ...(found ?? []).map(line));
    [works.hidden, help.hidden] = [!result.ok, result.ok];
    return result.ok;
  };
  return {
    element: make("div", "stack", card("stepDevice", checks, trouble.element, works, help), agent.element, card("stepWatch", note("watchHelp"))),
    async enter(signal) {
      works.hidden = true;
      void agent.enter(signal);
      while (!signal.aborted && !(await examine(signal))) await pause(3000);
    },
  };
}
