// The first run: from `doctor` to an MCP client that works.

/** @import { Check, Result, View } from "../types" */
import { button, card, copyable, field, fill, make, note, outlet, select } from "../dom.js";
import { call, chooseDevice, pause, request } from "../link.js";
import { say } from "../words.js";

/** @param {Check} check */
function line({ name, ok, required, finding, remedy }) {
  const [tone, word] = ok ? /** @type {const} */ (["verified", "works"]) : required ? /** @type {const} */ (["failed", "fails"]) : /** @type {const} */ (["", "optional"]);
  return make("li", {}, make("span", `badge ${tone}`, say(word)), make("strong", {}, name), make("span", {}, finding, remedy && !ok && make("em", {}, remedy)));
}

function agentCard() {
  const client = select("claude-code", "claude-desktop", "cursor", "vscode", "codex", "devin", "windsurf", ["generic", "otherClient"]);
  const [entry, result] = [make("div"), outlet()];
  /** @param {boolean} writes */
  const setUp = async (writes) => {
    /** @type {Result<{entry: string, file: string | null}>} */
    const reply = await request("set_up_agent", { client: client.value, writes });
    const said = reply.ok && [reply.data.file && reply.text.split("\n")[0], reply.hint].filter(Boolean).join("\n");
    result.show(said === false ? reply : { ...reply, text: said });
    fill(entry, reply.ok && copyable("entry", reply.data.entry));
    write.hidden = !reply.ok || !reply.data.file;
  };
  const write = button("writeEntry", () => setUp(true), "primary");
  client.addEventListener("change", () => setUp(false));
  const element = card("stepAgent", note("agentHelp"), make("div", "row", field("client", client), write), result.element, entry);
  return { element, preview: () => setUp(false) };
}

/** @returns {View} */
export function guide() {
  const [checks, advice, trouble, agent] = [make("ul", "checks"), make("div", "stack"), outlet(), agentCard()];
  const examine = async () => {
    /** @type {Result<{checks: Check[]}>} */
    const result = await call("doctor");
    const found = result.ok ? result.data.checks : result.problem.checks;
    trouble.show(found ? { ...result, text: "" } : result);
    fill(checks, ...(found ?? []).map(line));
    if (advice.dataset.ok !== String(result.ok)) fill(advice, ...(result.ok ? [make("p", "verified", say("deviceWorks"))] : help));
    advice.dataset.ok = String(result.ok);
    return result.ok;
  };
  const help = [note("attachHelp"), make("div", "row", button("useVirtual", () => chooseDevice("virtual"), "primary"))];
  return {
    element: make("div", "stack", card("stepDevice", checks, trouble.element, advice), agent.element, card("stepWatch", note("watchHelp"))),
    async enter(signal) {
      void agent.preview();
      while (!signal.aborted && !(await examine())) await pause(3000);
    },
  };
}
