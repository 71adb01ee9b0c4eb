// Picking an element for its selector, and finding one by description.

/** @import { Naming, Point, Result, ScreenElement, View } from "../types" */
import { copyable } from "../copyable.js";
import { button, card, field, fill, form, input, make } from "../dom.js";
import { keepDrafts } from "../drafts.js";
import { canvas, pointOf } from "../frames.js";
import { call, renewable, repeat } from "../link.js";
import { keyedList } from "../list.js";
import { outlet, perishable } from "../results.js";
import { safetyNote } from "../safety.js";
import { inspect, mark } from "../screen.js";
import { send } from "../steering/queue.js";
import { say } from "../words.js";
import { recorder } from "./recorder.js";

const CONTROLS = new Set(["button", "field", "switch", "checkbox", "radio", "slider", "select"]);

/** @param {string} text A string of Python and TypeScript: in single quotes where that spares escapes. */
function literal(text) {
  const quoted = JSON.stringify(text);
  return text.includes('"') && !text.includes("'") && quoted.replaceAll('\\"', '"') === `"${text}"` ? `'${text}'` : quoted;
}

/** @param {string} text */
const rustLiteral = (text) => `"${text.replace(/["\\]/g, "\\$&").replace(/\p{C}/gu, (c) => `\\u{${c.codePointAt(0)?.toString(16)}}`)}"`;

/**
 * The smallest there, and a control before any other.
 * @param {ScreenElement[]} elements
 * @param {Point} point
 */
function elementAt(elements, { x, y }) {
  const area = (/** @type {ScreenElement} */ { bounds }) => (bounds.right - bounds.left) * (bounds.bottom - bounds.top);
  const under = elements.filter(({ bounds }) => bounds.left <= x && x < bounds.right && bounds.top <= y && y < bounds.bottom);
  return under.toSorted((a, b) => Number(CONTROLS.has(b.role)) - Number(CONTROLS.has(a.role)) || area(a) - area(b))[0];
}

/** @param {Naming} naming */
function details({ selector, element }) {
  const facts = element && [element.role, element.id, element.class, Object.values(element.bounds).join(", ")];
  return [
    facts && make("p", "note", facts.filter(Boolean).join(" · ")),
    copyable("selector", selector),
    copyable("python", `device.tap(${literal(selector)})`),
    copyable("typescript", `await device.tap(${literal(selector)});`),
    copyable("rust", `device.tap(${rustLiteral(selector)}).await?;`),
    make("div", "row needs-input", button("tapIt", () => send("tap", { target: selector }))),
  ];
}

/** @returns {View} */
export function inspector() {
  /** @type {ScreenElement[]} */
  let elements = [];
  let isOutOfDate = true;
  /** @type {string | null | undefined} */
  let pickedRef;
  const [picked, tree] = [perishable(make("div", "stack picked")), perishable(make("ul", "tree"))];
  const [trouble, unreadable, renew] = [outlet(), outlet(), renewable()];
  const [words, switched] = [input({ required: true }), input({ type: "checkbox", role: "switch" })];
  const rights = safetyNote("input");
  const [help, inspecting] = [rights.element, make("div", "stack", unreadable.element, tree)];
  keepDrafts("inspector", { words });

  /**
   * @param {string} operation
   * @param {object} parameters
   */
  const pick = async (operation, parameters) => {
    /** @type {Result<Naming>} */
    const result = trouble.showError(await call(operation, parameters, { signal: renew() }));
    if (result.stale) return;
    fill(picked, ...(result.ok ? details(result.data) : []));
    pickedRef = result.ok ? result.data.element?.ref : undefined;
    mark((result.ok && result.data.element) || undefined);
  };
  /** @param {ScreenElement} element */
  const rowOf = ({ ref, role, labels, value, depth }) => {
    // A row outlives a move of its element.
    const point = () => mark(elements.find((element) => element.ref === ref));
    const onclick = () => pick("selector_for", { target: ref ?? "" });
    const line = make("button", { onclick, onpointerenter: point, onfocus: point }, make("i", {}, role), ` ${[...labels, value].filter(Boolean).join(" · ")}`);
    line.style.setProperty("--depth", String(depth));
    return make("li", {}, line);
  };
  const showTree = keyedList(tree, (/** @type {ScreenElement} */ { ref }, index) => ref ?? String(index), rowOf);
  // Only while inspecting, since a read takes the device's one slot from whoever else is using it.
  const read = async (/** @type {AbortSignal} */ signal) => {
    if (!switched.checked || !isOutOfDate) return;
    isOutOfDate = false;
    /** @type {Result<{elements: ScreenElement[]}>} */
    const result = unreadable.showError(await call("screen", {}, { signal }));
    if (result.stale) return;
    const [before, now] = [elements, result.ok ? result.data.elements : []];
    const places = (/** @type {ScreenElement[]} */ all) => JSON.stringify(all.map(({ ref, bounds }) => [ref, bounds]));
    if (places(now) !== places(before)) mark(now.find(({ ref }) => ref === pickedRef));
    showTree((elements = now));
  };
  const apply = () => {
    inspecting.hidden = !switched.checked;
    help.hidden = switched.checked;
    isOutOfDate = true;
    inspect(switched.checked);
  };
  switched.addEventListener("change", apply);
  canvas.addEventListener("frame", () => (isOutOfDate = true));
  addEventListener("devicechange", () => ([elements, pickedRef] = [[], undefined]));

  const describing = form("find", () => pick("resolve_element", { description: words.value }), [field("description", words, "grows")]);
  const elementsCard = card("elements", make("label", "check", switched, say("inspect")), help, trouble.element, picked, inspecting, describing);
  inspecting.hidden = true;
  const element = make("div", "stack", elementsCard, recorder());
  return {
    element,
    enter(signal) {
      apply();
      void rights.load(signal);
      // The signal also ends with the link, and a click must not then become a tap.
      signal.addEventListener("abort", () => queueMicrotask(() => inspect(switched.checked && !element.hidden)));
      /**
       * @param {"pointermove" | "click"} kind
       * @param {(point: Point) => unknown} work
       */
      const onPicture = (kind, work) => {
        const listener = (/** @type {MouseEvent} */ event) => {
          const point = switched.checked && pointOf(event);
          if (point) work(point);
        };
        canvas.addEventListener(kind, listener, { signal });
      };
      onPicture("pointermove", (point) => mark(elementAt(elements, point)));
      onPicture("click", ({ x, y }) => pick("selector_for", { target: `${x},${y}` }));
      return repeat(signal, 250, () => read(signal));
    },
  };
}
