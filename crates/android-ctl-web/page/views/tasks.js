// Work in the background, on every device.

/** @import { Listing, Result, Task, View } from "../types" */
import { button, card, field, fill, form, input, make, outlet, table } from "../dom.js";
import { call, repeat } from "../link.js";

/** @returns {View} */
export function tasks() {
  const [list, result, output] = [make("div"), outlet(), outlet()];
  const [operation, parameters] = [input({ required: true, placeholder: "shell" }), input({ placeholder: '{"command": "ls"}' })];
  let [shown, chosen] = ["", ""];

  /** @param {Task} task */
  const row = ({ id, device, operation: name, state }) => [
    make("code", {}, id),
    name,
    device,
    make("span", `badge ${state}`, state),
    make(
      "div",
      "row",
      button("output", () => ((chosen = id), refresh())),
      state === "running" && button("cancel", async () => result.show(await call("cancel_task", { id }, { device }))),
    ),
  ];
  const refresh = async () => {
    /** @type {Result<Listing<Task>>} */
    const listed = await call("list_tasks");
    if (!listed.ok) return void result.show(listed);
    const now = JSON.stringify(listed.data.items.map(({ id, state }) => [id, state]));
    if (now !== shown) fill(list, table(["id", "operation", "device", "state", "actions"], listed.data.items.map(row)));
    shown = now;
    const printed = chosen && (await call("task_output", { id: chosen }));
    if (printed && printed.text !== output.element.textContent) output.show(printed);
  };
  const submit = async () => {
    result.show(await call("submit_task", { operation: operation.value.trim(), arguments: parameters.value.trim() || null }));
    await refresh();
  };
  const starting = form("start", submit, field("operation", operation), field("arguments", parameters, "grows"));
  return { element: card("tasks", starting, result.element, list, output.element), enter: (signal) => repeat(signal, 1000, refresh) };
}
