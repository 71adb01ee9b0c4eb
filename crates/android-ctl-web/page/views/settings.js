// The language model. Its key goes to the server, and never comes back.

/** @import { Model, Result, View, Word } from "../types" */
import { confirmed } from "../confirm.js";
import { button, card, field, fill, form, input, make, note, select } from "../dom.js";
import { keep, keepDrafts } from "../drafts.js";
import { request } from "../link.js";
import { outlet } from "../results.js";
import { say } from "../words.js";

const SHOW = { action: "show" };

/** @returns {View} */
export function settings() {
  const provider = select(["anthropic", "anthropic"], ["openai", "openai"], ["compatible", "compatible"]);
  const [name, url, key] = [input({ required: true }), input({ type: "url" }), input({ type: "password" })];
  const seconds = input({ type: "number", min: "1", max: "3600", value: "60", required: true });
  const [state, result] = [make("p", { role: "status" }), outlet()];
  /** @type {Model | null} */
  let saved = null;
  /** @type {boolean} */
  let isEdited = keep("model.isEdited", () => isEdited) ?? false;
  keepDrafts("model", { provider, name, url, seconds });
  const suggest = () => (url.placeholder = provider.value === "compatible" ? "http://localhost:11434/v1" : "");
  provider.addEventListener("change", () => ((url.value = ""), suggest()));

  /**
   * @param {object} parameters
   * @param {Word} [success]
   */
  const ask = async (parameters, success) => {
    /** @type {Result<Model | null>} */
    const reply = result.show(await request("model", parameters, { device: null }));
    if (!reply.ok) return;
    saved = reply.data;
    fill(result.element, success && say(success));
    fill(state, say(saved ? (saved.has_key ? "hasKey" : "hasNoKey") : "noModel"), " ", saved?.from_variables && say("fromVariables"));
    forget.hidden = !saved;
    if (!isEdited || parameters !== SHOW) {
      isEdited = false;
      [name.value, url.value, key.value] = [saved?.name ?? "", saved?.url ?? "", ""];
      if (saved) [provider.value, seconds.valueAsNumber] = [saved.provider, saved.timeout_seconds];
    }
    suggest();
  };
  const save = async () => {
    const losesKey = saved?.has_key && !saved.from_variables && !key.value && (saved.provider !== provider.value || saved.url !== url.value);
    if (losesKey && !(await confirmed("askDropKey", "", "save"))) return;
    await ask({ action: "set", provider: provider.value, name: name.value, url: url.value, key: key.value, timeout_seconds: seconds.valueAsNumber }, "saved");
  };
  const check = button("check", async () => {
    if (isEdited && editing.reportValidity()) await save();
    if (!isEdited) await ask({ action: "check" }, "modelWorks");
  });
  const forget = button("forget", async () => (await confirmed("askForgetModel", saved?.name ?? "", "forget")) && ask({ action: "forget" }));
  const fields = [field("provider", provider), field("modelName", name, "grows"), field("address", url, "whole"), field("key", key, "grows"), field("wait", seconds)];
  const editing = form("save", save, [...fields, make("span", "whole")], [check, forget]);
  editing.addEventListener("input", () => (isEdited = true));
  return { element: card("languageModel", note("modelHelp"), state, editing, result.element), enter: () => ask(SHOW) };
}
