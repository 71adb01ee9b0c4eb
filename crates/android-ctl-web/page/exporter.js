// A saved session as a test, in the language that is chosen.

/** @import { Result } from "./types" */
import { copyable, stemOf } from "./copyable.js";
import { field, fill, make, select } from "./dom.js";
import { call, renewable } from "./link.js";
import { outlet } from "./results.js";

/** The names by which each runner finds a test. @type {Record<string, (stem: string) => string>} */
const FILE_NAMES = {
  flow: (stem) => `${stem}.yaml`,
  pytest: (stem) => `test_${stem}.py`,
  node: (stem) => `${stem}.test.mjs`,
  rust: (stem) => `${stem}.rs`,
};

/**
 * @param {string} id
 * @param {string} name
 */
export function exporter(id, name) {
  const [language, place, trouble, renew] = [select(...Object.keys(FILE_NAMES)), make("div"), outlet(), renewable()];
  const start = select(["restart", "startRestart"], ["clear", "startClear"], ["here", "startHere"]);
  const load = async () => {
    /** @type {Result<{source: string}>} */
    const result = trouble.showError(await call("export_session", { id, to: language.value, start: start.value }, { signal: renew(), device: null }));
    if (!result.stale) fill(place, result.ok && copyable("test", result.data.source, FILE_NAMES[language.value]?.(stemOf(name))));
  };
  for (const choice of [language, start]) choice.addEventListener("change", load);
  void load();
  return make("div", "stack", make("div", "row", field("exportAs", language), field("start", start)), trouble.element, place);
}
