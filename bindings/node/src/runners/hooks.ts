// What Jest's and Vitest's set-up share: hooks around each test, and a handle with which the tests reach the device.

import { resolve } from "node:path";

import type { Device } from "../device.js";
import { type AndroidOptions, type App, type AppOptions, type Ending, Keeper, type Scope } from "./keeper.js";

/** @internal The runners' own default is as long as one wait for an element. */
export const RUNNERS_LIMIT_MS = 5000;
/** @internal */
export const TEST_LIMIT_MS = 60_000;
/** @internal A hook may wait for a lease, which has a limit of its own. This is the most that a timer takes. */
export const NO_LIMIT_MS = 2 ** 31 - 1;

/** What `setUpAndroid` takes. */
export interface SetUpOptions extends AndroidOptions {
  /** An app to start afresh before each test: its package, `true` for the project's, or more settings. */
  app?: string | true | AppOptions | undefined;
  /** How many devices each test gets. Default: 1. */
  deviceCount?: number | undefined;
  /** A crash or an ANR of the app does not fail a test. */
  mayCrash?: boolean | undefined;
  /** The folder for the evidence of failures. Default: android-ctl-output. */
  output?: string | undefined;
}

/** The devices and the app of the test that is running. */
export interface Android {
  readonly devices: readonly Device[];
  /** The first of those. */
  readonly device: Device;
  /** Only with the option `app`. */
  readonly app: App;
}

/** @internal */
export interface RunningTest {
  name: string;
  id: string;
  retry: number;
  updateScreenshots: boolean;
  limitMs: number;
  /** Hooks have limits of their own. */
  isInItsBody(): boolean;
}

/** @internal */
export class Hooks implements Android {
  readonly #keeper: Keeper;
  readonly #options: Pick<SetUpOptions, "app" | "deviceCount" | "mayCrash" | "output">;
  #scope: Scope | undefined;
  #app: App | undefined;

  constructor({ app, deviceCount, mayCrash, output, ...options }: SetUpOptions) {
    this.#keeper = new Keeper(options);
    this.#options = { app, deviceCount, mayCrash, output };
  }

  get devices(): readonly Device[] {
    if (!this.#scope) {
      throw new Error("a device is there only during a test and its `beforeEach` hooks");
    }
    return this.#scope.devices;
  }

  get device(): Device {
    return this.devices[0] as Device;
  }

  get app(): App {
    if (!this.#app) {
      throw new Error("an app is there only during a test, and with the option `app`");
    }
    return this.#app;
  }

  async beforeEach({ limitMs, isInItsBody, ...facts }: RunningTest): Promise<void> {
    if (this.#scope) {
      throw new Error("tests that share one `setUpAndroid` cannot run concurrently");
    }
    const { app, deviceCount = 1, output = "android-ctl-output" } = this.#options;
    let began: number | undefined;
    const timeLeft = (): number | undefined => {
      // Not `Date`, which a test can fake.
      const now = process.uptime() * 1000;
      return isInItsBody() && limitMs > 0 ? limitMs - (now - (began ??= now)) : undefined;
    };
    this.#scope = await this.#keeper.begin(deviceCount, { ...facts, output: resolve(output), timeLeft });
    if (app) {
      const options = app === true ? {} : typeof app === "string" ? { package: app } : app;
      this.#app = await this.#keeper.startApp(this.device, options, "the option `app`");
    }
  }

  async afterEach(failure: string | undefined): Promise<Ending> {
    const scope = this.#scope;
    this.#scope = this.#app = undefined;
    return (await scope?.end(failure, this.#options.mayCrash === true)) ?? { errors: [], warnings: [], attachments: [] };
  }

  afterAll(): Promise<void> {
    return this.#keeper.release();
  }
}
