// Commands in the device's shell, each judged by the gate.

/** @import { Line, Result, View } from "../types" */
import { appendTo, button, card, field, form, input, make, note, outlet } from "../dom.js";
import { call, pause, request } from "../link.js";

const MOST_ITEMS = 300;
const LONGEST_OUTPUT = 100_000;

/** @returns {View} */
export function shell() {
  const [command, lines] = [input({ required: true }), make("div", { className: "lines log", role: "log", tabIndex: 0 })];
  /** @type {string[]} */
  const earlier = [];
  let [running, recalled] = [new AbortController(), 0];
  const stop = Object.assign(button("stop", () => running.abort(), "danger"), { disabled: true });
  const add = (/** @type {Node[]} */ ...items) => appendTo(lines, items, MOST_ITEMS);
  /** @param {Result} result */
  const conclude = (result) => {
    const ending = outlet();
    // Its output has been shown already.
    ending.show({ ...result, text: result.closing ?? result.text });
    add(ending.element);
  };

  const run = async () => {
    const [text, output] = [command.value, make("div")];
    [running, stop.disabled, command.value, recalled] = [new AbortController(), false, "", earlier.push(text)];
    add(make("div", "command", `$ ${text}`), output);
    const onUpdates = async (/** @type {Line[]} */ updates) => {
      output.textContent = (output.textContent + updates.map(({ line }) => line).join("")).slice(-LONGEST_OUTPUT);
      lines.scrollTop = lines.scrollHeight;
      await pause(30);
    };
    conclude(await call("shell", { command: text }, { signal: running.signal, onUpdates }));
    stop.disabled = true;
  };
  const plan = async () => conclude(await request("call", { name: "shell", arguments: { command: command.value }, dry_run: true }));
  command.addEventListener("keydown", (event) => {
    const step = { ArrowUp: -1, ArrowDown: 1 }[event.key];
    if (!step) return;
    event.preventDefault();
    recalled = Math.max(0, Math.min(earlier.length, recalled + step));
    command.value = earlier[recalled] ?? "";
  });
  const asking = form("run", run, field("command", command, "grows"));
  asking.append(button("dryRun", plan), stop);
  return { element: card("shell", note("shellHelp"), lines, asking) };
}
