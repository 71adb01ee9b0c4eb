import { threadId } from "node:worker_threads";

import { DeviceOperations } from "./generated/device.js";
import { Locator } from "./locator.js";
import type { ConnectOptions, LeaseOptions } from "./options.js";
import { checked } from "./protocol.js";
import { type Selector, selectorOf } from "./selector.js";

/** One device, from `connect` or `lease`. Calls can overlap: their input is sent in order of arrival. */
export class Device extends DeviceOperations {
  /** As `adb devices` shows it. */
  readonly serial: string = "";

  /** A locator for a label such as "Sign in", a selector, or terms such as `{ role: "switch", text: "Offers" }`. */
  find(selector: Selector): Locator {
    return new Locator(this.link, selectorOf(selector));
  }

  /**
   * From now on, when a call misses what it is looking for and `when` is on the screen, taps `tap` and looks again.
   *
   * The tap passes the gate, and is listed in the call's `evidence.popups`. Nothing runs between calls.
   */
  async addPopupHandler(when: Selector, tap: Selector): Promise<void> {
    await this.link.value({ add_popup_handler: { when: selectorOf(when), tap: selectorOf(tap) } });
  }

  /** Removes every pop-up handler. */
  async clearPopupHandlers(): Promise<void> {
    await this.link.value("clear_popup_handlers");
  }

  /** Whether it is leased, still answers, and nobody is waiting for it. If not, close it and lease again. */
  async canKeep(): Promise<boolean> {
    return (await this.link.value("can_keep")) === true;
  }
}

async function reach(options: ConnectOptions, request: unknown): Promise<Device> {
  const device = new Device(options);
  return Object.assign(device, { serial: await device.link.value(request, options.signal) });
}

/** Connects to a serial or a profile, or else to the configured or only device. "virtual" is a new simulated phone. */
export function connect(options?: ConnectOptions): Promise<Device>;
export function connect(device: string | undefined, options?: Omit<ConnectOptions, "device">): Promise<Device>;
export async function connect(first?: string | ConnectOptions, options?: ConnectOptions): Promise<Device> {
  if (typeof first === "object" && options) {
    throw new TypeError("give a device's name and options, or one object of options");
  }
  return reach(typeof first === "object" ? first : { device: first, ...checked(options) }, "connect");
}

/** @internal Whether a runner has this thread, and runs one test at a time. Nothing can then end a lease during a wait. */
export const runner = { isSerial: false };

function split(options: LeaseOptions | undefined): [pool: object, rest: ConnectOptions] {
  const { devices = [], servers = [], wait, waitForDevices, ...rest } = checked(options);
  const owner = runner.isSerial ? `thread ${threadId}` : undefined;
  return [{ devices, servers, wait_ms: wait, wait_for_devices_ms: waitForDevices, owner }, rest];
}

/** Takes a device that no other lease has, until it is closed or this process ends. */
export async function lease(options?: LeaseOptions): Promise<Device> {
  const [pool, rest] = split(options);
  return reach(rest, { lease: pool });
}

/** As `lease`, for so many devices together. Processes that took them one by one could wait for each other. */
export async function leaseSeveral(count: number, options?: LeaseOptions): Promise<Device[]> {
  const [pool, rest] = split(options);
  const first = new Device(rest);
  const tickets = (await first.link.value({ lease_several: [pool, count] }, rest.signal)) as string[];
  const adopt = async (ticket: string): Promise<Device> => {
    const device = new Device(rest);
    await device.link.value({ adopt: ticket });
    return device;
  };
  const devices = [first, ...(await Promise.all(tickets.map(adopt)))];
  return Promise.all(devices.map(async (it) => Object.assign(it, { serial: await it.link.value("connect") })));
}
