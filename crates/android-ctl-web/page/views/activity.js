// What agents and people are doing, from the audit log, and handing off.

/** @import { AuditEntry, View } from "../types" */
import { appendTo, card, fill, input, make, note } from "../dom.js";
import { handOffCard } from "../handoff.js";
import { say } from "../words.js";

const MOST_ENTRIES = 500;
/** @type {Record<string, string | undefined>} */
const TONES = { refused: "failed", declined: "failed", unanswered: "failed", asked: "unverified", handed_off: "unverified" };

const feed = make("div", { className: "lines feed", role: "log", tabIndex: 0 });

/** @param {AuditEntry} entry */
function line({ time, agent, device, operation, verdict, action, commands, reason, result }) {
  const head = [
    make("time", {}, new Date(time).toLocaleTimeString("en-GB")),
    say(agent ? "agent" : "person"),
    make("span", `badge ${TONES[verdict] ?? ""}`, verdict.replace("_", " ")),
    make("span", {}, action ?? `${operation}: ${result ?? ""}`),
  ];
  const more = [device, ...commands.map((command) => `$ ${command}`), reason].filter(Boolean).join("\n");
  return make("details", agent ? "" : "by-a-person", make("summary", {}, ...head), make("pre", {}, more));
}

export const clearFeed = () => fill(feed);

/** @param {AuditEntry[]} entries */
export const showNews = (entries) => appendTo(feed, entries.map(line), MOST_ENTRIES);

/** @returns {View} */
export function activity() {
  const onlyAgents = input({ type: "checkbox", onchange: () => feed.classList.toggle("only-agents", onlyAgents.checked) });
  return {
    element: make("div", "stack", card("feed", note("feedHelp"), make("label", "check", onlyAgents, say("onlyAgents")), feed), handOffCard()),
    enter: () => (feed.scrollTop = feed.scrollHeight),
  };
}
