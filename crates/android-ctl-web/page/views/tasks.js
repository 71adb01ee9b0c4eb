// Work in the background, on every device.

/** @import { Listing, Result, Task, View } from "../types" */
import { badge } from "../badge.js";
import { downloadButton, downloadLink } from "../copyable.js";
import { button, card, field, form, input, make, note } from "../dom.js";
import { keepDrafts } from "../drafts.js";
import { call, repeat, request } from "../link.js";
import { followingTheEnd, liveList, row } from "../list.js";
import { pane } from "../pane.js";
import { isLinkError, outlet, verdict } from "../results.js";
import { time } from "../words.js";

const RESULTS_AT_ONCE = 10;
/** All that a task keeps. */
const OUTPUT_BYTES = 256 * 1024;

/** The list has no results, so each is read once, when its task has ended. @type {Map<string, Task>} */
const ended = new Map();

/** @param {Task} task */
async function readResult(task) {
  /** @type {Result<Task>} */
  const status = await request("task", { task: task.id });
  if (status.ok) ended.set(task.id, status.data);
  else if (!isLinkError(status)) ended.set(task.id, { ...task, summary: status.text, result: status });
}

/** @param {AbortSignal} signal */
async function load(signal) {
  /** @type {Result<Listing<Task>>} */
  const listed = await call("list_tasks", {}, { signal });
  const unread = listed.ok ? listed.data.items.filter(({ id, state }) => state !== "running" && !ended.has(id)) : [];
  await Promise.all(unread.slice(-RESULTS_AT_ONCE).map(readResult));
  return { ...listed, stale: listed.stale || signal.aborted };
}

/**
 * @param {string} id
 * @param {AbortSignal} signal
 */
function outputOf(id, signal) {
  const [text, trouble] = [make("pre", { className: "result", tabIndex: 0 }), outlet()];
  const [cut, nothing] = [note("earlierCut"), note("noOutput")];
  const download = downloadButton(`task_${id}.txt`, () => text.textContent);
  let hasEnded = false;
  cut.hidden = nothing.hidden = download.hidden = true;
  const element = make("div", "stack", trouble.element, cut, nothing, text, make("div", "row", download));
  void repeat(signal, 1000, async () => {
    // The pane may stay open behind another view.
    if (hasEnded || (element.isConnected && !element.checkVisibility())) return;
    /** @type {Result<{text: string, dropped_bytes: number, state: string}>} */
    const result = trouble.showError(await call("task_output", { id, limit: OUTPUT_BYTES }, { signal }));
    if (!result.ok) return;
    hasEnded = result.data.state !== "running";
    cut.hidden = result.data.dropped_bytes === 0;
    nothing.hidden = !(download.hidden = result.data.text === "");
    if (text.textContent !== result.data.text) followingTheEnd(text, () => (text.textContent = result.data.text));
  });
  return element;
}

/** @returns {View} */
export function tasks() {
  const [trouble, opened] = [outlet({ namesOperations: true }), pane()];
  const [operation, parameters] = [input({ required: true, placeholder: "record_screen" }), input({ placeholder: '{"seconds": 3}' })];
  keepDrafts("tasks", { operation, parameters });

  /** @param {Promise<Result>} change The list then says how the task stands. */
  const conclude = async (change) => {
    trouble.showError(await change);
    await list.refresh();
  };
  /** @param {Task} task */
  const rowOf = ({ id, device, operation: name, state, started, progress, summary, result, file }) =>
    row(
      [name, badge(state)],
      [time(started), device, id, state !== "done" && progress],
      [summary && verdict({ ok: false, ...result, text: summary }, { namesOperations: true })],
      [
        button("output", () => opened.open(`${name} ${id}`, (signal) => outputOf(id, signal))),
        state === "running" && button("cancel", () => conclude(call("cancel_task", { id }, { device }))),
        file && downloadLink(file.address, file.name),
      ],
    );
  const list = liveList({
    load,
    itemsOf: ({ items }) => items.toReversed().map((task) => ended.get(task.id) ?? task),
    keyOf: ({ id }) => id,
    rowOf,
    none: "noTasks",
    everyMs: 1000,
  });
  const submit = () => conclude(call("submit_task", { operation: operation.value.trim(), arguments: parameters.value.trim() || null }));
  const starting = form("start", submit, [field("operation", operation), field("arguments", parameters, "grows")]);
  return { element: make("div", "stack", opened.element, card("tasks", note("tasksHelp"), starting, trouble.element, list.element)), enter: list.follow };
}
