// Building selectors. The syntax stays in the addon, so text is never taken for it.

import { types } from "node:util";

import type { Role } from "./generated/results.js";
import { type Link, Linked } from "./link.js";
import { native } from "./native.js";
import { IS_LOCATOR, isPlainObject } from "./protocol.js";

/** A ref, a label, a selector or a locator. */
export type Target = string | Selection;

/** A point, as x and y in pixels. */
export type Pair = readonly [x: number, y: number];

/** A target, a pattern for a label, or terms. */
export type Selector = Target | RegExp | Terms;

/** What must all hold of an element. A string matches exactly, and a RegExp anywhere. */
export interface Terms {
  text?: string | RegExp;
  textContains?: string;
  desc?: string | RegExp;
  descContains?: string;
  hint?: string | RegExp;
  hintContains?: string;
  /** Its text, description or hint. If none is exactly this, letter case is ignored. */
  label?: string | RegExp;
  labelContains?: string;
  /** Short or full. */
  id?: string | RegExp;
  className?: string | RegExp;
  package?: string | RegExp;
  role?: Role;
  enabled?: boolean;
  checked?: boolean;
  focused?: boolean;
  selected?: boolean;
  clickable?: boolean;
  scrollable?: boolean;
  password?: boolean;
  /** The nearest match in that direction is taken. */
  below?: Selector;
  above?: Selector;
  leftOf?: Selector;
  rightOf?: Selector;
  inside?: Selector;
  has?: Selector;
  hasNot?: Selector;
  /** A text in it, at any depth, contains this in any letter case. */
  hasText?: string | RegExp;
  hasNotText?: string | RegExp;
  siblingOf?: Selector;
  index?: number;
  xpath?: string;
}

/** A selector that is bound to a device. */
export abstract class Selection extends Linked {
  /** As any operation takes it. */
  readonly selector: string;

  /** @internal */
  get [IS_LOCATOR](): true {
    return true;
  }

  /** @internal */
  constructor(link: Link, selector: string) {
    super(link);
    this.selector = selector;
  }

  override toString(): string {
    return this.selector;
  }

  toJSON(): string {
    return this.selector;
  }
}

export function regexOf(pattern: RegExp): string {
  const flags = pattern.flags.replace(/[^ims]/g, "");
  return flags ? `(?${flags})${pattern.source}` : pattern.source;
}

const RELATIONS = ["below", "above", "leftOf", "rightOf", "inside", "has", "hasNot", "siblingOf"];

function withTerm(built: string, [name, value]: [string, unknown]): string {
  if (types.isRegExp(value) && !RELATIONS.includes(name)) {
    return native.refine(built, `${name}Matches`, regexOf(value));
  }
  // Left out, an undefined term would make the selector match more than was meant.
  if (value === undefined || value === null) {
    throw new TypeError(`the term ${name} is ${value}`);
  }
  return native.refine(built, name, typeof value === "object" ? selectorOf(value) : String(value));
}

/** Terms are added to `start`. */
export function selectorOf(selector: Selector, start = ""): string {
  if (typeof selector === "string" || selector instanceof Selection) {
    return native.refine("", "from", String(selector));
  }
  if (types.isRegExp(selector)) {
    return selectorOf({ label: selector });
  }
  if (!isPlainObject(selector) || Object.keys(selector).length === 0) {
    throw new TypeError("give a label, a selector, a locator or an object of terms");
  }
  // An index counts among the matches of all the rest.
  const terms = Object.entries(selector).toSorted(([a], [b]) => Number(a === "index") - Number(b === "index"));
  return terms.reduce(withTerm, start);
}
