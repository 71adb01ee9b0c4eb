// The one WebSocket to the server, and the device that requests are about.

/** @import { Options, Result } from "./types" */

const RETRY_MS = 1000;
/** The server ends the link at a larger one. */
const LARGEST_MESSAGE = 1 << 20;
/** @type {Result<never>} */
const LOST = {
  ok: false,
  text: "error (disconnected): the link to android-ctl is down, and the effect of what was under way is unknown",
  problem: { code: "disconnected" },
};
/** @type {Result<never>} */
const UNSENT = {
  ok: false,
  text: "error (disconnected): the link to android-ctl is down, so nothing was sent",
  problem: { code: "disconnected", sent: false },
};
/** @type {Result<never>} */
const TOO_LARGE = {
  ok: false,
  text: "error (invalid_input): that is more than the limit of 1 MiB, so nothing was sent",
  problem: { code: "invalid_input", sent: false },
};

/** @type {WebSocket | undefined} */
let socket;
let lastId = 0;
/** @type {Map<number, {end: (result: Result<any>) => void, onUpdates?: (updates: any[]) => unknown, signal?: AbortSignal}>} */
const open = new Map();

/** `null` stands for the server's own choice. */
export const chosenDevice = () => sessionStorage.getItem("device");

/** @param {string | null} name */
export function chooseDevice(name) {
  if (name) sessionStorage.setItem("device", name);
  else sessionStorage.removeItem("device");
  dispatchEvent(new Event("devicechange"));
}

/** @param {object} message */
const send = (message) => socket?.readyState === WebSocket.OPEN && socket.send(JSON.stringify(message));

/**
 * The server cannot read a request that has half a surrogate pair, not even for its id.
 * @param {string} _
 * @param {unknown} value
 */
const wellFormed = (_, value) => (typeof value === "string" ? value.toWellFormed() : value);

/**
 * @template T, [U=never]
 * @param {string} method
 * @param {object} parameters
 * @param {Options<U>} options
 * @returns {Promise<Result<T>>}
 */
export async function request(method, parameters = {}, { signal, onUpdates, device } = {}) {
  if (socket?.readyState !== WebSocket.OPEN || signal?.aborted) return { ...UNSENT, stale: signal?.aborted };
  const [id, chosen] = [++lastId, chosenDevice()];
  const message = JSON.stringify({ id, method, device: device === undefined ? chosen : device, ...parameters }, wellFormed);
  if (new Blob([message]).size > LARGEST_MESSAGE) return TOO_LARGE;
  const stop = () => send({ id, method: "stop" });
  signal?.addEventListener("abort", stop);
  socket.send(message);
  /** @type {Result<T>} */
  const result = await new Promise((end) => open.set(id, { end, onUpdates, signal }));
  signal?.removeEventListener("abort", stop);
  return { ...result, stale: signal?.aborted || (device === undefined && chosen !== chosenDevice()) };
}

/**
 * Calls an operation of the catalog.
 * @template T, [U=never]
 * @param {string} name
 * @param {object} parameters
 * @param {Options<U>} options
 * @returns {Promise<Result<T>>}
 */
export const call = (name, parameters = {}, options = {}) => request("call", { name, arguments: parameters }, options);

/**
 * Gives the plan of a call, and changes nothing.
 * @param {string} name
 * @param {object} parameters
 * @param {Options<never> & {timeoutMs?: number}} options
 * @returns {Promise<Result<{action: string}>>}
 */
export const dryRun = (name, parameters = {}, options = {}) =>
  request("call", { name, arguments: parameters, dry_run: true, timeout_ms: options.timeoutMs }, options);

/** @param {Result} plan Whether a dry run has shown that its operation cannot work on the device. */
export const isUnsupported = (plan) => !plan.ok && plan.problem.code === "unsupported";

/** Gives a function that ends its last signal, and gives a new one. */
export function renewable() {
  let controller = new AbortController();
  return () => {
    controller.abort();
    controller = new AbortController();
    return controller.signal;
  };
}

/** @param {number} ms */
export const pause = (ms) => new Promise((end) => setTimeout(end, ms));

/**
 * Does `work` again and again, until the signal.
 * @param {AbortSignal} signal
 * @param {number} ms
 * @param {() => Promise<unknown>} work
 */
export async function repeat(signal, ms, work) {
  while (!signal.aborted) {
    await work();
    await pause(ms);
  }
}

/** Ends all that the page does with the chosen device by itself, until a device is chosen again. */
export async function releaseDevice() {
  dispatchEvent(new Event("devicerelease"));
  while ([...open.values()].some(({ signal }) => signal?.aborted)) await pause(50);
  await request("release");
}

/** @param {MessageEvent<string>} event */
async function receive({ data }) {
  const { id, updates, result } = JSON.parse(data);
  if (result) {
    open.get(id)?.end(result);
    open.delete(id);
    return;
  }
  try {
    await open.get(id)?.onUpdates?.(updates);
  } finally {
    send({ id, method: "next" });
  }
}

/** Takes the token or the ticket out of the address, where it would be seen and kept. */
function secret() {
  const given = /^#(?:token|ticket)=(.+)/.exec(location.hash)?.[1];
  if (given) {
    sessionStorage.setItem("token", given);
    history.replaceState(null, "", "/");
  }
  return sessionStorage.getItem("token") ?? "";
}

/**
 * Keeps the link up for as long as the page is.
 * @param {(state: "up" | "down" | "refused") => void} onChange
 */
export async function connect(onChange) {
  for (;;) {
    // A WebSocket does not say why it failed, so the token is tried here.
    const reply = await fetch("/ticket", { method: "POST", body: secret() }).catch(() => undefined);
    if (reply?.ok) {
      const token = await reply.text();
      sessionStorage.setItem("token", token);
      const current = (socket = new WebSocket(`${location.origin.replace("http", "ws")}/link`, ["android-ctl", token]));
      current.addEventListener("open", () => onChange("up"));
      current.addEventListener("message", receive);
      await new Promise((end) => current.addEventListener("close", end));
    }
    onChange(reply?.status === 401 ? "refused" : "down");
    for (const { end } of open.values()) end(LOST);
    open.clear();
    await pause(RETRY_MS);
  }
}
