// Set-up and matchers for Vitest.

import { afterAll, afterEach, beforeEach, expect, vi } from "vitest";

import { type Android, Hooks, NO_LIMIT_MS, type SetUpOptions, RUNNERS_LIMIT_MS, TEST_LIMIT_MS } from "./hooks.js";
import { type AndroidMatchers, matchers } from "./matchers.js";

export { type Android, type AndroidMatchers, type SetUpOptions, matchers };

declare module "vitest" {
  // oxlint-disable-next-line no-unused-vars
  interface Matchers<T> extends AndroidMatchers {}
}

/** What Vitest does not publish of its worker. */
interface Worker {
  config?: { testTimeout?: number; snapshotOptions?: { updateSnapshot?: string } };
}

/** Gives each test of this file or `describe` a leased device, adds the matchers, and attaches a failure's evidence. */
export function setUpAndroid(options: SetUpOptions = {}): Android {
  const hooks = new Hooks(options);
  const { config } = (globalThis as { __vitest_worker__?: Worker }).__vitest_worker__ ?? {};
  expect.extend(matchers);
  if (config?.testTimeout === RUNNERS_LIMIT_MS) {
    vi.setConfig({ testTimeout: TEST_LIMIT_MS });
  }
  beforeEach(async ({ task }) => {
    await hooks.beforeEach({
      name: task.name,
      id: task.id,
      retry: task.result?.retryCount ?? 0,
      updateScreenshots: config?.snapshotOptions?.updateSnapshot === "all",
      limitMs: task.timeout,
      isInItsBody: () => !Object.values(task.result?.hooks ?? {}).includes("run"),
    });
  }, NO_LIMIT_MS);
  afterEach(async ({ task, annotate }) => {
    const result = task.result ?? { state: "pass" };
    const { state } = result;
    const ending = await hooks.afterEach(state === "fail" ? (result.errors?.at(-1)?.message ?? "") : undefined);
    // Vitest takes annotations only from a test that is running.
    result.state = "run";
    await Promise.all([
      ...ending.attachments.map(({ name, ...file }) => annotate(`${name}: ${file.path}`, file)),
      ...ending.warnings.map((text) => annotate(text, "warning")),
    ]).finally(() => (result.state = state));
    if (ending.errors.length) {
      throw ending.errors;
    }
  }, NO_LIMIT_MS);
  afterAll(() => hooks.afterAll(), NO_LIMIT_MS);
  return hooks;
}
