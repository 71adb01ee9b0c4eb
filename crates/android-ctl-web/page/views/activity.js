// What agents and people are doing, from the audit log.

/** @import { AuditEntry, View } from "../types" */
import { badge } from "../badge.js";
import { fullCard, input, make, note } from "../dom.js";
import { feed } from "../list.js";
import { toneOf } from "../results.js";
import { say, time } from "../words.js";

const entries = feed("audit", 500, "noActivity");

/** @param {AuditEntry} entry */
function line(entry) {
  const { agent, device, operation, verdict, action, commands, reason, result } = entry;
  // Nobody ends a hand-off that runs out, or leaves a question unanswered.
  const isByNobody = (verdict === "ended" && !result) || verdict === "unanswered";
  const head = [
    time(entry.time),
    !isByNobody && say(agent ? "agent" : "person"),
    badge(verdict === "ended" && result ? toneOf(entry) : verdict),
    make("span", "what", action ?? [operation, result].filter(Boolean).join(": "), operation === "shell" && commands[0] && make("code", {}, ` ${commands[0]}`)),
  ];
  const more = [device, ...commands.map((command) => `$ ${command}`), action && result, reason].filter(Boolean).join("\n");
  return make("details", agent ? "" : "by-a-person", make("summary", {}, ...head), make("pre", {}, more));
}

export const clearAudit = entries.clear;

/** @param {AuditEntry[]} audit */
export const showAudit = (audit) => entries.add(...audit.map(line));

/** @returns {View} */
export function activity() {
  const onlyAgents = input({ type: "checkbox", onchange: () => entries.element.classList.toggle("only-agents", onlyAgents.checked) });
  return { element: fullCard("feed", note("feedHelp"), make("label", "check", onlyAgents, say("onlyAgents")), entries.element) };
}
