// The attached devices, wireless links, and the chosen device's backend and health.

/** @import { DeviceEntry, DeviceList, Result, View } from "../types" */
import { badge } from "../badge.js";
import { button, card, field, fill, form, input, make, note, select } from "../dom.js";
import { keepDrafts } from "../drafts.js";
import { call, chooseDevice, chosenDevice, dryRun, isUnsupported, releaseDevice } from "../link.js";
import { liveList, row } from "../list.js";
import { outlet } from "../results.js";
import { say } from "../words.js";

/** These are about this computer, whichever device is chosen. */
const HERE = { device: null };
const BACKENDS = ["adb", "shizuku", "root"];

/** @param {string} address */
async function disconnected(address) {
  /** @type {Result<DeviceList>} */
  const listed = await call("devices", {}, HERE);
  const shown = chosenDevice() ?? (listed.ok ? listed.data.in_use : null);
  const isShown = shown === address || shown === `${address}:5555`;
  // The live picture would connect to it again at once.
  if (isShown) await releaseDevice();
  const result = await call("disconnect", { address }, HERE);
  if (isShown) chooseDevice(result.ok ? null : chosenDevice());
  return result;
}

/** @returns {Required<View>} */
function wireless() {
  const [pairing, address] = [input({ required: true, placeholder: "192.168.1.5:41234" }), input({ required: true, placeholder: "192.168.1.5:37001" })];
  const [code, result] = [input({ required: true, inputMode: "numeric" }), outlet()];
  keepDrafts("wireless", { pairing, address });
  /**
   * @param {string} name
   * @param {object} parameters
   */
  const run = async (name, parameters = {}) => result.show(await call(name, parameters, HERE));
  const pair = async () => {
    if ((await run("pair", { address: pairing.value.trim(), code: code.value.trim() })).ok) code.value = "";
  };
  const disconnect = button("disconnect", async () => address.reportValidity() && result.show(await disconnected(address.value.trim())));
  const controls = make(
    "div",
    { className: "stack", hidden: true },
    note("wirelessHelp"),
    form("pair", pair, [field("pairingAddress", pairing, "grows"), field("pairingCode", code)]),
    form("connect", () => run("connect", { address: address.value.trim() }), [field("address", address, "grows")], [disconnect, button("discover", () => run("discover"))]),
    result.element,
  );
  const without = Object.assign(note("noWireless"), { hidden: true });
  return {
    element: card("wireless", controls, without),
    async enter(signal) {
      const plan = await dryRun("connect", { address: "127.0.0.1:1" }, { ...HERE, signal });
      if (!plan.stale) [controls.hidden, without.hidden] = [isUnsupported(plan), !isUnsupported(plan)];
    },
  };
}

/** @returns {Required<View>} */
function backend() {
  const [current, trouble, choice] = [outlet(), outlet(), select()];
  /** @param {AbortSignal} [signal] */
  const load = async (signal) => {
    changing.hidden ||= Boolean(signal);
    /** @type {Result<{backend: string}>} */
    const result = current.show(await call("backend", {}, { signal }));
    const others = result.ok ? BACKENDS.filter((name) => name !== result.data.backend) : [];
    const plans = await Promise.all(others.map((name) => dryRun("set_backend", { name }, { signal })));
    if ([result, ...plans].some(({ stale }) => stale)) return;
    fill(choice, ...others.filter((_, at) => plans[at] && !isUnsupported(plans[at])).map((name) => new Option(name, name)));
    changing.hidden = choice.length === 0;
  };
  const change = async () => {
    trouble.showError(await call("set_backend", { name: choice.value }));
    await load();
  };
  const changing = form("change", change, [field("otherBackend", choice)]);
  return { element: card("backend", current.element, changing, trouble.element), enter: load };
}

/** @param {DeviceEntry & {isShown: boolean}} entry */
const rowOf = ({ serial, model, state, remedy, isShown }) =>
  row([serial, badge(state)], [model, remedy], [], [isShown ? say("isShown") : button("use", () => chooseDevice(serial))]);

/** @returns {View} */
export function devices() {
  const [health, cards] = [outlet(), [wireless(), backend()]];
  const list = liveList({
    load: (signal) => /** @type {Promise<Result<DeviceList>>} */ (call("devices", {}, { ...HERE, signal })),
    itemsOf: (data) => data.devices.map((entry) => ({ ...entry, isShown: entry.serial === (chosenDevice() ?? data.in_use) })),
    keyOf: ({ serial }) => serial,
    rowOf,
    none: "noDevices",
    everyMs: 2000,
  });
  const examine = async () => health.show(await call("device_health"));
  const healthCard = card("health", health.element, make("div", "row", button("refresh", examine)));
  return {
    element: make("div", "stack", card("attached", list.element), ...cards.map(({ element }) => element), healthCard),
    enter: (signal) => Promise.all([list.follow(signal), examine(), ...cards.map(({ enter }) => enter(signal))]),
  };
}
