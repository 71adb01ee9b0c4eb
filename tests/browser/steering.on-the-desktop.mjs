// Steering ApiDemos from the dashboard, under the rig with the desktop Android as its screen.

import assert from "node:assert/strict";
import { after, test } from "node:test";

import { WEB, allSent, button, copied, dashboard, eventually, launchChromium, picture, placeOf, rigDevice, told, visit } from "./support.mjs";

const browser = await launchChromium();
after(() => browser.close());

test("ApiDemos is opened, scrolled and typed into, and another process keeps the helper meanwhile", async (t) => {
  const rig = rigDevice(t);
  const serial = await rig("serial");
  await rig("desktop 36");
  const box = await dashboard(t, [...WEB, "--device", serial], { PATH: "", ANDROID_CTL_NO_WARM: "1" });
  box.run("launch", "io.appium.android.apis");
  const page = await visit(browser, box, "inspector");
  const click = async (target) => {
    await page.mouse.click(...(await placeOf(box, page, target)));
    await allSent(page);
  };
  await page.locator(".cover").waitFor({ state: "hidden" });
  const before = await picture(page);
  await click("Views");
  await told(page, /^verified.*"Controls"/s);
  await eventually(async () => assert.notEqual(await picture(page), before));
  await page.mouse.wheel(0, 100);
  await told(page, /^verified.*scroll down/);

  box.run("start-activity", "io.appium.android.apis/.view.TextFields");
  await button(page, "Start recording").click();
  await click("id=edit");
  await page.keyboard.type("Zoe Ünalx", { delay: 60 });
  await page.keyboard.press("Backspace");
  await page.keyboard.press("Tab");
  await page.keyboard.type("canary-7731", { delay: 60 });
  await button(page, "Stop recording").click();
  const flow = await copied(page, "Test");
  assert.match(flow, /text: Zoe Ünal\n/);
  assert.doesNotMatch(flow + box.run("audit"), /canary|7731/);
  assert.deepEqual(["edit", "edit1"].map((id) => box.data("read-element", `id=${id}`).text.length), [8, 11]);
  assert.equal(await page.locator(".loss:visible").count(), 0);

  const { evidence } = JSON.parse(box.run("wait-for", "id=edit", "--json"));
  assert.deepEqual([evidence.route, evidence.fallback], ["helper", undefined]);
});
