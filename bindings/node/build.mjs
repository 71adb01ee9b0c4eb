// Builds the package into dist/: the addon with cargo, and the rest with tsc.
//
// ANDROID_CTL_ADDONS names a folder of addons that are built already, each as android-ctl.PLATFORM-ARCH.node.

import { execFileSync } from "node:child_process";
import { copyFileSync, cpSync, mkdirSync, rmSync } from "node:fs";
import { createRequire } from "node:module";
import { join } from "node:path";
import { fileURLToPath } from "node:url";

const here = fileURLToPath(new URL(".", import.meta.url));
const dist = join(here, "dist");

function buildAddon() {
  const flags = [
    "build",
    "--release",
    "--locked",
    "--package",
    "android-ctl-node",
    "--message-format=json-render-diagnostics",
  ];
  const said = execFileSync("cargo", flags, {
    cwd: here,
    encoding: "utf8",
    stdio: ["ignore", "pipe", "inherit"],
    maxBuffer: 2 ** 28,
  });
  const messages = said
    .trim()
    .split("\n")
    .map((line) => JSON.parse(line));
  const { filenames } = messages.findLast((message) => message.target?.name === "android_ctl_node");
  copyFileSync(
    filenames.find((name) => /\.(so|dylib|dll)$/.test(name)),
    join(dist, `android-ctl.${process.platform}-${process.arch}.node`),
  );
}

rmSync(dist, { recursive: true, force: true });
mkdirSync(dist);
if (process.env.ANDROID_CTL_ADDONS) {
  cpSync(process.env.ANDROID_CTL_ADDONS, dist, { recursive: true });
} else {
  try {
    buildAddon();
  } catch (cause) {
    throw cause.code === "ENOENT"
      ? new Error("building android-ctl needs Rust 1.95 or later, and cargo is not on the PATH")
      : cause;
  }
}
const tsc = createRequire(import.meta.url).resolve("typescript/bin/tsc");
execFileSync(process.execPath, [tsc, "--project", here], { stdio: "inherit" });
copyFileSync(join(here, "../../crates/android-ctl-cli/mcp-tools.json"), join(dist, "mcp-tools.json"));
