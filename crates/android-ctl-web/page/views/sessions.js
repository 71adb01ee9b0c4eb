// Saved sessions, each with its trace, its brief and its test.

/** @import { Listing, Result, SavedSession, View } from "../types" */
import { badge } from "../badge.js";
import { copyable, downloadLink, stemOf } from "../copyable.js";
import { button, card, make } from "../dom.js";
import { exporter } from "../exporter.js";
import { call, request } from "../link.js";
import { liveList, row } from "../list.js";
import { pane } from "../pane.js";
import { verdict } from "../results.js";
import { say, time, worded } from "../words.js";

const PAGE = 30;

/**
 * @param {string} address
 * @param {string} name
 */
function traceAt(address, name) {
  const frame = worded(make("iframe", { src: address }), "trace", "title");
  frame.sandbox.add("allow-scripts");
  const alone = make("a", { className: "button", href: address, target: "_blank" }, say("ownTab"));
  return make("div", "stack", make("div", "row", alone, downloadLink(address, `${stemOf(name)}.html`)), frame);
}

/** @returns {View} */
export function sessions() {
  const opened = pane();
  let limit = PAGE;

  /** @param {SavedSession} session */
  const rowOf = ({ id, name, started, state, failure, steps, problems }) => {
    const trace = async () => {
      /** @type {Result<string>} */
      const result = await request("trace", { session: id });
      opened.open(name, () => (result.ok ? traceAt(result.data, name) : verdict(result)));
    };
    const brief = async () => {
      /** @type {Result<{markdown: string}>} */
      const result = await call("session_context", { id });
      opened.open(name, () => (result.ok ? copyable("brief", result.data.markdown, `${stemOf(name)}.md`) : verdict(result)));
    };
    return row(
      [name, badge(state)],
      [time(started), say("stepCount", steps), problems > 0 && say("problemCount", problems)],
      [failure && make("pre", "result failed", failure)],
      [button("trace", trace), button("brief", brief), button("test", () => opened.open(name, () => exporter(id, name)))],
    );
  };
  /** @type {HTMLElement} */
  const more = button("showMore", () => ((limit += PAGE), list.refresh()));
  more.hidden = true;
  const list = liveList({
    load: (signal) => /** @type {Promise<Result<Listing<SavedSession>>>} */ (call("list_sessions", { limit }, { signal })),
    itemsOf: ({ items, total }) => ((more.hidden = items.length >= total), items),
    keyOf: ({ id }) => id,
    rowOf,
    none: "noSessions",
    everyMs: 2000,
  });
  return { element: make("div", "stack", opened.element, card("sessions", list.element, make("div", "row", more))), enter: list.follow };
}
