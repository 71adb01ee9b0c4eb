import type { ApprovalRequest, Safety } from "./generated/results.js";

/** What every call takes. */
export interface CallOptions {
  /** In milliseconds, for each wait and each command. Default: 5000 for an element and 15000 for a command. */
  timeout?: number | undefined;
  /** Stops the call, which then rejects with the signal's reason. Input that was already sent has had its effect. */
  signal?: AbortSignal | undefined;
  /** Why, for a person who is asked to approve. */
  reason?: string | undefined;
}

/** What a person said. Anything but `true` and the three words of approval declines. */
export type Answer = boolean | "approve" | "approve_for_connection" | "approve_always" | "decline";

/** Puts a request to a person. `text` is the prompt; `signal` fires once an answer is no longer wanted. */
export type Approver = (
  request: ApprovalRequest & { readonly text: string },
  context: { readonly signal: AbortSignal },
) => Answer | Promise<Answer>;

/** What the program may do. The configuration files can only tighten it. */
export interface Policy {
  /** Which risks run, ask or are refused. Default: permissive. */
  safety?: Safety | undefined;
  /** Refuse all but these operations and categories, named as in `android-ctl.toml`. */
  allowOnly?: readonly string[] | undefined;
  /** Refuse these operations and categories. */
  deny?: readonly string[] | undefined;
  /** Ask before these operations and categories, where the mode would let them run. */
  askBefore?: readonly string[] | undefined;
  /** Read and touch only these packages. */
  onlyApps?: readonly string[] | undefined;
}

/** How to reach a device. What is left out comes from the environment and from `android-ctl.toml`. */
export interface ConnectOptions {
  /** A serial or a profile. "virtual" is a new simulated phone, in memory. */
  device?: string | undefined;
  /** The adb server, as HOST:PORT. */
  server?: string | undefined;
  /** How commands reach the device. `auto` never takes root. */
  backend?: "auto" | "adb" | "shizuku" | "root" | undefined;
  /** How the screen is read and touched. `auto` uses the helper, or stock commands when that fails. */
  route?: "auto" | "helper" | "shell" | undefined;
  /** The `timeout` of every call. */
  timeout?: number | undefined;
  /** The folder whose `android-ctl.toml` and app apply. Default: the one that the current folder is in. */
  project?: string | undefined;
  /** What the program may do. */
  policy?: Policy | undefined;
  /** Who is asked when the policy asks. */
  approver?: Approver | undefined;
  /** Stops the attempt to connect. It has no effect afterwards. */
  signal?: AbortSignal | undefined;
}

/** Where to look for a free device. */
export interface LeaseOptions extends Omit<ConnectOptions, "device"> {
  /** Serials, profiles and groups. Default: the configured ones, or else all that are ready. */
  devices?: readonly string[] | undefined;
  /** adb servers to look on, each HOST:PORT. */
  servers?: readonly string[] | undefined;
  /** Milliseconds to wait while others hold every device. Default: ten minutes. */
  wait?: number | undefined;
  /** Milliseconds to wait while no device answers at all. Default: 0. */
  waitForDevices?: number | undefined;
}
