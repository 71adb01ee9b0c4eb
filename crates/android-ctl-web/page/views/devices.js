// The attached devices, wireless links, and the chosen device's backend and health.

/** @import { DeviceEntry, DeviceList, Result, View } from "../types" */
import { button, card, field, fill, form, input, make, note, outlet, select, table } from "../dom.js";
import { call, chooseDevice, repeat } from "../link.js";

/** These are about this computer, whichever device is chosen. */
const HERE = { device: null };

function wireless() {
  const [pairing, address] = [input({ required: true, placeholder: "192.168.1.5:41234" }), input({ required: true, placeholder: "192.168.1.5:37001" })];
  const code = input({ required: true, inputMode: "numeric" });
  const result = outlet();
  /**
   * @param {string} name
   * @param {object} parameters
   */
  const run = async (name, parameters = {}) => result.show(await call(name, parameters, HERE));
  const pair = async () => {
    await run("pair", { address: pairing.value.trim(), code: code.value.trim() });
    code.value = "";
  };
  const connecting = form("connect", () => run("connect", { address: address.value.trim() }), field("address", address, "grows"));
  connecting.append(button("disconnect", () => run("disconnect", { address: address.value.trim() })), button("discover", () => run("discover")));
  return card("wireless", note("wirelessHelp"), form("pair", pair, field("pairingAddress", pairing, "grows"), field("pairingCode", code)), connecting, result.element);
}

/** @param {DeviceEntry} entry */
const row = ({ serial, model, state, remedy }) => [
  make("code", {}, serial),
  model ?? "",
  make("span", {}, make("span", `badge ${state === "device" ? "verified" : "failed"}`, state), remedy && ` ${remedy}`),
  button("use", () => chooseDevice(serial)),
];

/** @returns {View} */
export function devices() {
  const [list, trouble, backend, health] = [make("div"), outlet(), outlet(), outlet()];
  const choice = select("auto", "adb", "shizuku", "root");
  let shown = "";
  const refresh = async () => {
    /** @type {Result<DeviceList>} */
    const result = await call("devices", {}, HERE);
    if (result.text === shown) return;
    shown = result.text;
    trouble.show(result.ok ? { ...result, text: result.hint ?? "" } : result);
    fill(list, result.ok && table(["device", "model", "state", "actions"], result.data.devices.map(row)));
  };
  const examine = async () => health.show(await call("device_health"));
  const change = async () => backend.show(await call("set_backend", { name: choice.value }));
  return {
    element: make(
      "div",
      "stack",
      card("attached", list, trouble.element),
      wireless(),
      card("backend", backend.element, form("change", change, field("backend", choice))),
      card("health", health.element, make("div", "row", button("refresh", examine))),
    ),
    enter: (signal) => Promise.all([repeat(signal, 2000, refresh), examine(), call("backend").then(backend.show)]),
  };
}
