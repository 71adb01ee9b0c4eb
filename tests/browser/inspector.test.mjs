// The dashboard's inspector.

import assert from "node:assert/strict";
import { after, test } from "node:test";

import { copied, dashboard, eventually, launchChromium, placeOf, visit } from "./support.mjs";

const browser = await launchChromium();
after(() => browser.close());

test("the inspector frames what is under the pointer, touches nothing, and copies a selector that works", async (t) => {
  const box = await dashboard(t);
  box.run("start-activity", "com.example.lab/.InboxActivity");
  const page = await visit(browser, box, "inspector");
  await page.getByRole("switch").check();
  await page.locator(".tree button", { hasText: "Ann" }).waitFor();
  const [x, y] = await placeOf(box, page, "text=Delete index=1");
  await page.mouse.move(x, y);
  const frame = await page.locator(".highlight", { hasText: "button Delete" }).boundingBox();
  assert.ok(Math.abs(frame.x + frame.width / 2 - x) + Math.abs(frame.y + frame.height / 2 - y) < 3);
  await page.mouse.click(x, y);
  await page.keyboard.press("Escape");

  const selector = await copied(page, "Selector");
  assert.equal(await copied(page, "Python"), `device.tap('${selector}')`);
  assert.equal(await copied(page, "Rust"), `device.tap(${JSON.stringify(selector)}).await?;`);
  box.run("tap", "Fetch mail");
  assert.match(box.run("screen"), /"Cy"[^]*"Bob"[^]*"Ann"/);
  box.run("tap", selector);
  assert.doesNotMatch(box.run("screen"), /"Ann"/);
});

test("the list keeps the keyboard's focus while a clock ticks", async (t) => {
  const box = await dashboard(t);
  box.run("launch", "com.example.clock");
  const page = await visit(browser, box, "inspector");
  await page.getByRole("switch").check();
  const clock = page.locator(".tree button", { hasText: /\d:\d\d:\d\d/ });
  for (const row of [page.locator(".tree button", { hasText: "Snooze" }), clock]) {
    await row.focus();
    const before = await clock.textContent();
    await eventually(async () => assert.notEqual(await clock.textContent(), before));
    assert.ok(await row.evaluate((line) => line === document.activeElement));
  }
});
