// The frame of the page: the header, the views, and what runs while the link is up.

/** @import { DeviceList, Oversight, Result, View, Word } from "./types" */
import { questionList, showQuestions } from "./approvals.js";
import { button, fill, make, outlet } from "./dom.js";
import { followHandOff, handOffBanner } from "./handoff.js";
import { call, chooseDevice, chosenDevice, connect, repeat, request } from "./link.js";
import { screenPanel } from "./screen.js";
import { activity, clearFeed, showNews } from "./views/activity.js";
import { chat } from "./views/chat.js";
import { devices } from "./views/devices.js";
import { guide } from "./views/guide.js";
import { hooks } from "./views/hooks.js";
import { inspector } from "./views/inspector.js";
import { logs } from "./views/logs.js";
import { scripts } from "./views/scripts.js";
import { sessions } from "./views/sessions.js";
import { settings } from "./views/settings.js";
import { shell } from "./views/shell.js";
import { tasks } from "./views/tasks.js";
import { applyLanguage, say, switchLanguage, worded } from "./words.js";

const screen = screenPanel();
const views = Object.entries({ inspector, activity, chat, logs, shell, tasks, scripts, hooks, sessions, devices, guide, settings }).map(([name, create]) => ({
  name,
  view: /** @type {View} */ (create()),
  tab: make("a", { href: `#/${name}` }, say(/** @type {Word} */ (name))),
}));

const trouble = outlet();
const deviceChoice = worded(make("select", { onchange: () => chooseDevice(deviceChoice.value) }), "device", "aria-label");
const linkBanner = make("div", { className: "banner unverified", role: "alert", hidden: true });
const halt = button("halt", () => change("halt"), "danger");
const haltBanner = make("div", { className: "banner unverified", role: "alert", hidden: true }, say("halted"), button("resume", () => change("resume")));

/** @param {string} operation */
async function change(operation) {
  const result = await call(operation);
  if (result.ok) fill(trouble.element);
  else trouble.show(result);
}

function switchTheme() {
  const isDark = (localStorage.getItem("theme") ?? (matchMedia("(prefers-color-scheme: dark)").matches ? "dark" : "")) === "dark";
  localStorage.setItem("theme", isDark ? "light" : "dark");
  applyTheme();
}

function applyTheme() {
  document.documentElement.style.colorScheme = localStorage.getItem("theme") ?? "";
}

async function listDevices() {
  /** @type {Result<DeviceList>} */
  const result = await call("devices", {}, { device: null });
  const { devices: attached = [], in_use: inUse = null } = result.ok ? result.data : {};
  const names = [...new Set([...attached.map(({ serial }) => serial), chosenDevice() ?? "virtual", "virtual"])];
  const shown = JSON.stringify([names, inUse]);
  // Rebuilding it would close it under the pointer.
  if (deviceChoice.dataset.shown !== shown) {
    deviceChoice.dataset.shown = shown;
    const first = inUse ? new Option(inUse, "") : worded(new Option("", ""), "onlyDevice");
    fill(deviceChoice, first, ...names.filter((name) => name !== inUse || name === chosenDevice()).map((name) => new Option(name, name)));
  }
  deviceChoice.value = chosenDevice() ?? "";
}

/** @param {Oversight[]} updates */
function oversee(updates) {
  for (const { state, audit } of updates) {
    showQuestions(state.questions);
    [haltBanner.hidden, halt.disabled] = [!state.halted, state.halted];
    showNews(audit);
  }
}

/** Each lasts no longer than the one before it. */
const spans = { link: new AbortController(), device: new AbortController(), view: new AbortController() };
let isUp = false;

/** @param {keyof typeof spans} name */
function renew(name) {
  spans[name].abort();
  spans[name] = new AbortController();
  return spans[name].signal;
}

function enterView() {
  const usual = localStorage.getItem("hasVisited") ? "inspector" : "guide";
  const wanted = views.find(({ name }) => location.hash === `#/${name}`)?.name ?? usual;
  const signal = renew("view");
  document.body.dataset.view = wanted;
  for (const { name, view, tab } of views) {
    [view.element.hidden, tab.ariaCurrent] = [name !== wanted, name === wanted ? "page" : null];
    if (name === wanted && isUp) view.enter?.(signal);
  }
  if (isUp) {
    history.replaceState(null, "", `#/${wanted}`);
    localStorage.setItem("hasVisited", "yes");
  }
}

function enterDevice() {
  const signal = renew("device");
  if (isUp) {
    screen.enter?.(signal);
    void followHandOff(signal);
    void repeat(signal, 2000, listDevices);
  }
  enterView();
}

document.body.append(
  make(
    "header",
    {},
    make("h1", {}, make("img", { src: "/icon.svg", alt: "" }), "android-ctl"),
    deviceChoice,
    make("div", "row", button("otherLanguage", switchLanguage), button("theme", switchTheme), halt),
  ),
  make("nav", {}, ...views.map(({ tab }) => tab)),
  screen.element,
  // Next to the view, for the keyboard.
  make("div", "notices", linkBanner, haltBanner, handOffBanner, trouble.element, questionList),
  make("main", {}, ...views.map(({ view }) => view.element)),
);
applyLanguage();
applyTheme();
enterView();
addEventListener("hashchange", () => location.hash.startsWith("#/") && enterView());
addEventListener("devicechange", enterDevice);

await connect((state) => {
  const signal = renew("link");
  isUp = state === "up";
  linkBanner.hidden = isUp;
  if (linkBanner.dataset.state !== state) fill(linkBanner, say(state === "refused" ? "linkRefused" : "linkDown"));
  linkBanner.dataset.state = state;
  showQuestions([]);
  if (!isUp) dispatchEvent(new Event("linklost"));
  if (isUp) {
    void repeat(signal, 1000, async () => {
      clearFeed();
      const ending = await request("watch", {}, { signal, onUpdates: oversee });
      if (!signal.aborted) trouble.show(ending);
    });
  }
  enterDevice();
});
