import { CancelledError } from "./generated/errors.js";
import type { Message } from "./protocol.js";

/**
 * Log lines or events, as they come. Nothing is missed from when it was returned until it is closed, as leaving a
 * `for await` loop does. Only waiting for an item keeps the process alive.
 */
export class Stream<T> implements AsyncIterableIterator<T, undefined>, AsyncDisposable {
  readonly #items: AsyncGenerator<T, undefined>;
  readonly #cancel: () => void;
  #isClosed = false;

  /** @internal */
  constructor(next: (() => Promise<Message>) | undefined, cancel: () => void) {
    this.#items = this.#read(next);
    this.#cancel = cancel;
  }

  async *#read(next: (() => Promise<Message>) | undefined): AsyncGenerator<T, undefined> {
    try {
      for (let message = await next?.(); message?.kind === "update"; message = await next?.()) {
        const { type, device: _, ...item } = message.update;
        if (type !== "progress") {
          yield item as T;
        }
      }
    } catch (error) {
      if (!(this.#isClosed && error instanceof CancelledError)) {
        throw error;
      }
    }
  }

  next(): Promise<IteratorResult<T, undefined>> {
    return this.#items.next();
  }

  return(): Promise<IteratorResult<T, undefined>> {
    this.#isClosed = true;
    this.#cancel();
    return this.#items.return(undefined);
  }

  /** Stops it. A loop that is waiting for an item ends. */
  async close(): Promise<void> {
    await this.return();
  }

  [Symbol.asyncIterator](): this {
    return this;
  }

  [Symbol.asyncDispose](): Promise<void> {
    return this.close();
  }
}
