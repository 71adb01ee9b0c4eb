// What every runner's integration shares: the devices of one worker, and the tests that have begun on them.

import { extname } from "node:path";

import { type Device, leaseSeveral, runner } from "../device.js";
import { DeniedError, InvalidInputError } from "../generated/errors.js";
import type { Watcher } from "../link.js";
import type { Locator } from "../locator.js";
import type { LeaseOptions } from "../options.js";
import type { Selector } from "../selector.js";

/** A link that has just broken often comes back, and a worker with no device would fail test after test. */
const RECOVERY_MS = 30_000;
const MEDIA_TYPES: Record<string, string> = { ".png": "image/png", ".html": "text/html", ".txt": "text/plain" };

/** Where the devices come from, and how tests are run on them. */
export interface AndroidOptions extends LeaseOptions {
  /** APKs to install on each device before its first test. Several are one app's splits. */
  install?: readonly string[] | undefined;
  /** Whether each test is traced, which costs two screenshots a step. A failure's trace is kept. Default: true. */
  trace?: boolean | undefined;
  /** Fail an action that has no visible effect, and a React Native or Flutter error. Default: false. */
  strict?: boolean | undefined;
}

/** How the app under test is started. */
export interface AppOptions {
  /** Default: the one that `install` has installed, or else the project's. */
  package?: string | undefined;
  /** Whether its data is erased. If not, it is only restarted. Default: true. */
  clear?: boolean | undefined;
  /** Whether it gets its runtime permissions. Default: true. */
  grant?: boolean | undefined;
}

/** The app under test: in front, with fresh data and its permissions, and with animations off. */
export interface App {
  readonly package: string;
  readonly device: Device;
  /** The same as `device.find`. */
  find(selector: Selector): Locator;
}

/** @internal */
export interface TestFacts {
  name: string;
  id: string;
  retry: number;
  output: string;
  updateScreenshots: boolean;
  timeLeft(): number | undefined;
}

/** @internal */
export interface Ending {
  /** Why the test must fail, besides any failure of its own. */
  errors: Error[];
  /** What is worth telling, and fails nothing. */
  warnings: string[];
  attachments: { name: string; path: string; contentType: string }[];
}

type Findings = Record<"crashes" | "errors" | "unverified" | "warnings", string[]>;

/** `undefined` if the test has closed the device. */
async function ask<T>(device: Device, request: unknown): Promise<T | undefined> {
  try {
    return (await device.link.value({ test: request })) as T;
  } catch (error) {
    if (error instanceof InvalidInputError) {
      return undefined;
    }
    throw error;
  }
}

function withoutStack(message: string): Error {
  return Object.assign(new Error(message), { stack: `Error: ${message}` });
}

/** @internal A test, or a fixture that several tests share. It puts back the settings that it changed. */
export class Scope {
  readonly devices: readonly Device[];
  readonly #watcher: Watcher;
  readonly #outer: (Watcher | undefined)[];
  readonly #isStrict: boolean;
  readonly #onEnd: () => void;

  constructor(devices: readonly Device[], facts: TestFacts, isStrict: boolean, onEnd: () => void) {
    const timeLeft = (): number | undefined => {
      // After its time is up, a test's hooks have time of their own.
      const left = facts.timeLeft();
      return left !== undefined && left > 0 && left < 3_600_000 ? left : undefined;
    };
    this.devices = devices;
    this.#watcher = { pending: new Map(), abandoned: new WeakSet(), timeLeft };
    this.#outer = devices.map((device) => device.link.watcher);
    this.#isStrict = isStrict;
    this.#onEnd = onEnd;
    devices.forEach((device) => (device.link.watcher = this.#watcher));
  }

  #abandonPending(hasFailed: boolean): Error[] {
    return [...this.#watcher.pending].map(([job, { name, site }]) => {
      this.#watcher.abandoned.add(job);
      job.cancel();
      const hint = hasFailed ? "" : "; it probably lacks an `await`";
      return site.blame(new Error(`the test ended while its ${name} at ${site.line} was still running${hint}`));
    });
  }

  /** `failure` is the test's own, if it has failed. */
  async end(failure: string | undefined, mayCrash: boolean): Promise<Ending> {
    const ending: Ending = { errors: this.#abandonPending(failure !== undefined), warnings: [], attachments: [] };
    try {
      for (const found of await Promise.all(this.devices.map((device) => ask<Findings>(device, "check")))) {
        const { crashes = [], errors = [], unverified = [], warnings = [] } = found ?? {};
        const problems = (mayCrash && failure === undefined ? [] : [...crashes, ...errors]).map((text) => {
          return { text: `during the test: ${text}`, isFatal: crashes.includes(text) || this.#isStrict };
        });
        ending.errors.push(...problems.filter((it) => it.isFatal).map((it) => withoutStack(it.text)));
        ending.warnings.push(...problems.filter((it) => !it.isFatal).map((it) => it.text), ...unverified, ...warnings);
      }
      const reason = failure ?? ending.errors[0]?.message;
      if (reason !== undefined) {
        await this.#saveEvidence(reason, ending);
      }
    } finally {
      this.devices.forEach((device, at) => (device.link.watcher = this.#outer[at]));
      this.#onEnd();
      const left = await Promise.all(this.devices.map((device) => ask<string[]>(device, { end: {} })));
      ending.warnings.push(...left.flatMap((warnings) => warnings ?? []));
    }
    return ending;
  }

  async #saveEvidence(failure: string, { attachments, warnings }: Ending): Promise<void> {
    // A lone surrogate is not JSON to the addon.
    const request = { save_evidence: { failure: Buffer.from(failure).toString() } };
    type Saved = { name: string; path?: string; text?: string }[];
    for (const [at, saved] of (await Promise.all(this.devices.map((it) => ask<Saved>(it, request)))).entries()) {
      for (const { name, path, text } of saved ?? []) {
        // Playwright would take a file that is named `trace` for one of its own.
        const shown = `android ${name}${at ? ` ${at + 1}` : ""}`;
        if (path) {
          attachments.push({ name: shown, path, contentType: MEDIA_TYPES[extname(path).toLowerCase()] ?? "" });
        } else {
          warnings.push(`${shown}: ${text}`);
        }
      }
    }
  }
}

/** @internal The devices of one worker, which last from one test to the next. */
export class Keeper {
  readonly #options: AndroidOptions;
  #devices: Device[] = [];
  #installed: string | undefined;
  #openScopes = 0;
  #hadDevices = false;

  constructor(options: AndroidOptions) {
    this.#options = options;
    runner.isSerial = true;
  }

  /** A device that has stopped answering, or that another process waits for, is exchanged. */
  async #acquire(count: number): Promise<void> {
    if (this.#openScopes > 0 && count > this.#devices.length) {
      throw new Error("a test cannot lease more devices while a fixture that tests share holds one");
    }
    const canKeep = async (): Promise<boolean> => (await Promise.all(this.#devices.map((it) => it.canKeep()))).every(Boolean);
    if (this.#openScopes > 0 || (this.#devices.length === count && (await canKeep()))) {
      return;
    }
    await this.release();
    const { install = [], trace: _, strict: __, ...lease } = this.#options;
    const waitForDevices = this.#hadDevices ? RECOVERY_MS : 0;
    this.#hadDevices = false;
    this.#devices = await leaseSeveral(count, { waitForDevices, ...lease });
    this.#hadDevices = true;
    try {
      const installed = await Promise.all(install.length ? this.#devices.map((it) => it.install(install)) : []);
      this.#installed = installed[0]?.data.package;
    } catch (error) {
      await this.release();
      throw error;
    }
  }

  async begin(count: number, facts: TestFacts): Promise<Scope> {
    await this.#acquire(count);
    const { trace = true, strict = false } = this.#options;
    const { name, id, retry, output, updateScreenshots } = facts;
    const devices = this.#devices.slice(0, count);
    const begin = { name, id, retry, output, trace, strict, update_screenshots: updateScreenshots };
    try {
      await Promise.all(devices.map((it, device) => it.link.value({ test: { begin: { ...begin, device } } })));
    } catch (error) {
      await this.release();
      throw error;
    }
    this.#openScopes += 1;
    return new Scope(devices, facts, strict, () => (this.#openScopes -= 1));
  }

  /** `option` is how this runner's user names an app. */
  async startApp(device: Device, { clear = true, grant = true, ...app }: AppOptions, option: string): Promise<App> {
    const named = app.package ?? this.#installed;
    try {
      const start = { package: named, is_named: named !== undefined, clear, grant };
      const started = (await device.link.value({ test: { start_app: start } })) as string;
      return { package: started, device, find: (selector) => device.find(selector) };
    } catch (error) {
      if (error instanceof DeniedError && "inferred" in error.details) {
        throw new Error(`${error.message.split("\n")[0]}. To allow that, name the app with ${option}.`, { cause: error });
      }
      throw error;
    }
  }

  async release(): Promise<void> {
    await Promise.all(this.#devices.splice(0).map((device) => device.close()));
  }
}
