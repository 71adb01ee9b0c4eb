// The device's hooks, and the calls that they record.

/** @import { Hook, Listing, Result, View } from "../types" */
import { button, card, editor, field, fill, form, input, make, note, outlet, table } from "../dom.js";
import { call, repeat } from "../link.js";
import { say } from "../words.js";

const TONES = { armed: "verified", waiting: "unverified", idle: "unverified", failed: "failed", off: "" };

/** @returns {View} */
export function hooks() {
  const [list, result, records] = [make("div"), outlet(), outlet()];
  const [app, method] = [input({ placeholder: "com.example.shop" }), input({ required: true, placeholder: "com.example.shop.Cart.add" })];
  const source = editor("function before(call) app.log(call.args[1]) end");
  let shown = "";

  /**
   * @param {string} operation
   * @param {object} parameters
   */
  const change = async (operation, parameters) => {
    result.show(await call(operation, parameters));
    await refresh();
  };
  /** @param {Hook} hook */
  const row = (hook) => {
    const on = hook.state === "off" || hook.state === "idle";
    const does = [...hook.changes, hook.source ?? ""].join("\n").trim();
    return [
      make("code", {}, hook.id),
      make("div", {}, make("pre", {}, hook.method), does && make("pre", "note", does), hook.problem && make("pre", "result failed", hook.problem)),
      make("div", {}, make("span", `badge ${TONES[hook.state]}`, hook.state), make("pre", "note", hook.processes.join("\n") || hook.package)),
      hook.last_armed && make("time", {}, new Date(hook.last_armed).toLocaleString()),
      make(
        "div",
        "row",
        button(on ? "switchOn" : "switchOff", () => change("hook_switch", { id: hook.id, on })),
        button("delete", () => change("hook_clear", { id: hook.id })),
      ),
    ];
  };
  const refresh = async () => {
    /** @type {Result<Listing<Hook>>} */
    const listed = await call("hook_list");
    const now = listed.ok ? JSON.stringify(listed.data.items) : "";
    if (now !== shown || !listed.ok) fill(list, listed.ok && table(["id", "method", "state", "lastArmed", "actions"], listed.data.items.map(row)));
    shown = now;
    const calls = listed.ok ? await call("hook_records", { limit: 100 }) : listed;
    if (calls.text === records.element.textContent) return;
    const { scrollHeight, scrollTop, clientHeight } = records.element;
    records.show(calls);
    if (scrollHeight - scrollTop - clientHeight < 40) records.element.scrollTop = records.element.scrollHeight;
  };
  const add = () => {
    const where = { package: app.value.trim() || null, method: method.value };
    return source.value.trim() ? change("hook_lua", { ...where, source: source.value }) : change("hook_method", where);
  };
  const script = make("details", "whole", make("summary", {}, say("withLua")), field("lua", source));
  const adding = form("setHook", add, field("app", app), field("method", method, "grows"), script);
  const clearing = make("div", "row", button("clearCalls", () => change("hook_clear", { only_records: true })));
  const element = make("div", "stack", card("hooks", note("hooksHelp"), adding, result.element, list), card("calls", records.element, clearing));
  return { element, enter: (signal) => repeat(signal, 1000, refresh) };
}
