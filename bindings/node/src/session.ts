import type { Plan } from "./generated/results.js";
import { SessionOperations } from "./generated/session.js";
import { Link } from "./link.js";
import type { CallOptions, ConnectOptions } from "./options.js";
import type { Outcome } from "./outcome.js";
import { checked } from "./protocol.js";

/** The operations that need no device attached, such as `devices`, `doctor` and `waitUntilReady`. */
export class Session extends SessionOperations implements AsyncDisposable {
  constructor(options: Omit<ConnectOptions, "signal"> = {}) {
    super(new Link(options));
  }

  /** Runs any operation by name. */
  call(name: string, settings?: CallOptions & Record<string, unknown>): Promise<Outcome<unknown>> {
    return this.link.call(name, [], [settings]) as Promise<Outcome<unknown>>;
  }

  /** Finds an operation's risk, the policy's decision and the exact commands. It changes nothing and asks nobody. */
  plan(name: string, settings?: CallOptions & Record<string, unknown>): Promise<Outcome<Plan>> {
    return this.link.call(name, [], [settings], true) as Promise<Outcome<Plan>>;
  }

  /** Saves the calls from now on as a session, and ends any earlier one. `trace` also keeps screens and logs. */
  async startSession(settings?: { name?: string; trace?: boolean }): Promise<void> {
    const { name = "node", trace = false } = checked(settings, ["name", "trace"]);
    await this.link.value({ start_session: { name, trace } });
  }

  /** Ends it, and gives its id for `saveTrace` or `exportSession`. `undefined` if nothing was kept. */
  async endSession(settings?: { failure?: string; discard?: boolean }): Promise<string | undefined> {
    const { failure, discard = false } = checked(settings, ["failure", "discard"]);
    const id = await this.link.value({ end_session: { failure, discard } });
    return typeof id === "string" ? id : undefined;
  }

  /** Ends its calls and tasks, tidies the device and ends any lease. The process's exit does this too. */
  async close(): Promise<void> {
    await this.link.value("close");
  }

  [Symbol.asyncDispose](): Promise<void> {
    return this.close();
  }
}
