// Saved sessions, each with its trace, its brief and its test.

/** @import { Listing, Result, SavedSession, View } from "../types" */
import { button, card, copyable, fill, make, outlet, table } from "../dom.js";
import { exporter } from "../exporter.js";
import { call, request } from "../link.js";
import { say, worded } from "../words.js";

/** @returns {View} */
export function sessions() {
  const [list, opened, trouble] = [make("div"), make("section", { className: "card", hidden: true, tabIndex: -1 }), outlet()];
  /**
   * @param {string} id
   * @param {Node[]} content
   */
  const open = (id, ...content) => {
    fill(opened, make("h2", {}, id), ...content).hidden = false;
    opened.focus();
  };
  /** @param {Result} result */
  const failed = (result) => (trouble.show(result), trouble.element);

  /** @param {string} id */
  const trace = async (id) => {
    /** @type {Result<string>} */
    const result = await request("trace", { session: id });
    if (!result.ok) return open(id, failed(result));
    const alone = make("a", { href: result.data, target: "_blank" }, say("ownTab"));
    const frame = make("iframe", { src: result.data });
    frame.sandbox.add("allow-scripts");
    open(id, alone, worded(frame, "trace", "title"));
  };
  /** @param {string} id */
  const brief = async (id) => {
    const result = await call("session_context", { id });
    open(id, result.ok ? copyable("brief", result.text) : failed(result));
  };
  /** @param {SavedSession} session */
  const row = ({ id, name, started, state, steps, problems }) => [
    new Date(started).toLocaleString(document.documentElement.lang, { dateStyle: "short", timeStyle: "medium" }),
    name,
    make("span", `badge ${state}`, state),
    String(steps),
    String(problems),
    make("div", "row", button("trace", () => trace(id)), button("brief", () => brief(id)), button("test", () => open(id, exporter(id)))),
  ];
  const refresh = async () => {
    /** @type {Result<Listing<SavedSession>>} */
    const result = await call("list_sessions", { limit: 200 });
    fill(list, result.ok ? table(["started", "name", "state", "steps", "problems", "actions"], result.data.items.map(row)) : failed(result));
  };
  return { element: make("div", "stack", card("sessions", list, make("div", "row", button("refresh", refresh))), opened), enter: refresh };
}
