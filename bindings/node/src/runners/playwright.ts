// Fixtures and assertions for Playwright Test.

import { type TestInfo, expect as baseExpect, test as base } from "@playwright/test";

import { type Assertions, expect as ownExpect } from "../assertions.js";
import type { Device } from "../device.js";
import { Locator } from "../locator.js";
import { type AndroidOptions, type App, type Ending, Keeper } from "./keeper.js";

export type { AndroidOptions, App };

/** What `test.use` and a configuration's `use` can set for each test. */
export interface AndroidTestOptions {
  /** The package that `app` starts. Default: the one that `install` has installed, or else the project's. */
  androidApp: string | undefined;
  /** Whether `app` erases its data. If not, it is only restarted. */
  androidClear: boolean;
  /** Whether `app` grants its runtime permissions. */
  androidGrant: boolean;
  /** A crash or an ANR of the app does not fail the test. */
  androidMayCrash: boolean;
  /** How many devices `devices` gives. */
  androidDeviceCount: number;
}

/** What they can set for a worker. */
export interface AndroidWorkerOptions {
  androidOptions: AndroidOptions;
}

interface TestFixtures {
  /** Devices that no other test is using. The settings that the test changes are put back. */
  devices: readonly Device[];
  /** The first of those. */
  device: Device;
  /** The app, started afresh. */
  app: App;
}

interface WorkerFixtures {
  /** The device for a worker's own fixture, such as one that signs in. `device` and `app` then use it too. */
  workerDevice: Device;
  /** @internal */
  _androidKeeper: Keeper;
}

/** When each test's own time began. The wait for a device and the app's start have time of their own. */
const starts = new WeakMap<TestInfo, number>();

function report({ errors, warnings, attachments }: Ending, info: TestInfo): void {
  info.attachments.push(...attachments);
  info.annotations.push(...warnings.map((description) => ({ type: "android-ctl", description })));
  const [first, ...others] = errors;
  if (first) {
    throw others.length ? new Error(errors.map((error) => error.message).join("\n")) : first;
  }
}

function first(devices: readonly Device[]): Device {
  return devices[0] as Device;
}

/** Playwright's `test`, with the fixtures `app`, `device`, `devices` and `workerDevice`. */
export const test = base.extend<AndroidTestOptions & TestFixtures, AndroidWorkerOptions & WorkerFixtures>({
  androidOptions: [{}, { option: true, scope: "worker" }],
  androidApp: [undefined, { option: true }],
  androidClear: [true, { option: true }],
  androidGrant: [true, { option: true }],
  androidMayCrash: [false, { option: true }],
  androidDeviceCount: [1, { option: true }],

  _androidKeeper: [
    async ({ androidOptions }, use) => {
      const keeper = new Keeper(androidOptions);
      await use(keeper);
      await keeper.release();
    },
    { scope: "worker", box: true },
  ],

  workerDevice: [
    async ({ _androidKeeper }, use, { project, workerIndex }) => {
      const facts = { name: "worker", id: String(workerIndex), retry: 0, output: project.outputDir };
      const scope = await _androidKeeper.begin(1, { ...facts, updateScreenshots: false, timeLeft: () => undefined });
      await use(first(scope.devices));
      await scope.end(undefined, true);
    },
    { scope: "worker", timeout: 0 },
  ],

  devices: [
    async ({ _androidKeeper, androidDeviceCount, androidMayCrash }, use, info) => {
      const scope = await _androidKeeper.begin(androidDeviceCount, {
        name: info.title,
        id: info.testId,
        // Playwright has a folder for each retry.
        retry: 0,
        output: info.outputDir,
        updateScreenshots: ["all", "changed"].includes(info.config.updateSnapshots),
        timeLeft: () => (info.timeout > 0 ? info.timeout - (Date.now() - (starts.get(info) ?? 0)) : undefined),
      });
      starts.set(info, Date.now());
      await use(scope.devices);
      const hasFailed = info.status !== info.expectedStatus && info.status !== "skipped";
      report(await scope.end(hasFailed ? (info.error?.message ?? "the test failed") : undefined, androidMayCrash), info);
    },
    { timeout: 0 },
  ],

  device: ({ devices }, use) => use(first(devices)),

  app: [
    async ({ _androidKeeper, device, androidApp, androidClear, androidGrant }, use, info) => {
      const [options, began] = [{ package: androidApp, clear: androidClear, grant: androidGrant }, Date.now()];
      const app = await _androidKeeper.startApp(device, options, "`androidApp`");
      starts.set(info, (starts.get(info) ?? began) + Date.now() - began);
      await use(app);
    },
    { timeout: 0 },
  ],
});

/** Playwright's `expect`, which also takes our locators. */
export const expect = new Proxy(baseExpect, {
  apply: (target, self, [value, message, ...rest]: unknown[]) =>
    value instanceof Locator
      ? ownExpect(value, typeof message === "string" ? message : "")
      : Reflect.apply(target, self, [value, message, ...rest]),
}) as ((locator: Locator, message?: string) => Assertions) & typeof baseExpect;
