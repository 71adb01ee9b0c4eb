import type { Job } from "./native.js";
import type { Message } from "./protocol.js";

/**
 * Log lines or events, as they come, from when it was returned. Only waiting for an item keeps the process alive.
 *
 * Once it is closed, as by leaving a `for await` loop, reading rejects with `CancelledError`: items may have been lost.
 */
export class Stream<T> implements AsyncIterableIterator<T, undefined>, AsyncDisposable {
  readonly #job: Job;
  readonly #receive: () => Promise<Message>;
  #hasEnded: boolean;
  #lastRead: Promise<unknown> = Promise.resolve();

  /** @internal */
  constructor(job: Job, receive: () => Promise<Message>, hasEnded: boolean) {
    this.#job = job;
    this.#receive = receive;
    this.#hasEnded = hasEnded;
  }

  async #read(): Promise<IteratorResult<T, undefined>> {
    while (!this.#hasEnded) {
      const message = await this.#receive();
      this.#hasEnded = message.kind === "done";
      if (message.kind === "update" && message.update.type !== "progress") {
        const { type: _, ...item } = message.update;
        return { done: false, value: item as T };
      }
    }
    return { done: true, value: undefined };
  }

  next(): Promise<IteratorResult<T, undefined>> {
    const read = (): Promise<IteratorResult<T, undefined>> => this.#read();
    return (this.#lastRead = this.#lastRead.then(read, read));
  }

  async return(): Promise<IteratorResult<T, undefined>> {
    await this.close();
    return { done: true, value: undefined };
  }

  /** Stops listening. Iteration gives what has come, and then ends; or rejects, if `expect` was not met. */
  finish(): void {
    this.#job.finish();
  }

  /** Stops it at once, and discards what has not been read. */
  async close(): Promise<void> {
    this.#job.cancel();
  }

  [Symbol.asyncIterator](): this {
    return this;
  }

  [Symbol.asyncDispose](): Promise<void> {
    return this.close();
  }
}
