// A saved session as a test, in the language that is chosen.

/** @import { Result } from "./types" */
import { copyable, field, fill, make, outlet, select } from "./dom.js";
import { call } from "./link.js";

/** @param {string} id */
export function exporter(id) {
  const [language, place, trouble] = [select("flow", "pytest", "node", "rust"), make("div"), outlet()];
  const load = async () => {
    /** @type {Result<{source: string}>} */
    const result = await call("export_session", { id, to: language.value });
    fill(place, result.ok ? copyable("test", result.data.source) : trouble.element);
    trouble.show(result);
  };
  language.addEventListener("change", load);
  void load();
  return make("div", "stack", make("div", "row", field("exportAs", language)), place);
}
