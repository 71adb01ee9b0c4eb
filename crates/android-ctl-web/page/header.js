// The top of the page: the groups of views, the device, the language, the theme and the halt.

/** @import { DeviceList, Result } from "./types" */
import { button, fill, make } from "./dom.js";
import { call, chooseDevice, chosenDevice } from "./link.js";
import { groupLinks } from "./navigation.js";
import { isLinkError, outlet } from "./results.js";
import { say, switchLanguage, worded } from "./words.js";

const trouble = outlet();
const deviceChoice = worded(make("select", { onchange: () => chooseDevice(deviceChoice.value) }), "device", "aria-label");
/** A halt that a broken link has kept from the server is sent when the link is back. */
let isHaltOwed = false;
const sendHalt = async () => (isHaltOwed = isLinkError(trouble.showError(await call("halt", {}, { device: null }))));
addEventListener("recovered", () => isHaltOwed && sendHalt());
const halt = button("halt", sendHalt, "danger");
const resume = button("resume", async () => trouble.showError(await call("resume", {}, { device: null })));
const haltBanner = make("div", { className: "banner unverified", role: "alert", hidden: true }, say("halted"), resume);

export const haltNotices = make("div", {}, haltBanner, trouble.element);
export const header = make(
  "header",
  {},
  make("h1", {}, make("img", { src: "/icon.svg", alt: "" }), make("span", {}, "android-ctl")),
  groupLinks,
  deviceChoice,
  button("otherLanguage", switchLanguage),
  button("theme", switchTheme),
  halt,
);

/** @param {boolean} isHalted */
export function showHalt(isHalted) {
  if (!isHalted && !haltBanner.hidden) dispatchEvent(new Event("resumed"));
  haltBanner.hidden = !isHalted;
  halt.ariaDisabled = isHalted ? "true" : null;
}

export const deviceName = () => deviceChoice.selectedOptions[0]?.text;

function switchTheme() {
  const isDark = (localStorage.getItem("theme") ?? (matchMedia("(prefers-color-scheme: dark)").matches ? "dark" : "")) === "dark";
  localStorage.setItem("theme", isDark ? "light" : "dark");
  applyTheme();
}

export function applyTheme() {
  document.documentElement.style.colorScheme = localStorage.getItem("theme") ?? "";
}

/** @type {boolean | undefined} */
let wasAnyReady;

export async function listDevices() {
  /** @type {Result<DeviceList>} */
  const result = await call("devices", {}, { device: null });
  const { devices: attached = [], in_use: inUse = null } = result.ok ? result.data : {};
  // A narrow page shows the picture in one view only, and so may not learn it from there.
  const isAnyReady = attached.some(({ state }) => state === "device");
  if (result.ok && isAnyReady && wasAnyReady === false) dispatchEvent(new Event("recovered"));
  wasAnyReady = isAnyReady;
  const names = [...new Set([...attached.map(({ serial }) => serial), chosenDevice() ?? "virtual", "virtual"])];
  const shown = JSON.stringify([names, inUse, chosenDevice() === inUse]);
  // Rebuilding it would close it under the pointer.
  if (deviceChoice.dataset.shown !== shown) {
    deviceChoice.dataset.shown = shown;
    const first = inUse ? new Option(inUse, "") : worded(new Option("", ""), "onlyDevice");
    fill(deviceChoice, first, ...names.filter((name) => name !== inUse || name === chosenDevice()).map((name) => new Option(name, name)));
  }
  deviceChoice.value = chosenDevice() ?? "";
}
