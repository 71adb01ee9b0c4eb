// The device's log, as it is written.

/** @import { Line, View } from "../types" */
import { appendTo, button, card, field, fill, form, input, make, outlet, select } from "../dom.js";
import { call, pause, repeat } from "../link.js";

const MOST_LINES = 2000;
/** @type {Record<string, string | undefined>} */
const TONES = { warn: "unverified", error: "failed", fatal: "failed" };

/** @returns {View} */
export function logs() {
  const [app, search, level] = [input(), input(), select("verbose", "debug", "info", "warn", "error")];
  const [lines, trouble, problems] = [make("div", { className: "lines log", tabIndex: 0 }), outlet(), outlet()];
  let [shown, filtered] = [AbortSignal.abort(), new AbortController()];
  const filter = () => ({ package: app.value.trim() || null });

  const follow = () => {
    filtered.abort();
    filtered = new AbortController();
    const signal = AbortSignal.any([shown, filtered.signal]);
    const wanted = { ...filter(), search: search.value || null, level: level.value, since: "5m" };
    void repeat(signal, 2000, async () => {
      // Each try reads the last minutes again.
      let isFirst = true;
      const onUpdates = async (/** @type {Line[]} */ updates) => {
        if (signal.aborted) return;
        if (isFirst) [lines, trouble.element].forEach((place) => fill(place));
        isFirst = false;
        appendTo(lines, updates.map((entry) => make("div", TONES[entry.level ?? ""] ?? "", entry.line)), MOST_LINES);
        await pause(30);
      };
      const ending = await call("follow_logs", wanted, { signal, onUpdates });
      if (!signal.aborted) trouble.show(ending);
    });
    [lines, trouble.element].forEach((place) => fill(place));
  };
  level.addEventListener("change", follow);
  const filters = form("apply", follow, field("app", app, "grows"), field("search", search, "grows"), field("level", level));
  const crashes = button("showProblems", async () => problems.show(await call("problems", filter())));
  return {
    element: card("logs", filters, trouble.element, lines, make("div", "row", crashes), problems.element),
    enter(signal) {
      shown = signal;
      follow();
    },
  };
}
