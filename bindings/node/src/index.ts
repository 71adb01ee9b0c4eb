/// <reference types="node" preserve="true" />

export { expect, type Assertions, type ExpectOptions } from "./assertions.js";
export { connect, lease, type Device } from "./device.js";
export { AndroidCtlError } from "./error.js";
export * from "./generated/errors.js";
export type * from "./generated/options.js";
export type * from "./generated/results.js";
export type { Locator } from "./locator.js";
export type { Answer, Approver, CallOptions, ConnectOptions, LeaseOptions, Policy } from "./options.js";
export type { Outcome, Screenshot } from "./outcome.js";
export type { Selector, Target, Terms } from "./selector.js";
export { Session } from "./session.js";
export type { Stream } from "./stream.js";
