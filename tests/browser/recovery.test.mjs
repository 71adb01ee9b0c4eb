// The dashboard when its device or its server goes away: on the virtual phone, or under the rig through adb.

import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { once } from "node:events";
import { chmodSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { after, test } from "node:test";

import { WEB, button, dashboard, eventually, launchChromium, picture, setFaults, visit } from "./support.mjs";

const isOnTheRig = Boolean(process.env.ANDROID_CTL_RIG_PORT);
const browser = await launchChromium();
after(() => browser.close());

const adb = (...words) => execFileSync("adb", words, { encoding: "utf8", stdio: ["ignore", "pipe", "ignore"] }).trim();

test("the picture and the input come back with the device, and a lost server is said", async (t) => {
  const box = await dashboard(t, isOnTheRig ? WEB : undefined, { PATH: "" });
  const [page, serial] = [await visit(browser, box, "inspector"), isOnTheRig && adb("get-serialno")];
  const [cover, home] = [page.locator(".cover"), page.getByRole("button", { name: "Home" })];
  await cover.waitFor({ state: "hidden" });
  const before = await picture(page);

  await (isOnTheRig ? adb("kill-server") : setFaults(box, ["unplugged"]));
  await cover.getByText(/error \((no_device|disconnected|adb_unavailable)\)/).waitFor();
  await home.click();
  await page.locator("footer .result.failed").waitFor();

  await (isOnTheRig ? adb("connect", serial) : setFaults(box, []));
  await cover.waitFor({ state: "hidden" });
  assert.equal(await page.locator(".result.failed:visible").count(), 0);
  await button(page, "Go on").click();
  const { width, height } = await page.locator("canvas").boundingBox();
  await page.locator("canvas").click({ position: { x: width * 0.2, y: height * 0.17 } });
  await page.locator("footer .result.verified", { hasText: "com.example.shop" }).waitFor();
  await eventually(async () => assert.notEqual(await picture(page), before));

  box.server.kill();
  assert.deepEqual(await once(box.server, "exit"), [0, null]);
  await page.getByText("android-ctl does not answer").waitFor();
});

test("the button for scrcpy is there only for a device of adb's, and starts it for that one", async (t) => {
  const tools = await dashboard(t);
  const program = join(tools.home, "scrcpy");
  writeFileSync(program, `#!/bin/sh\necho "$@ $ADB_SERVER_SOCKET" > "${program}.said"\necho no encoder >&2\nexit 1\n`);
  chmodSync(program, 0o755);
  const box = await dashboard(t, isOnTheRig ? WEB : undefined, { PATH: tools.home });
  const page = await visit(browser, box, "inspector");
  await page.locator(".cover").waitFor({ state: "hidden" });
  const mirror = page.getByRole("button", { name: "scrcpy" });
  if (isOnTheRig) {
    await mirror.click();
    await page.locator("footer .result.failed", { hasText: "no encoder" }).waitFor();
    assert.match(readFileSync(`${program}.said`, "utf8"), new RegExp(`^--serial=${adb("get-serialno")} tcp:.+:5037`));
  } else {
    await page.getByRole("button", { name: "Home" }).click();
    await page.locator("footer .result", { hasText: "press home" }).waitFor();
    assert.equal(await mirror.count(), 0);
  }
});
