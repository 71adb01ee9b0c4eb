// Writing Lua, running it against an app, and the scripts that are saved.

/** @import { Listing, Result, Script, View } from "../types" */
import { button, card, editor, field, fill, form, input, make, note, outlet, table } from "../dom.js";
import { call, repeat } from "../link.js";

/** @returns {View} */
export function scripts() {
  const [list, result] = [make("div"), outlet()];
  const [app, name, purpose] = [input({ placeholder: "com.example.shop" }), input({ required: true }), input({ required: true })];
  const source = editor('return app.call(app.context(), "getPackageName")');
  let shown = "";

  /**
   * @param {string} operation
   * @param {object} parameters
   */
  const change = async (operation, parameters) => {
    result.show(await call(operation, parameters));
    await refresh();
  };
  /** @param {object} which */
  const run = (which) => change("lua_exec", { package: app.value.trim() || null, ...which });
  /** @param {string} script */
  const edit = async (script) => {
    /** @type {Result<Listing<Script>>} */
    const found = await call("script_list", { name: script });
    const saved = found.ok && found.data.items[0];
    if (!saved) return void result.show(found);
    [name.value, purpose.value, source.value] = [saved.name, saved.purpose, saved.source ?? ""];
    source.focus();
  };
  /** @param {Script} script */
  const row = (script) => [
    make("div", {}, make("code", {}, script.name), make("p", "note", script.purpose)),
    script.last_run &&
      make("div", {}, make("time", {}, new Date(script.last_run).toLocaleString()), make("pre", `result ${script.last_error ? "failed" : ""}`, script.last_error ?? script.last_result)),
    make(
      "div",
      "row",
      button("run", () => run({ script: script.name })),
      button("edit", () => edit(script.name)),
      button("delete", () => change("script_delete", { name: script.name })),
    ),
  ];
  const refresh = async () => {
    /** @type {Result<Listing<Script>>} */
    const listed = await call("script_list");
    if (!listed.ok) return void result.show(listed);
    if (listed.text !== shown) fill(list, table(["name", "lastResult", "actions"], listed.data.items.map(row)));
    shown = listed.text;
  };
  const running = form("run", () => run({ source: source.value }), field("lua", source, "whole"), field("app", app, "grows"));
  const save = () => change("script_save", { name: name.value, purpose: purpose.value, source: source.value });
  const saving = form("save", save, field("name", name), field("purpose", purpose, "grows"));
  const element = make("div", "stack", card("scripts", note("scriptsHelp"), running, saving, result.element), card("savedScripts", list));
  return { element, enter: (signal) => repeat(signal, 2000, refresh) };
}
