// Requests to the addon.

import { CallSite } from "./call-site.js";
import { AndroidCtlError } from "./error.js";
import { type Connection, type Job, checkEnvironment, native } from "./native.js";
import type { Approver, CallOptions, ConnectOptions } from "./options.js";
import { type Message, type Question, checked, decode, encode, gather, outcome } from "./protocol.js";
import { Stream } from "./stream.js";

const OPTIONS = ["device", "server", "backend", "route", "timeout", "project", "policy", "approver", "signal"];

/** @internal What a test runner knows of the calls of its current test. */
export interface Watcher {
  /** The calls that have not ended. */
  readonly pending: Map<Job, { name: string; site: CallSite }>;
  /** Calls that were never awaited, and that must not reject into another test. */
  readonly abandoned: WeakSet<Job>;
  /** In milliseconds, until the runner gives the test up. */
  timeLeft(): number | undefined;
}

/** @internal */
export class Link {
  watcher: Watcher | undefined;
  readonly #connection: Connection;
  readonly #approver: Approver | undefined;

  constructor(options: ConnectOptions) {
    checkEnvironment();
    const { approver, timeout, signal: _, ...wishes } = checked(options, OPTIONS);
    this.#connection = new native.Connection(encode({ ...wishes, timeout_ms: timeout, has_approver: !!approver }));
    this.#approver = approver;
  }

  async value(request: unknown, signal?: AbortSignal): Promise<unknown> {
    const message = await this.next(this.#start(request, signal), signal);
    return message.kind === "value" ? message.value : undefined;
  }

  async call(name: string, names: readonly string[], given: readonly unknown[], dryRun = false): Promise<unknown> {
    const [settings, site, { watcher }] = [gather(names, given), new CallSite(), this];
    const about = watcher && { line: site.line, left_ms: watcher.timeLeft() };
    const job = this.#startCall(name, settings, { dry_run: dryRun, ...about });
    watcher?.pending.set(job, { name, site });
    try {
      const message = await this.next(job, settings.signal);
      return message.kind === "done" ? outcome(message) : undefined;
    } catch (error) {
      if (watcher?.abandoned.has(job)) {
        return await new Promise(() => {});
      }
      throw error instanceof AndroidCtlError ? site.blame(error) : error;
    } finally {
      watcher?.pending.delete(job);
    }
  }

  async stream(name: string, names: readonly string[], given: readonly unknown[]): Promise<Stream<unknown>> {
    const settings = gather(names, given);
    const job = this.#startCall(name, settings, { stream: true });
    const receive = (): Promise<Message> => this.next(job, settings.signal);
    return new Stream(job, receive, (await receive()).kind !== "begun");
  }

  #startCall(name: string, { timeout, signal, reason, ...rest }: CallOptions, how: object): Job {
    return this.#start({ call: { name, arguments: rest, timeout_ms: timeout, reason, ...how } }, signal);
  }

  #start(request: unknown, signal: AbortSignal | undefined): Job {
    signal?.throwIfAborted();
    return this.#connection.start(encode(request));
  }

  async next(job: Job, signal: AbortSignal | undefined): Promise<Message> {
    const cancel = (): void => job.cancel();
    signal?.addEventListener("abort", cancel);
    try {
      signal?.throwIfAborted();
      let message = decode(await job.next());
      while (message.kind === "question") {
        message = await this.#nextAfter(job, message);
      }
      return message;
    } catch (error) {
      job.cancel();
      throw signal?.aborted ? signal.reason : error;
    } finally {
      signal?.removeEventListener("abort", cancel);
    }
  }

  /** The call goes on while a person is asked, so that the question can lapse. */
  async #nextAfter(job: Job, { request, text }: Question): Promise<Message> {
    const [following, unwanted] = [job.next(), new AbortController()];
    const ask = async (): Promise<Awaited<typeof following>> => {
      const said: unknown = await this.#approver?.call(undefined, { ...request, text }, { signal: unwanted.signal });
      // Not any truthy value: a typed "no" is one.
      job.answer(request.id, said === true ? "approve" : typeof said === "string" ? said : "decline");
      return following;
    };
    try {
      return decode(await Promise.race([following, ask()]));
    } finally {
      unwanted.abort();
    }
  }
}

export abstract class Linked {
  readonly #link: Link;

  /** @internal */
  constructor(link: Link) {
    this.#link = link;
  }

  /** @internal */
  get link(): Link {
    return this.#link;
  }
}
