// The JSON that goes to the addon, and what comes back.

import type { AndroidCtlError } from "./error.js";
import * as errors from "./generated/errors.js";
import type { ApprovalRequest, Code } from "./generated/results.js";
import type { CallOptions } from "./options.js";
import type { Outcome } from "./outcome.js";

interface Envelope extends Omit<Outcome<unknown>, "text"> {
  problem: { code: Code; message: string } | null;
}

export interface Question {
  kind: "question";
  text: string;
  request: ApprovalRequest;
}

export type Message =
  | Question
  | { kind: "begun" }
  | { kind: "update"; text: string; update: { type: string } }
  | { kind: "done"; text: string; envelope: Envelope; image: Buffer | null }
  | { kind: "value"; value: unknown };

/** Marks a locator, which stands for its selector. */
export const IS_LOCATOR = Symbol("locator");

export function isPlainObject(value: unknown): value is Record<string, unknown> {
  // Not compared with Object.prototype: under Jest, a test's objects are of another realm.
  return (
    typeof value === "object" &&
    value !== null &&
    Object.getPrototypeOf(Object.getPrototypeOf(value) ?? Object.prototype) === null
  );
}

/** JSON would turn NaN into "not given", and a promise of a policy into no policy. */
function refuseLoss(this: Record<string, unknown>, name: string, written: unknown): unknown {
  const value = this[name];
  if ((typeof value === "number" && !Number.isFinite(value)) || typeof value === "function") {
    throw new TypeError(`${name} cannot be ${typeof value === "number" ? value : "a function"}`);
  }
  if (typeof value === "object" && value && !(isPlainObject(value) || Array.isArray(value) || IS_LOCATOR in value)) {
    throw new TypeError(`${name} must be plain data or a locator, and not ${value.constructor?.name}`);
  }
  return written;
}

export function encode(request: unknown): string {
  return JSON.stringify(request, refuseLoss);
}

/** The options, unless they are something else, or have a name that is not known. */
export function checked<T extends object>(options: T | undefined, known?: readonly string[]): Partial<T> {
  if (options !== undefined && !isPlainObject(options)) {
    throw new TypeError("the options must be a plain object");
  }
  const unknown = known && Object.keys(options ?? {}).find((name) => !known.includes(name));
  if (unknown) {
    throw new TypeError(`${unknown} is no option; there are ${known.join(", ")}`);
  }
  return options ?? {};
}

/** Sorts what a method was given: values for its leading parameters, then one object with the rest. */
export function gather(names: readonly string[], given: readonly unknown[]): Record<string, unknown> & CallOptions {
  const count = given.findLastIndex((value) => value !== undefined) + 1;
  const last = given[count - 1];
  const [settings, leading] = isPlainObject(last) ? [last, count - 1] : [{}, count];
  if (leading > names.length) {
    throw new TypeError(`expected ${[...names, "an object of options"].join(", then ")}`);
  }
  if (given.slice(0, leading).some(isPlainObject)) {
    throw new TypeError("the options come last; for an element, give a string or device.find({ ... })");
  }
  const named = names.slice(0, leading).map((name, at) => [name, given[at] ?? settings[name]]);
  return { ...settings, ...Object.fromEntries(named) };
}

/** The message, unless it is a failure, which is thrown. */
export function decode([json, image]: [string, Buffer | null]): Message {
  const message: Message = JSON.parse(json);
  if (message.kind === "done") {
    if (message.envelope.problem) {
      throw failure(message.envelope, message.envelope.problem, message.text);
    }
    message.image = image;
  }
  return message;
}

function failure(
  { hint, risk, evidence }: Envelope,
  problem: NonNullable<Envelope["problem"]>,
  text: string,
): AndroidCtlError {
  const { code, message: _, ...details } = problem;
  const name = `_${code}_error`.replace(/_(.)/g, (_, letter: string) => letter.toUpperCase()) as keyof typeof errors;
  return Object.assign(new errors[name](text.replace(`error (${code}): `, "")), { hint, details, risk, evidence });
}

export function outcome({ envelope, text, image }: Extract<Message, { kind: "done" }>): Outcome<unknown> {
  const { verified, verification, risk, data, evidence, hint } = envelope;
  return { verified, verification, risk, data, evidence, hint, text, ...(image && { bytes: image }) };
}
