// Picking an element for its selector, finding one by description, and recording input as a test.

/** @import { Naming, Point, Result, ScreenElement, View } from "../types" */
import { button, card, copyable, field, fill, form, input, make, note, outlet } from "../dom.js";
import { exporter } from "../exporter.js";
import { canvas, pointOf } from "../frames.js";
import { call, repeat, request } from "../link.js";
import { inspect, mark } from "../screen.js";
import { send } from "../steering.js";
import { say } from "../words.js";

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
    make("div", "row", button("tapIt", () => send("tap", { target: selector }))),
  ];
}

function recorder() {
  const [place, trouble] = [make("div"), outlet()];
  const toggle = button("startRecording", async () => {
    const on = toggle.ariaPressed !== "true";
    /** @type {Result<string | null>} */
    const result = trouble.show(await request("record", { on }));
    if (!result.ok) return;
    toggle.ariaPressed = String(on);
    fill(toggle, say(on ? "stopRecording" : "startRecording"));
    fill(place, on ? note("recording") : result.data ? exporter(result.data) : note("nothingRecorded"));
  });
  // The server ends a recording with its link.
  addEventListener("beforeunload", (event) => toggle.ariaPressed === "true" && event.preventDefault());
  addEventListener("linklost", () => {
    if (toggle.ariaPressed !== "true") return;
    toggle.ariaPressed = "false";
    fill(toggle, say("startRecording"));
    fill(place, note("recordingCut"));
  });
  return card("record", make("div", "row", toggle), trouble.element, place);
}

/** @returns {View} */
export function inspector() {
  /** @type {ScreenElement[]} */
  let elements = [];
  let isStale = true;
  const [picked, tree, trouble, words] = [make("div", "stack"), make("div", "tree"), outlet(), input({ required: true })];
  const switched = input({ type: "checkbox", role: "switch" });
  const inspecting = make("div", { className: "stack", hidden: true }, tree);

  /** @param {Result<Naming>} result */
  const show = (result) => {
    trouble.show(result.ok ? { ...result, text: "" } : result);
    fill(picked, ...(result.ok ? details(result.data) : []));
    mark((result.ok && result.data.element) || undefined);
  };
  const pick = async (/** @type {string} */ target) => show(await call("selector_for", { target }));

  /** @param {ScreenElement} element */
  const row = (element) => {
    const text = [...element.labels, element.value ?? ""].filter(Boolean).join(" · ");
    const point = () => mark(element);
    const line = make("button", { onclick: () => pick(element.ref ?? ""), onpointerenter: point, onfocus: point }, make("i", {}, element.role), ` ${text}`);
    line.style.setProperty("--depth", String(element.depth));
    return line;
  };
  // Only while inspecting, since a read takes the device's one slot from whoever else is using it.
  const read = async () => {
    if (!switched.checked || !isStale) return;
    isStale = false;
    /** @type {Result<{elements: ScreenElement[]}>} */
    const result = await call("screen");
    const now = result.ok ? result.data.elements : [];
    if (!result.ok) trouble.show(result);
    if (JSON.stringify(now) === JSON.stringify(elements)) return;
    elements = now;
    fill(tree, ...elements.map(row));
    mark();
  };
  const apply = () => {
    [inspecting.hidden, isStale] = [!switched.checked, true];
    inspect(switched.checked);
  };
  switched.addEventListener("change", () => (apply(), read()));
  canvas.addEventListener("frame", () => (isStale = true));

  const hint = note("steeringHelp");
  const describing = form("find", async () => show(await call("resolve_element", { description: words.value })), field("description", words, "grows"));
  return {
    element: make(
      "div",
      "stack",
      card("elements", hint, make("label", "check", switched, say("inspect")), trouble.element, picked, inspecting, describing),
      recorder(),
    ),
    enter(signal) {
      apply();
      signal.addEventListener("abort", () => inspect(false));
      canvas.addEventListener("pointermove", (event) => {
        const point = switched.checked && pointOf(event);
        if (point) mark(elementAt(elements, point));
      }, { signal });
      canvas.addEventListener("click", (event) => {
        const point = switched.checked && pointOf(event);
        if (point) void pick(`${point.x},${point.y}`);
      }, { signal });
      return repeat(signal, 400, read);
    },
  };
}
