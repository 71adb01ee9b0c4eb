import { LocatorOperations } from "./generated/locator.js";
import type { Effect, Element, Found, Point, Rect } from "./generated/results.js";
import { native } from "./native.js";
import type { CallOptions } from "./options.js";
import type { Outcome } from "./outcome.js";
import { checked } from "./protocol.js";
import { type Selector, type Target, type Terms, selectorOf } from "./selector.js";

/** Where to look for an element that is out of view. */
export interface ScrollIntoViewOptions extends CallOptions {
  /** Default: both ways. */
  direction?: "up" | "down" | "left" | "right" | undefined;
  /** The list, if not the largest. */
  within?: Target | undefined;
}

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

  /** The view that holds each match. */
  parent(): Locator {
    return this.#then("parent", "");
  }

  /** Those of the matches of which these terms hold too, such as `{ hasText: "Tea" }` or `{ hasNot: "Sold out" }`. */
  filter(terms: Terms): Locator {
    return new Locator(this.link, selectorOf(checked(terms), this.selector));
  }

  /** What this matches, and what the other does. */
  or(selector: Selector): Locator {
    return this.#then("or", selectorOf(selector));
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

  async #found(settings: object | undefined): Promise<readonly Element[]> {
    return ((await this.link.call("find_all", ["selector"], [this, settings])) as Outcome<Found>).data.elements;
  }

  /** How many match now. It does not wait: to assert a number, use `expect`. */
  async count(settings?: CallOptions): Promise<number> {
    return (await this.#found(settings)).length;
  }

  /** Whether any matches now, or comes to within `timeout`. */
  async exists(settings?: CallOptions): Promise<boolean> {
    return (await this.#found({ ...checked(settings), waitMs: settings?.timeout })).length > 0;
  }

  /** A locator for each match that there is now. It does not wait. */
  async all(settings?: CallOptions): Promise<Locator[]> {
    return (await this.#found(settings)).map((_, index) => this.#then("item", String(index)));
  }

  /** Waits for the element, and gives its value if it has one, or else its first label. */
  async text(settings?: CallOptions): Promise<string> {
    return (await this.readElement(settings)).data.text;
  }

  /** The text of each match. It does not wait. */
  async texts(settings?: CallOptions): Promise<string[]> {
    return (await this.#found(settings)).map((element) => element.text);
  }

  /** Waits for the element, and gives the bounds of the view that matched. */
  async bounds(settings?: CallOptions): Promise<Rect> {
    return (await this.readView(settings)).data.bounds;
  }

  /** The middle of those. */
  async center(settings?: CallOptions): Promise<Point> {
    return (await this.readView(settings)).data.center;
  }

  /** Turns it on, unless it is. */
  check(settings?: CallOptions): Promise<Outcome<Effect>> {
    return this.setChecked(true, settings);
  }

  /** Turns it off, unless it is. */
  uncheck(settings?: CallOptions): Promise<Outcome<Effect>> {
    return this.setChecked(false, settings);
  }

  /** Scrolls a list until this shows. */
  async scrollIntoView(settings?: ScrollIntoViewOptions): Promise<Outcome<Effect>> {
    const { within, ...rest } = checked(settings);
    const options = { target: within, bothWays: true, ...rest };
    return (await this.link.call("scroll", ["until"], [this, options])) as Outcome<Effect>;
  }
}
