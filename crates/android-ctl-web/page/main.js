// The frame of the page: the views, and what runs while the link is up.

/** @import { Oversight, View, ViewName } from "./types" */
import { fill, make } from "./dom.js";
import { followHandOffs, handOffBanners } from "./handoff.js";
import { applyTheme, haltNotices, header, listDevices, showHalt } from "./header.js";
import { connect, renewable, repeat, request } from "./link.js";
import { markCurrent, viewLinks } from "./navigation.js";
import { questionList, showQuestions } from "./questions.js";
import { outlet } from "./results.js";
import { inputStatus, screenPanel } from "./screen.js";
import { activity, clearAudit, showAudit } from "./views/activity.js";
import { approvals } from "./views/approvals.js";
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
import { applyLanguage, say } from "./words.js";

/** @type {Record<ViewName, () => View>} */
const VIEWS = { inspector, activity, chat, approvals, logs, shell, tasks, scripts, hooks, sessions, guide, devices, settings };
const views = Object.entries(VIEWS).map(([name, create]) => ({ name, view: create() }));
const screen = screenPanel();
const trouble = outlet();
const linkBanner = make("div", { className: "banner unverified", role: "alert", hidden: true });
const main = make("main", {}, ...views.map(({ view }) => view.element));
// A new link renews the device's signal, and a new device the view's.
const [renewLink, renewDevice, renewView] = [renewable(), renewable(), renewable()];
let isUp = false;

/** @param {Oversight[]} updates */
function oversee(updates) {
  trouble.clear();
  for (const { state, audit } of updates) {
    showQuestions(state.questions);
    showHalt(state.halted);
    showAudit(audit);
  }
}

function enterView() {
  const usual = localStorage.getItem("hasVisited") ? "inspector" : "guide";
  const wanted = views.find(({ name }) => location.hash === `#/${name}`)?.name ?? usual;
  const signal = renewView();
  if (document.body.dataset.view !== wanted) main.scrollTop = 0;
  document.body.dataset.view = wanted;
  markCurrent(wanted);
  for (const { name, view } of views) {
    view.element.hidden = name !== wanted;
    if (name === wanted && isUp) view.enter?.(signal);
  }
  if (isUp) {
    history.replaceState(null, "", `#/${wanted}`);
    localStorage.setItem("hasVisited", "yes");
  }
}

function enterDevice() {
  const signal = renewDevice();
  if (isUp) {
    screen.enter?.(signal);
    void followHandOffs(signal);
    void repeat(signal, 2000, listDevices);
  }
  enterView();
}

// The picture takes the Tab key, so it comes after the view.
const notices = make("div", "notices", linkBanner, haltNotices, handOffBanners, trouble.element, questionList);
document.body.append(header, notices, viewLinks, main, inputStatus, screen.element);
applyLanguage();
applyTheme();
enterView();
addEventListener("hashchange", () => location.hash.startsWith("#/") && enterView());
addEventListener("devicechange", enterDevice);
addEventListener("devicerelease", () => [renewDevice(), renewView()]);
addEventListener("recovered", enterView);

await connect((state) => {
  const signal = renewLink();
  isUp = state === "up";
  linkBanner.hidden = isUp;
  document.body.classList.toggle("offline", !isUp);
  if (linkBanner.dataset.state !== state) fill(linkBanner, say(state === "refused" ? "linkRefused" : "linkDown"));
  linkBanner.dataset.state = state;
  showQuestions([]);
  dispatchEvent(new Event(isUp ? "recovered" : "linklost"));
  if (isUp) {
    void repeat(signal, 1000, async () => {
      clearAudit();
      trouble.show(await request("watch", {}, { signal, onUpdates: oversee, device: null }));
    });
  }
  enterDevice();
});
