// The dashboard's Devices view, with the real adb and adbd of the rig.

import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { after, test } from "node:test";

import { WEB, button, dashboard, eventually, launchChromium, rigDevice, show, visit } from "./support.mjs";

const browser = await launchChromium();
after(() => browser.close());

test("a phone is paired, connected, used, switched to root and disconnected", async (t) => {
  const rig = rigDevice(t);
  const [serial, dialog] = [await rig("serial"), await rig("pairing 123456")];
  await rig("su magisk grant");
  execFileSync("adb", ["disconnect", serial]);
  const box = await dashboard(t, WEB, { PATH: "" });
  const page = await visit(browser, box, "devices");
  const view = await show(page, "devices");
  const said = (text) => view.locator(".result:visible", { hasText: text }).waitFor();
  await view.getByText("No device is attached.").waitFor();

  await view.getByLabel("Pairing address").fill(dialog);
  await view.getByLabel("Pairing code").fill("654321");
  await button(view, "Pair").click();
  await said("Wrong password");
  assert.equal(await rig("paired"), "no");
  await view.getByLabel("Pairing code").fill("123456");
  await button(view, "Pair").click();
  await said("adb says that it is paired");
  assert.deepEqual([await rig("paired"), await view.getByLabel("Pairing code").inputValue()], ["yes", ""]);
  assert.doesNotMatch(box.run("audit", "--json"), /123456|654321/);

  await view.getByLabel("Address", { exact: true }).fill(serial);
  await button(view, "Connect").click();
  await said(/^verified.*connect to/);
  await view.locator(".rows > li", { hasText: serial }).locator(".badge.verified").waitFor();
  await page.locator(".cover").waitFor({ state: "hidden" });
  // The cards that had no device now show this one.
  await eventually(async () => assert.deepEqual(await view.getByLabel("Another backend").locator("option").allTextContents(), ["root"]));
  assert.doesNotMatch(await view.innerText(), /no_device/);

  await button(view, "Change").click();
  await eventually(async () => assert.deepEqual(await view.getByLabel("Another backend").locator("option").allTextContents(), ["adb"]));
  const shell = await show(page, "shell");
  await shell.getByLabel("Command").fill("id -u");
  await page.keyboard.press("Enter");
  await button(page.locator(".question", { hasText: "risk: root" }), "Approve once").click();
  await shell.locator(".output", { hasText: /^0\n$/ }).waitFor();

  await show(page, "devices");
  await button(view, "Disconnect").click();
  await said(/^verified.*disconnect/);
  await page.locator(".cover", { hasText: "no device is attached" }).waitFor();
  await view.getByText("No device is attached.").waitFor();
});
