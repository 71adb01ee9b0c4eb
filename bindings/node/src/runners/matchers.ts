// Our assertions, in the form that `expect.extend` takes in Jest, Vitest and Playwright Test.

import { type Assertions, expect } from "../assertions.js";
import { ExpectationFailedError } from "../generated/errors.js";
import type { Locator } from "../locator.js";

const NAMES = [
  "toBeChecked",
  "toBeDisabled",
  "toBeEnabled",
  "toBeFocused",
  "toBeHidden",
  "toBeSelected",
  "toBeVisible",
  "toContainText",
  "toHaveCount",
  "toHaveScreenshot",
  "toHaveText",
] as const;

type Name = (typeof NAMES)[number];
type Result = { pass: boolean; message: () => string };
type Context = { isNot?: boolean | undefined };

/** What `expect(locator)` gains. Await each. */
export type AndroidMatchers = { [N in Name]: (...given: Parameters<Assertions[N]>) => Promise<void> };

/** What `expect.extend` takes. */
export type Matchers = {
  [N in Name]: (this: Context, locator: Locator, ...given: Parameters<Assertions[N]>) => Promise<Result>;
};

/** @internal */
export function call(assertions: unknown, name: string, isNot: boolean, given: unknown[]): Promise<unknown> {
  const all = assertions as Record<string, unknown>;
  const chosen = (isNot ? all["not"] : all) as Record<string, (...given: unknown[]) => Promise<unknown>>;
  return Promise.resolve(chosen[name]?.(...given));
}

function matcher(name: Name) {
  return async function (this: Context, locator: Locator, ...given: unknown[]): Promise<Result> {
    // A negation has to wait for the opposite, and not merely turn a result round.
    const isNot = this.isNot === true;
    try {
      await call(expect(locator), name, isNot, given);
      return { pass: !isNot, message: () => "" };
    } catch (error) {
      if (error instanceof ExpectationFailedError) {
        return { pass: isNot, message: () => error.message };
      }
      throw error;
    }
  };
}

/** For `expect.extend`. */
export const matchers = Object.fromEntries(NAMES.map((name) => [name, matcher(name)])) as Matchers;
