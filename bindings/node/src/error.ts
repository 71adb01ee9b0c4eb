import type { Code, Evidence, Risk } from "./generated/results.js";

/** A failure. There is a subclass for each `code`. */
export abstract class AndroidCtlError extends Error {
  /** What kind of thing went wrong. Codes are stable; messages are not. */
  abstract readonly code: Code;
  /** The next step to take, when there is one. The message ends with it. */
  declare readonly hint: string | null;
  /** Facts about the failure, such as `candidates` for an ambiguous selector. */
  declare readonly details: Readonly<Record<string, unknown>>;
  /** The risk at which the gate judged the call. */
  declare readonly risk: Risk | null;
  /** Where the failure came from, and what the call had cost. */
  declare readonly evidence: Evidence;

  override get name(): string {
    return this.constructor.name;
  }
}
