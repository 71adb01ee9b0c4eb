// Text from a device is only ever appended as text, so that it cannot become markup.
"use strict";

const byId = (id) => document.getElementById(id);
const content = JSON.parse(byId("content").textContent);
const { rows, pictures } = content;
const SIGNS = { verified: "✓", unverified: "?", failed: "✗", plain: "·" };
const SVG = "http://www.w3.org/2000/svg";
let chosen = -1;

// Allure's preview takes the scripts out, and then a <noscript> would not show either.
byId("inert").remove();

function make(tag, attributes, ...children) {
  const isDrawn = ["svg", "image", "rect", "circle"].includes(tag);
  const element = isDrawn ? document.createElementNS(SVG, tag) : document.createElement(tag);
  for (const [name, value] of Object.entries(attributes)) element.setAttribute(name, value);
  element.append(...children.filter(Boolean));
  return element;
}

const time = (ms) => (ms < 1000 ? `${ms} ms` : `${(ms / 1000).toFixed(1)} s`);

function marks({ bounds, point }, { width, height }) {
  const frame = bounds && { x: bounds.left, y: bounds.top, width: bounds.right - bounds.left, height: bounds.bottom - bounds.top };
  return [
    frame && make("rect", { class: "target", ...frame }),
    point && make("circle", { class: "touch", cx: point.x, cy: point.y, r: Math.min(width, height) / 32 }),
  ];
}

function showScreen(id, caption, view, trace) {
  const [source, size] = [pictures[view.picture], view.display];
  let picture = make("p", { class: "absent" }, "No picture was kept.");
  if (source && size) {
    const box = { viewBox: `0 0 ${size.width} ${size.height}`, preserveAspectRatio: "xMidYMin meet", role: "img", "aria-label": caption };
    picture = make("svg", box, make("image", { href: source, ...size }), ...(trace ? marks(trace, size) : []));
  } else if (source) {
    picture = make("img", { src: source, alt: caption });
  }
  byId(id).replaceChildren(make("figcaption", {}, caption), picture);
}

function toneOf(line) {
  if (/^(- |error|problem)|^(log: )?\S+ +\d+ [EF] /.test(line)) return "failed";
  if (/^(~ |NOT )|^(log: )?\S+ +\d+ W /.test(line)) return "unverified";
  return line.startsWith("+ ") ? "verified" : "";
}

function block(title, text, isOpen) {
  const lines = text?.split("\n").map((line) => make("span", { class: `line ${toneOf(line)}` }, line || " "));
  return text && make("details", isOpen ? { open: "" } : {}, make("summary", {}, title), make("pre", {}, ...lines));
}

function choose(at) {
  const row = rows[at];
  if (!row) return;
  chosen = at;
  for (const buttons of [steps, frames]) {
    buttons.forEach((button, other) => (other === at ? button.setAttribute("aria-current", "step") : button.removeAttribute("aria-current")));
    buttons[at].scrollIntoView({ block: "nearest", inline: "nearest" });
  }
  const { before, after, result, logs } = row.trace;
  const hasActed = Boolean(before.picture || before.outline);
  byId("before").hidden = !hasActed;
  showScreen("before", "Before", before, row.trace);
  showScreen("after", hasActed ? "After" : "Screen", after);
  const facts = [`#${row.number}`, `at ${time(row.at_ms)}`, `took ${time(row.elapsed_ms)}`, row.device];
  byId("details").replaceChildren(
    make(
      "div",
      { class: row.state },
      make("h2", {}, row.call),
      row.label && make("p", {}, row.label),
      make("p", { class: "outcome" }, result ? row.outcome.split(":")[0] : row.outcome),
      make("p", { class: "time" }, facts.filter(Boolean).join(" · ")),
      block("Result and changes", result, true),
      block("Log", [...logs, ...row.lines].join("\n"), true),
      block("Outline before", before.outline, false),
      block("Outline after", after.outline, row.state === "failed"),
    ),
  );
}

function button(row, at, ...children) {
  const element = make("button", { class: row.state, title: row.call }, ...children);
  element.addEventListener("click", () => choose(at));
  return element;
}

const steps = rows.map((row, at) =>
  button(
    row,
    at,
    make("span", { class: "sign", "aria-label": row.state }, SIGNS[row.state]),
    make("span", {}, row.label ?? row.call),
    make("span", { class: "time" }, time(row.elapsed_ms)),
    row.label && make("span", { class: "sub" }, row.call),
  ),
);
const frames = rows.map((row, at) => {
  const source = pictures[row.trace.after.picture];
  return button(row, at, source && make("img", { src: source, alt: `Step ${row.number}`, loading: "lazy" }));
});
byId("steps").append(...steps.map((step) => make("li", {}, step)));
byId("timeline").append(...frames);

byId("filter").addEventListener("input", ({ target }) => {
  steps.forEach((step) => (step.hidden = !step.textContent.toLowerCase().includes(target.value.toLowerCase())));
});
document.addEventListener("keydown", (event) => {
  const move = { ArrowDown: 1, ArrowUp: -1 }[event.key];
  if (!move) return;
  event.preventDefault();
  let at = chosen + move;
  while (steps[at]?.hidden) at += move;
  choose(at);
});

document.title = `${content.name} · android-ctl trace`;
byId("name").textContent = content.name;
const [verdict, tone] = content.failure ? ["Failed", "failed"] : content.has_ended ? ["Ended", "plain"] : ["Did not end", "unverified"];
Object.assign(byId("verdict"), { textContent: verdict, className: tone });
const earlier = content.left_out ? `, after ${content.left_out} that are left out` : "";
byId("about").textContent = `${rows.length} steps${earlier} · ${content.started} · ${content.id}`;
Object.assign(byId("failure"), { textContent: content.failure ?? "", hidden: !content.failure });

// Earlier failures were tried again, or were allowed. Later ones are in a flow's last hook, which often fails after a crash.
const hasGoneWrong = (row) => row.state === "failed" || row.lines.some((line) => line.startsWith("problem"));
const endedTheFlow = (row) => hasGoneWrong(row) && content.failure?.includes(`${row.label?.match(/\[([^[]+)\]$/)?.[1]}: `);
const failed = [endedTheFlow, hasGoneWrong].map((test) => rows.findLastIndex(test)).find((at) => at >= 0);
const cause = rows.findIndex((row) => row.number === rows[failed]?.cause);
choose(cause >= 0 ? cause : (failed ?? (content.failure ? rows.length - 1 : 0)));
