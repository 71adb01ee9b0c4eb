// The device's hooks, and the calls that they record.

/** @import { Hook, Listing, Result, View } from "../types" */
import { badge } from "../badge.js";
import { confirmed } from "../confirm.js";
import { debuggerCheck } from "../debugger.js";
import { button, card, editor, field, fill, form, input, make, note } from "../dom.js";
import { keepDrafts } from "../drafts.js";
import { call, repeat } from "../link.js";
import { followingTheEnd, liveList, row } from "../list.js";
import { outlet } from "../results.js";
import { say, time } from "../words.js";

/** @returns {Promise<Result<Listing<Hook>>>} */
const listHooks = (/** @type {AbortSignal | undefined} */ signal) => call("hook_list", {}, { signal });

/**
 * Whether two names may be of one method. A name that starts with a dot leaves out the app's package.
 * @param {string} one
 * @param {string} other
 */
function mayBeTheSame(one, other) {
  const [a = "", b = ""] = [one, other].map((name) => name.replace(/\s|(?<=[(,]\s*)[\w.]+\./g, ""));
  return a.endsWith(b) || b.endsWith(a);
}

/** @returns {View} */
export function hooks() {
  const [result, records, element] = [outlet(), outlet(), make("div", "stack")];
  const [app, method] = [input({ placeholder: "com.example.shop" }), input({ required: true, placeholder: "com.example.shop.Cart.add" })];
  const source = editor("function before(call) app.log(call.args[1]) end");
  const check = debuggerCheck(element);
  keepDrafts("hooks", { app, method, source });

  /**
   * @param {string} operation
   * @param {object} parameters
   */
  const change = async (operation, parameters) => {
    result.clear();
    // The list says how each hook stands now.
    result.showError(await call(operation, parameters));
    await Promise.all([list.refresh(), readRecords()]);
  };
  /** @param {Hook} hook */
  const rowOf = (hook) => {
    const on = hook.state === "off" || hook.state === "idle";
    const does = [...hook.changes, hook.source ?? ""].join("\n").trim();
    const remove = async () => (await confirmed("askDeleteHook", hook.method, "delete")) && change("hook_clear", { id: hook.id });
    return row(
      [hook.method, badge(hook.state)],
      [hook.id, hook.processes.join(", ") || hook.package, hook.last_armed && make("span", {}, say("lastArmed"), " ", time(hook.last_armed))],
      [does && make("pre", "note", does), hook.problem && make("pre", "result failed", hook.problem)],
      [button(on ? "switchOn" : "switchOff", () => change("hook_switch", { id: hook.id, on })), button("delete", remove)],
    );
  };
  const list = liveList({ load: listHooks, itemsOf: ({ items }) => items, keyOf: ({ id }) => id, rowOf, none: "noHooks", everyMs: 1000 });
  const readRecords = async (/** @type {AbortSignal | undefined} */ signal = undefined) => {
    const calls = await call("hook_records", { limit: 100 }, { signal });
    followingTheEnd(records.element, () => records.show(calls));
  };
  const add = async () => {
    const where = { package: app.value.trim() || null, method: method.value.trim() };
    const listed = result.showError(await listHooks(undefined));
    if (!listed.ok || listed.stale) return;
    const earlier = listed.data.items.find((hook) => (where.package ?? hook.package) === hook.package && mayBeTheSame(hook.method, where.method));
    if (earlier && !(await confirmed("askReplaceHook", earlier.method, "replace"))) return;
    await (source.value.trim() ? change("hook_lua", { ...where, source: source.value }) : change("hook_method", where));
  };
  const clearCalls = async () => (await confirmed("askClearCalls", "", "delete")) && change("hook_clear", { only_records: true });

  const script = make("details", { className: "whole", open: source.value !== "" }, make("summary", {}, say("withLua")), field("lua", source));
  const adding = make("div", "needs-debugger", form("setHook", add, [field("app", app), field("method", method, "grows"), script]));
  const calls = make("div", "needs-debugger", card("calls", records.element, make("div", "row", button("clearCalls", clearCalls))));
  return {
    element: fill(element, card("hooks", note("hooksHelp"), check.element, adding, result.element, list.element), calls),
    enter: (signal) => Promise.all([check.run(signal), list.follow(signal), repeat(signal, 1000, () => readRecords(signal))]),
  };
}
