// The language model. Its key goes to the server, and never comes back.

/** @import { Model, Result, View, Word } from "../types" */
import { button, card, field, fill, form, input, make, note, outlet, select } from "../dom.js";
import { request } from "../link.js";
import { say } from "../words.js";

const SHOW = { action: "show" };

/** @returns {View} */
export function settings() {
  const provider = select(["anthropic", "anthropic"], ["openai", "openai"], ["compatible", "compatible"]);
  const [name, url, key] = [input({ required: true }), input({ type: "url" }), input({ type: "password" })];
  const seconds = input({ type: "number", min: "1", max: "3600", value: "60", required: true });
  const [state, result] = [make("p", { role: "status" }), outlet()];
  let isEdited = false;
  const suggest = () => (url.placeholder = provider.value === "compatible" ? "http://localhost:11434/v1" : "");
  provider.addEventListener("change", () => ((url.value = ""), suggest()));

  /**
   * @param {object} wish
   * @param {Word} [success]
   */
  const ask = async (wish, success) => {
    /** @type {Result<Model | null>} */
    const reply = result.show(await request("model", wish));
    if (!reply.ok) return;
    const model = reply.data;
    fill(result.element, success && say(success));
    fill(state, say(model ? (model.has_key ? "hasKey" : "hasNoKey") : "noModel"), " ", model?.from_variables && say("fromVariables"));
    if (isEdited && wish === SHOW) return;
    isEdited = false;
    [name.value, url.value, key.value] = [model?.name ?? "", model?.url ?? "", ""];
    if (model) [provider.value, seconds.valueAsNumber] = [model.provider, model.timeout_seconds];
    suggest();
  };
  const save = () =>
    ask({ action: "set", provider: provider.value, name: name.value, url: url.value, key: key.value, timeout_seconds: seconds.valueAsNumber }, "saved");
  const check = async () => {
    if (isEdited) await save();
    if (!isEdited) await ask({ action: "check" }, "modelWorks");
  };
  const fields = [field("provider", provider), field("modelName", name, "grows"), field("address", url, "whole"), field("key", key, "grows"), field("wait", seconds)];
  const editing = form("save", save, ...fields, make("span", "whole"));
  editing.addEventListener("input", () => (isEdited = true));
  editing.append(button("check", check), button("forget", () => ask({ action: "forget" })));
  return { element: card("languageModel", note("modelHelp"), state, editing, result.element), enter: () => ask(SHOW) };
}
