// Writing Lua, running it against an app, and the scripts that are saved.

/** @import { Listing, Result, Script, View } from "../types" */
import { confirmed } from "../confirm.js";
import { debuggerCheck } from "../debugger.js";
import { button, card, editor, field, fill, form, input, make, note } from "../dom.js";
import { keep, keepDrafts } from "../drafts.js";
import { call } from "../link.js";
import { liveList, row } from "../list.js";
import { outlet } from "../results.js";
import { time } from "../words.js";

/**
 * @param {{name?: string}} which A name matches in any letter case.
 * @param {AbortSignal} [signal]
 * @returns {Promise<Result<Listing<Script>>>}
 */
const listScripts = (which, signal) => call("script_list", which, { signal });

/** @returns {View} */
export function scripts() {
  const [result, element] = [outlet(), make("div", "stack")];
  const [app, name, purpose] = [input({ placeholder: "com.example.shop" }), input({ required: true }), input({ required: true })];
  const source = editor('return app.call(app.context(), "getPackageName")');
  const check = debuggerCheck(element);
  keepDrafts("scripts", { app, name, purpose, source });
  /** The saved script that the editor began from. @type {Pick<Script, "name" | "purpose" | "source"> | undefined} */
  let original = keep("scripts.original", () => original);

  /**
   * @param {string} operation
   * @param {object} parameters
   */
  const change = async (operation, parameters) => {
    result.clear();
    const { ok } = result.show(await call(operation, parameters));
    await list.refresh();
    return ok;
  };
  /** @param {object} which */
  const run = (which) => change("lua_exec", { package: app.value.trim() || null, ...which });
  /** @param {string} script */
  const edit = async (script) => {
    const found = result.showError(await listScripts({ name: script }));
    const saved = found.ok && found.data.items[0];
    if (!saved) return;
    const hasDraft = !["", original?.source, saved.source].includes(source.value) || !["", original?.purpose, saved.purpose].includes(purpose.value);
    if (hasDraft && !(await confirmed("askDiscardDraft", saved.name, "discard"))) return;
    [name.value, purpose.value, source.value] = [saved.name, saved.purpose, saved.source ?? ""];
    original = saved;
    source.focus();
  };
  const save = async () => {
    const script = { name: name.value.trim(), purpose: purpose.value, source: source.value };
    const found = await listScripts({ name: script.name });
    if (!found.ok && found.problem.code !== "not_found") return result.show(found);
    const saved = found.ok && found.data.items[0];
    const isAnother = saved && (saved.name !== original?.name || saved.source !== original.source);
    if (isAnother && !(await confirmed("askReplaceScript", saved.name, "replace"))) return;
    if (await change("script_save", script)) original = script;
  };
  /** @param {string} script */
  const remove = async (script) => {
    if (!(await confirmed("askDeleteScript", script, "delete")) || !(await change("script_delete", { name: script }))) return;
    // The editor now has the only copy.
    if (original?.name === script) original = undefined;
  };
  /** @param {Script} script */
  const rowOf = (script) =>
    row(
      [script.name],
      [script.purpose, script.last_run && time(script.last_run)],
      [script.last_run && make("pre", `result ${script.last_error ? "failed" : ""}`, script.last_error ?? script.last_result)],
      [button("run", () => run({ script: script.name }), "needs-debugger"), button("edit", () => edit(script.name)), button("delete", () => remove(script.name))],
    );
  const list = liveList({
    load: (signal) => listScripts({}, signal),
    itemsOf: ({ items }) => items,
    keyOf: (script) => script.name,
    rowOf,
    none: "noScripts",
    everyMs: 2000,
  });

  const running = make("div", "needs-debugger", form("run", () => run({ source: source.value }), [field("app", app, "grows")]));
  const saving = form("save", save, [field("name", name), field("purpose", purpose, "grows")]);
  const writing = card("scripts", note("scriptsHelp"), check.element, field("lua", source), running, saving, result.element);
  return {
    element: fill(element, writing, card("savedScripts", list.element)),
    enter: (signal) => Promise.all([check.run(signal), list.follow(signal)]),
  };
}
