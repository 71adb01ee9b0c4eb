// Commands in the device's shell, each judged by the gate.

/** @import { Line, Result, View } from "../types" */
import { button, field, fill, form, fullCard, input, make } from "../dom.js";
import { keep, keepDrafts } from "../drafts.js";
import { deviceName } from "../header.js";
import { call, dryRun, pause } from "../link.js";
import { feed, followingTheEnd } from "../list.js";
import { verdict } from "../results.js";
import { safetyNote } from "../safety.js";
import { say } from "../words.js";

const LONGEST_OUTPUT = 100_000;
const MOST_RECALLED = 100;

/** @returns {View} */
export function shell() {
  const [command, lines, rights] = [input({ required: true }), feed("log", 300, "noCommands"), safetyNote("destructive")];
  /** @type {string[]} */
  const earlier = keep("shell.earlier", () => earlier.slice(-MOST_RECALLED)) ?? [];
  let [running, recalled, draft] = [new AbortController(), earlier.length, ""];
  keepDrafts("shell", { command });
  const stop = button("stop", () => running.abort(), "danger");
  stop.ariaDisabled = "true";

  /**
   * @param {string} text
   * @param {(onUpdates: (updates: Line[]) => unknown) => Promise<Result>} start
   */
  const transcribe = async (text, start) => {
    const [cut, output] = [make("p", "note"), make("div", "output")];
    // The transcript outlives a change of device.
    const entry = make("div", {}, make("div", "command", `$ ${text}`, make("i", {}, deviceName())), cut, output);
    let length = 0;
    lines.add(entry);
    const result = await start(async (updates) => {
      const more = updates.map(({ line }) => line).join("");
      length += more.length;
      followingTheEnd(lines.element, () => (output.textContent = (output.textContent + more).slice(-LONGEST_OUTPUT)));
      await pause(30);
    });
    followingTheEnd(lines.element, () => {
      const dropped = length > LONGEST_OUTPUT && say("outputCut", length - LONGEST_OUTPUT);
      fill(cut, dropped && say("earlierCut"));
      // Its output has been shown already.
      entry.append(verdict({ ...result, text: result.closing ?? result.text }), ...(dropped ? [make("p", "note", dropped)] : []));
    });
    return result;
  };
  const run = async () => {
    const text = command.value;
    running = new AbortController();
    recalled = earlier.push(text);
    command.value = "";
    stop.ariaDisabled = null;
    const result = await transcribe(text, (onUpdates) => call("shell", { command: text }, { signal: running.signal, onUpdates }));
    stop.ariaDisabled = "true";
    if (!result.ok && result.problem.code === "disconnected") command.value ||= text;
  };
  const plan = () => command.reportValidity() && transcribe(command.value, () => dryRun("shell", { command: command.value }));
  command.addEventListener("keydown", (event) => {
    const step = { ArrowUp: -1, ArrowDown: 1 }[event.key];
    if (!step) return;
    event.preventDefault();
    if (recalled === earlier.length) draft = command.value;
    recalled = Math.max(0, Math.min(earlier.length, recalled + step));
    command.value = earlier[recalled] ?? draft;
  });
  const asking = form("run", run, [field("command", command, "grows")], [button("dryRun", plan), stop]);
  return { element: fullCard("shell", make("div", "help", rights.element), lines.element, asking), enter: rights.load };
}
