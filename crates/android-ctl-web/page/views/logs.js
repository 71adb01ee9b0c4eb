// The device's log, as it is written.

/** @import { Line, View } from "../types" */
import { button, field, form, fullCard, input, make, select } from "../dom.js";
import { keepDrafts } from "../drafts.js";
import { call, pause, renewable, repeat } from "../link.js";
import { feed } from "../list.js";
import { outlet } from "../results.js";

const RETRY_MS = 2000;
/** @type {Record<string, string | undefined>} */
const TONES = { warn: "unverified", error: "failed", fatal: "failed" };

/** @returns {View} */
export function logs() {
  const [app, search, level] = [input(), input(), select("verbose", "debug", "info", "warn", "error")];
  const [lines, trouble, problems, renew] = [feed("log", 2000, "noLines"), outlet(), outlet(), renewable()];
  let [shown, filtered] = [AbortSignal.abort(), AbortSignal.abort()];
  keepDrafts("logs", { app, search, level });
  // A screen reader would read every line aloud.
  lines.element.role = null;

  const follow = () => {
    const signal = (filtered = AbortSignal.any([shown, renew()]));
    const wanted = { package: app.value.trim() || null, search: search.value || null, level: level.value, since: "5m" };
    for (const place of [lines, trouble, problems]) place.clear();
    void repeat(signal, RETRY_MS, async () => {
      // Each try reads the last minutes again.
      let isFirst = true;
      const onUpdates = async (/** @type {Line[]} */ updates) => {
        if (signal.aborted) return;
        if (isFirst) lines.clear();
        isFirst = false;
        lines.add(...updates.map((entry) => make("div", TONES[entry.level ?? ""] ?? "", entry.line)));
        await pause(30);
      };
      // A try that lasts has worked, even if no line matches.
      const lasting = setTimeout(trouble.clear, RETRY_MS);
      const ending = await call("follow_logs", wanted, { signal, onUpdates });
      clearTimeout(lasting);
      trouble.show(ending);
    });
  };
  level.addEventListener("change", follow);
  const crashes = button("showProblems", async () => problems.show(await call("problems", { package: app.value.trim() || null }, { signal: filtered })));
  const filters = form("apply", follow, [field("app", app, "grows"), field("search", search, "grows"), field("level", level)], [crashes]);
  return {
    element: fullCard("logs", filters, trouble.element, problems.element, lines.element),
    enter(signal) {
      shown = signal;
      follow();
    },
  };
}
