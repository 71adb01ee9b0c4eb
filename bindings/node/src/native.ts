// The addon, and the types of what `native/lib.rs` exports.

import { existsSync } from "node:fs";
import { join } from "node:path";
import { isMainThread } from "node:worker_threads";

export interface Job {
  next(): Promise<[json: string, image: Buffer | null]>;
  answer(id: string, word: string): void;
  cancel(): void;
}

export interface Connection {
  start(request: string): Job;
}

interface Native {
  Connection: new (options: string) => Connection;
  refine(selector: string, step: string, value: string): string;
  runCli(launch: string[], args: string[]): number;
  shutDown(): void;
}

const platform = `${process.platform}-${process.arch}`;
const addon = join(__dirname, `android-ctl.${platform}.node`);
if (!existsSync(addon)) {
  throw new Error(`this copy of android-ctl has no addon for ${platform}; install it from git on this computer, with Rust`);
}

export const native: Native = require(addon);

// It closes the devices of every thread.
if (isMainThread) {
  process.on("exit", native.shutDown);
}
