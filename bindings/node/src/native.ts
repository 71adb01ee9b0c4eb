// The addon, and the types of what `native/lib.rs` exports.

import { existsSync } from "node:fs";
import { join } from "node:path";
import { isMainThread } from "node:worker_threads";

export interface Job {
  next(): Promise<[json: string, image: Buffer | null]>;
  answer(id: string, word: string): void;
  finish(): void;
  cancel(): void;
}

export interface Connection {
  start(request: string): Job;
}

interface Native {
  Connection: new (options: string) => Connection;
  refine(selector: string, step: string, value: string): string;
  environment(): [name: string, value: string][];
  runCli(launch: string[], args: string[]): number;
  shutDown(): void;
}

const platform = `${process.platform}-${process.arch}`;
const addon = join(__dirname, `android-ctl.${platform}.node`);
if (!existsSync(addon)) {
  throw new Error(
    `this copy of android-ctl has no addon for ${platform}; install it from git on this computer, with Rust`,
  );
}

export const native: Native = require(addon);

// It closes the devices of every thread.
if (isMainThread) {
  process.on("exit", native.shutDown);
}

/** Jest and worker threads have a copy of the environment. A safety mode that was set there must not be ignored. */
export function checkEnvironment(): void {
  const real = new Map(native.environment());
  const differs = (name: string): boolean => /^(ANDROID_|ADB_)/.test(name) && real.get(name) !== process.env[name];
  const name = [...real.keys(), ...Object.keys(process.env)].find(differs);
  if (name) {
    throw new Error(
      `${name} was changed in a copy of process.env, which android-ctl cannot see; ` +
        "pass an option, or set it before the test runner starts",
    );
  }
}

// Jest's sandbox lacks it on Node 20.
(Symbol as { asyncDispose: symbol }).asyncDispose ??= Symbol.for("nodejs.asyncDispose");
