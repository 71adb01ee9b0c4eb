import { types } from "node:util";

import { AndroidCtlError } from "./error.js";
import type { ExpectScreenshotOptions } from "./generated/options.js";
import type { Found, Likeness } from "./generated/results.js";
import { Locator } from "./locator.js";
import type { CallOptions } from "./options.js";
import type { Outcome } from "./outcome.js";
import { checked } from "./protocol.js";
import { regexOf } from "./selector.js";

export type ExpectOptions = Pick<CallOptions, "timeout" | "signal">;
export type TextOptions = ExpectOptions & { ignoreCase?: boolean | undefined };
export type LikenessOptions = Omit<ExpectScreenshotOptions, "target" | "negated" | "reason">;
type Checked = Promise<Outcome<Found>>;

/**
 * What can be asserted of a locator. Each waits up to `timeout`, then rejects with `ExpectationFailedError`.
 *
 * A state or a text needs exactly one match, also when it is negated.
 */
export class Assertions {
  readonly #locator: Locator;
  readonly #negated: boolean;
  readonly #message: string;

  /** @internal */
  constructor(locator: Locator, negated: boolean, message: string) {
    this.#locator = locator;
    this.#negated = negated;
    this.#message = message;
  }

  async #call(operation: string, condition: object): Promise<unknown> {
    const settings = { ...condition, target: this.#locator, negated: this.#negated };
    try {
      return await this.#locator.link.call(operation, [], [settings]);
    } catch (error) {
      if (this.#message && error instanceof AndroidCtlError) {
        const message = `${this.#message}\n${error.message}`;
        Object.assign(error, { stack: error.stack?.replace(error.message, () => message), message });
      }
      throw error;
    }
  }

  async #check(name: string, value: unknown, options: ExpectOptions | undefined): Checked {
    // With no condition, the operation would assert only that the element is there.
    if (value === undefined || value === null) {
      throw new TypeError(`the expected value is ${value}`);
    }
    const condition = { ...checked(options, ["timeout", "signal", "ignoreCase"]), [name]: value };
    return (await this.#call("expect_element", condition)) as Outcome<Found>;
  }

  /** Asserts the opposite. */
  get not(): Assertions {
    return new Assertions(this.#locator, !this.#negated, this.#message);
  }

  /** At least one match is on the screen. */
  toBeVisible(options?: ExpectOptions): Checked {
    return this.#check("state", "visible", options);
  }

  /** No match is on the screen. */
  toBeHidden(options?: ExpectOptions): Checked {
    return this.not.toBeVisible(options);
  }

  /** It accepts input. */
  toBeEnabled(options?: ExpectOptions): Checked {
    return this.#check("state", "enabled", options);
  }

  /** It does not accept input. */
  toBeDisabled(options?: ExpectOptions): Checked {
    return this.not.toBeEnabled(options);
  }

  /** It is on. */
  toBeChecked(options?: ExpectOptions): Checked {
    return this.#check("state", "checked", options);
  }

  /** Keys go to it. */
  toBeFocused(options?: ExpectOptions): Checked {
    return this.#check("state", "focused", options);
  }

  /** It is the chosen one, as a tab is. */
  toBeSelected(options?: ExpectOptions): Checked {
    return this.#check("state", "selected", options);
  }

  /**
   * Its text, or a field's value, is exactly this string; or a text in it matches this RegExp.
   *
   * With a list, the matches have exactly these texts, in this order.
   */
  toHaveText(text: string | RegExp | readonly string[], options?: TextOptions): Checked {
    return types.isRegExp(text)
      ? this.toContainText(text, options)
      : this.#check(Array.isArray(text) ? "texts" : "text", text, options);
  }

  /** One of the texts in it contains this string, or matches this RegExp. */
  toContainText(part: string | RegExp, options?: TextOptions): Checked {
    return types.isRegExp(part)
      ? this.#check("matches", regexOf(part), options)
      : this.#check("contains", part, options);
  }

  /** It looks as in this PNG file. */
  async toHaveScreenshot(reference: string, options?: LikenessOptions): Promise<Outcome<Likeness>> {
    return (await this.#call("expect_screenshot", { ...checked(options), reference })) as Outcome<Likeness>;
  }

  /** So many match. */
  toHaveCount(count: number, options?: ExpectOptions): Checked {
    return this.#check("count", count, options);
  }
}

/**
 * Starts an assertion that is tried until it holds, such as `await expect(device.find("Offers")).toBeChecked()`.
 *
 * The text of a failure starts with `message`.
 */
export function expect(locator: Locator, message = ""): Assertions {
  if (!(locator instanceof Locator)) {
    throw new TypeError("expect takes a locator, such as device.find(...)");
  }
  return new Assertions(locator, false, message);
}
