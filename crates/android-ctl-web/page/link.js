// The one WebSocket to the server, and the device that requests are about.

/** @import { Options, Result } from "./types" */

const RETRY_MS = 1000;
/** @type {Result<never>} */
const LOST = {
  ok: false,
  text: "error (disconnected): the link to android-ctl is down, and the effect of what was under way is unknown",
  problem: { code: "disconnected", message: "the link to android-ctl is down" },
};

/** @type {WebSocket | undefined} */
let socket;
let lastId = 0;
/** @type {Map<number, {end: (result: Result<any>) => void, onUpdates?: (updates: any[]) => unknown}>} */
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
 * @template T, [U=never]
 * @param {string} method
 * @param {object} parameters
 * @param {Options<U>} options
 * @returns {Promise<Result<T>>}
 */
export function request(method, parameters = {}, { signal, onUpdates, device = chosenDevice() } = {}) {
  if (socket?.readyState !== WebSocket.OPEN || signal?.aborted) return Promise.resolve(LOST);
  const id = ++lastId;
  const stop = () => send({ id, method: "stop" });
  signal?.addEventListener("abort", stop);
  send({ id, method, device, ...parameters });
  /** @type {Promise<Result<T>>} */
  const result = new Promise((end) => open.set(id, { end, onUpdates }));
  return result.finally(() => signal?.removeEventListener("abort", stop));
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
