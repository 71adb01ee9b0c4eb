// Set-up and matchers for Jest.

import { relative } from "node:path";

import { type Android, Hooks, NO_LIMIT_MS, type SetUpOptions, RUNNERS_LIMIT_MS, TEST_LIMIT_MS } from "./hooks.js";
import { type AndroidMatchers, matchers } from "./matchers.js";

export { type Android, type AndroidMatchers, type SetUpOptions, matchers };

declare global {
  namespace jest {
    // oxlint-disable-next-line no-unused-vars
    interface Matchers<R> extends AndroidMatchers {}
  }
}

type Hook = (hook: () => Promise<void>, limitMs: number) => void;
type Body = (...given: unknown[]) => unknown;

interface JestGlobals {
  beforeEach: Hook;
  afterEach: Hook;
  afterAll: Hook;
  expect: {
    extend(all: object): void;
    getState(): { testPath?: string; currentTestName?: string; snapshotState?: { _updateSnapshot?: string } };
  };
}

/** Jest has no public way for a hook to learn whether its test has failed, or how much time it has. */
interface CircusState {
  testTimeout: number;
  currentlyRunningTest: { name: string; fn: Body; timeout?: number; invocations: number; errors: unknown[] };
}

function circusState(): CircusState {
  const key = Object.getOwnPropertySymbols(globalThis).find((symbol) => symbol.description === "JEST_STATE_SYMBOL");
  if (!key) {
    throw new Error("android-ctl/jest needs Jest's default test runner, jest-circus");
  }
  return Reflect.get(globalThis, key) as CircusState;
}

/** Gives each test of this file or `describe` a leased device, adds the matchers, and lists a failure's evidence. */
export function setUpAndroid(options: SetUpOptions = {}): Android {
  const [hooks, state] = [new Hooks(options), circusState()];
  const { beforeEach, afterEach, afterAll, expect } = globalThis as unknown as JestGlobals;
  expect.extend(matchers);
  if (state.testTimeout === RUNNERS_LIMIT_MS) {
    state.testTimeout = TEST_LIMIT_MS;
  }
  let isInItsBody = false;
  beforeEach(async () => {
    const [test, { testPath, currentTestName, snapshotState }] = [state.currentlyRunningTest, expect.getState()];
    isInItsBody = false;
    test.fn = new Proxy(test.fn, { apply: (...call) => ((isInItsBody = true), Reflect.apply(...call)) });
    await hooks.beforeEach({
      name: test.name,
      id: `${testPath} ${currentTestName}`,
      retry: test.invocations - 1,
      updateScreenshots: snapshotState?._updateSnapshot === "all",
      limitMs: test.timeout ?? state.testTimeout,
      isInItsBody: () => isInItsBody,
    });
  }, NO_LIMIT_MS);
  afterEach(async () => {
    const failures = state.currentlyRunningTest.errors;
    const [own] = failures.flat() as ({ message?: string } | string | undefined)[];
    const failure = failures.length ? String((typeof own === "object" && own?.message) || own) : undefined;
    const { errors, warnings, attachments } = await hooks.afterEach(failure);
    failures.push(...errors);
    // Jest has no attachments. Jenkins and GitLab read this form in a JUnit file.
    const files = attachments.map(({ path }) => `[[ATTACHMENT|${relative("", path)}]]`);
    if (files.length + warnings.length) {
      console.log([`android-ctl, for "${expect.getState().currentTestName}":`, ...warnings, ...files].join("\n"));
    }
  }, NO_LIMIT_MS);
  afterAll(() => hooks.afterAll(), NO_LIMIT_MS);
  return hooks;
}
