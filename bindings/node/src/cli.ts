#!/usr/bin/env node
// The `android-ctl` command.

import { native } from "./native.js";

// The command handles these itself. Removing a listener is the only way to take Node's own handler out.
for (const signal of ["SIGINT", "SIGTERM"] as const) {
  process.on(signal, () => {}).removeAllListeners(signal);
}
process.exit(native.runCli([process.execPath, __filename], ["android-ctl", ...process.argv.slice(2)]));
