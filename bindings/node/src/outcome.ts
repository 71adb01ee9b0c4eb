import type { Evidence, Picture, Risk, Verification } from "./generated/results.js";

/** The result of an accepted request. Acceptance is not success: look at `verified`. */
export interface Outcome<T> {
  /** Whether the effect was observed afterwards. When in doubt, it is false. */
  readonly verified: boolean;
  /** How the effect was observed, or why it was not. */
  readonly verification: Verification;
  /** The risk at which the gate judged the call. */
  readonly risk: Risk;
  /** What the operation found or did. */
  readonly data: T;
  /** Where the result came from, and what it cost. */
  readonly evidence: Evidence;
  /** The next step to take, when there is one. */
  readonly hint: string | null;
  /** The same facts in compact lines. */
  readonly text: string;
}

/** An outcome with a picture. */
export interface Screenshot extends Outcome<Picture> {
  /** The content of its file, in `data.image.format`. */
  readonly bytes: Buffer;
}
