import { mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { fileURLToPath } from "node:url";

import { connect } from "android-ctl";

export const ROOT = fileURLToPath(new URL("../..", import.meta.url));
export const TARGET = process.env.CARGO_TARGET_DIR ?? join(ROOT, "target");
export const SHOP = "com.example.shop";
export const LAB = "com.example.lab";

const home = mkdtempSync(join(tmpdir(), "android-ctl-"));
process.env.ANDROID_CTL_HOME = home;
process.on("exit", () => rmSync(home, { recursive: true }));

export function writeConfig(text) {
  writeFileSync(join(home, "android-ctl.toml"), text);
}

export async function signedIn(device) {
  device ??= await connect("virtual");
  await device.launchApp(SHOP);
  await device.find({ id: "email" }).fill("a@example.com");
  await device.find({ id: "password" }).fill("opensesame");
  await device.find("Sign in").tap({ expect: "Welcome" });
  return device;
}
