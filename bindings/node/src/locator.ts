import { LocatorOperations } from "./generated/locator.js";
import type { Effect, Found } from "./generated/results.js";
import { native } from "./native.js";
import type { CallOptions } from "./options.js";
import type { Outcome } from "./outcome.js";
import { type Selector, selectorOf } from "./selector.js";

/**
 * The elements that a selector matches whenever it is used. Making one touches nothing.
 *
 * An action waits for its element, and rejects with `AmbiguousError` if several match.
 */
export class Locator extends LocatorOperations {
  #then(step: string, value: string): Locator {
    return new Locator(this.link, native.refine(this.selector, step, value));
  }

  /** What matches inside this, at any depth. */
  child(selector: Selector): Locator {
    return this.#then("child", selectorOf(selector));
  }

  /** What matches on the same line of the outline as this, or elsewhere inside its parent. */
  sibling(selector: Selector): Locator {
    return this.#then("sibling", selectorOf(selector));
  }

  /** One of the matches, from 0. From the end, it is -1. */
  nth(index: number): Locator {
    return this.#then("index", String(index));
  }

  /** The first match. */
  first(): Locator {
    return this.nth(0);
  }

  /** The last match. */
  last(): Locator {
    return this.nth(-1);
  }

  /** How many match now. It does not wait: to assert a number, use `expect`. */
  async count(settings?: CallOptions): Promise<number> {
    const found = (await this.link.call("find_all", ["selector"], [this, settings])) as Outcome<Found>;
    return found.data.elements.length;
  }

  /** Whether any matches now. It does not wait. */
  async exists(settings?: CallOptions): Promise<boolean> {
    return (await this.count(settings)) > 0;
  }

  /** Waits for the element, and gives its value if it has one, or else its first label. */
  async text(settings?: CallOptions): Promise<string> {
    return (await this.readElement(settings)).data.text;
  }

  /** Scrolls the largest list until this shows. */
  scrollIntoView(settings?: CallOptions): Promise<Outcome<Effect>> {
    return this.link.call("scroll", ["until"], [this, settings]) as Promise<Outcome<Effect>>;
  }
}
