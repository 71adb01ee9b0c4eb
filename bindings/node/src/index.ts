/// <reference types="node" preserve="true" />

export { expect, type Assertions, type ExpectOptions, type LikenessOptions, type TextOptions } from "./assertions.js";
export { connect, lease, leaseSeveral, type Device } from "./device.js";
export { AndroidCtlError } from "./error.js";
export * from "./generated/errors.js";
export type * from "./generated/options.js";
export type * from "./generated/results.js";
export type { Locator, ScrollIntoViewOptions } from "./locator.js";
export type { Answer, Approver, CallOptions, ConnectOptions, LeaseOptions, Policy } from "./options.js";
export type { Outcome, Screenshot } from "./outcome.js";
export type { Pair, Selector, Target, Terms } from "./selector.js";
export { Session } from "./session.js";
export type { App } from "./runners/keeper.js";
export type { Stream } from "./stream.js";
