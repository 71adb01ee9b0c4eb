import { basename } from "node:path";

const OTHERS = /[/\\]node_modules[/\\]|\(node:|at node:|<anonymous>\)$/;

/** @internal Where the program made a call. A promise that nobody awaits has no other way to name its line. */
export class CallSite {
  readonly #holder: { stack?: string } = {};

  constructor() {
    Error.captureStackTrace(this.#holder);
  }

  /** Without this package's own. */
  get #frames(): string[] {
    return (this.#holder.stack ?? "").split("\n").filter((line) => /^\s+at /.test(line) && !line.includes(__dirname));
  }

  /** Such as `cart.test.ts:12`. */
  get line(): string | undefined {
    const place = this.#frames.find((frame) => !OTHERS.test(frame))?.match(/([^ (]+):(\d+):\d+\)?$/);
    return place?.[1] && `${basename(place[1])}:${place[2]}`;
  }

  /** Gives `error` this call's stack. */
  blame<T extends Error>(error: T): T {
    const frames = this.#frames;
    return frames.length ? Object.assign(error, { stack: [`${error.name}: ${error.message}`, ...frames].join("\n") }) : error;
  }
}
