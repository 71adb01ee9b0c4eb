// Lists that change while they are read, and keep the reader's place and the keyboard's focus.

/** @import { Child, Result, Word } from "./types" */
import { fill, make, note } from "./dom.js";
import { renewable, repeat } from "./link.js";
import { outlet, perishable } from "./results.js";

/** @param {Element | undefined} row */
const controlsOf = (row) => /** @type {HTMLElement[]} */ ([...(row?.querySelectorAll("button, a, summary, [tabindex]") ?? [])]);

/**
 * Gives a function that makes `list` show these items. It replaces only the parts of a row that have changed.
 * @template T
 * @param {HTMLElement} list
 * @param {(item: T, index: number) => string} keyOf
 * @param {(item: T) => HTMLElement} rowOf
 * @param {() => HTMLElement} home It gets the focus when the last row goes.
 */
export function keyedList(list, keyOf, rowOf, home = () => list) {
  /** @type {WeakMap<Element, {key: string, json: string}>} */
  const shown = new WeakMap();
  list.tabIndex = -1;
  return (/** @type {T[]} */ items) => {
    const before = [...list.children];
    const focused = /** @type {HTMLElement} */ (document.activeElement);
    const focusedRow = before.find((row) => row.contains(focused));
    const place = controlsOf(focusedRow).indexOf(focused);
    const byKey = new Map(before.map((row) => [shown.get(row)?.key, row]));

    const rows = items.map((item, index) => {
      const now = { key: keyOf(item, index), json: JSON.stringify(item) };
      const old = byKey.get(now.key);
      byKey.delete(now.key);
      if (old && shown.get(old)?.json !== now.json) {
        [...rowOf(item).children].forEach((part, at) => part.isEqualNode(old.children[at] ?? null) || old.children[at]?.replaceWith(part));
      }
      const row = old ?? rowOf(item);
      shown.set(row, now);
      return row;
    });
    for (const row of before) if (!rows.includes(row)) row.remove();
    rows.forEach((row, index) => list.children[index] === row || list.insertBefore(row, list.children[index] ?? null));

    if (!focusedRow || document.activeElement === focused) return;
    const next = rows[Math.min(before.indexOf(focusedRow), rows.length - 1)];
    // In another row, the same button would do the same to something else.
    const heir = focusedRow.isConnected ? controlsOf(focusedRow)[place] : undefined;
    (heir ?? controlsOf(focusedRow.isConnected ? focusedRow : next)[0] ?? home()).focus({ preventScroll: true });
  };
}

/**
 * A row of a live list. Its buttons stay in sight however long its text is.
 * @param {Child[]} title
 * @param {Child[]} facts Short ones, for one line.
 * @param {Child[]} body
 * @param {Child[]} buttons
 */
export function row(title, facts, body, buttons) {
  const line = make("p", "facts", ...facts.map((fact) => fact && make("span", {}, fact)));
  return make("li", {}, make("div", { tabIndex: -1 }, make("h3", {}, ...title), line), make("div", "row", ...buttons), make("div", "body", ...body));
}

/**
 * A list that shows what the server has now, or why it cannot.
 * @template D, T
 * @param {object} source
 * @param {(signal: AbortSignal) => Promise<Result<D>>} source.load
 * @param {(data: D) => T[]} source.itemsOf
 * @param {(item: T) => string} source.keyOf
 * @param {(item: T) => HTMLElement} source.rowOf
 * @param {Word} source.none
 * @param {number} source.everyMs
 */
export function liveList({ load, itemsOf, keyOf, rowOf, none, everyMs }) {
  const [list, nothing, trouble, renew] = [perishable(make("ul", "rows")), note(none), outlet(), renewable()];
  const element = make("div", { className: "stack", tabIndex: -1 }, list, nothing, trouble.element);
  const show = keyedList(list, keyOf, rowOf, () => element);
  nothing.hidden = true;
  const refresh = async () => {
    const result = trouble.showError(await load(renew()));
    if (result.stale) return;
    show(result.ok ? itemsOf(result.data) : []);
    nothing.hidden = !result.ok || list.childElementCount > 0;
  };
  return { element, refresh, follow: (/** @type {AbortSignal} */ signal) => repeat(signal, everyMs, refresh) };
}

/**
 * Does what adds to a box, and then shows its end unless the reader had scrolled away.
 * @param {HTMLElement} box
 * @param {() => unknown} add
 */
export function followingTheEnd(box, add) {
  const isAtTheEnd = box.scrollHeight - box.scrollTop - box.clientHeight < 40;
  add();
  if (isAtTheEnd) box.scrollTop = box.scrollHeight;
}

/**
 * A box that grows at its end, and keeps its last `most` items. It says when it is empty, and when it has dropped some.
 * @param {string} className
 * @param {number} most
 * @param {Word} none
 */
export function feed(className, most, none) {
  const [items, cut] = [make("div", "items"), Object.assign(note("earlierCut"), { hidden: true })];
  const element = make("div", { className: `lines ${className}`, role: "log", tabIndex: 0 }, cut, items, note(none));
  const add = (/** @type {Node[]} */ ...more) =>
    followingTheEnd(element, () => {
      items.append(...more);
      if (items.childElementCount > most) cut.hidden = false;
      while (items.childElementCount > most) items.firstElementChild?.remove();
    });
  const clear = () => {
    fill(items);
    cut.hidden = true;
  };
  // A box that is hidden cannot be scrolled, and one that shrinks would hide its end.
  let height = 0;
  new ResizeObserver(() => {
    if (element.scrollHeight - element.scrollTop - height < 40 || height === 0) element.scrollTop = element.scrollHeight;
    height = element.clientHeight;
  }).observe(element);
  return { element, add, clear };
}
