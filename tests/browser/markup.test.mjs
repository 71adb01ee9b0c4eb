// Text from a device, a program or a model stays text in the dashboard.

import assert from "node:assert/strict";
import { after, test } from "node:test";

import { MARKUP, SHOP, button, dashboard, launchChromium, show, standInModel, visit } from "./support.mjs";

const browser = await launchChromium();
after(() => browser.close());

const KEY = "sk-canary-5519";

test("markup from the screen, the log, the shell and a model stays text, and the key never comes back", async (t) => {
  const box = await dashboard(t);
  box.run("launch", SHOP);
  // Without the page's own policy, which would hide a mistake.
  const [page, heard] = [await visit(browser, box, "settings", { bypassCSP: true }), []];
  page.on("websocket", (socket) => socket.on("framereceived", ({ payload }) => heard.push(payload)));
  await page.reload();
  const model = await standInModel(box, [
    ["OK"],
    [MARKUP, "fill", { target: "Email", text: MARKUP }],
    [null, "finish", { reached: true, evidence: "Welcome", summary: MARKUP }],
  ]);
  await page.getByRole("status").getByText("No model is set").waitFor();
  await page.getByLabel("Provider").selectOption("compatible");
  await page.getByRole("textbox", { name: "Model" }).fill(MARKUP);
  await page.getByRole("textbox", { name: "Address" }).fill(model.url);
  await page.getByLabel("Key", { exact: true }).fill(KEY);
  await button(page, "Save").click();
  await page.getByText("A key is set.").waitFor();
  await button(page, "Save and try it").click();
  await page.getByText("The model answered.").waitFor();
  assert.equal(model.requests[0].authorization, `Bearer ${KEY}`);

  const shows = (place) => page.locator(place, { hasText: "<img src=x" }).first().waitFor();
  await show(page, "chat");
  await page.getByLabel("Goal").fill(MARKUP);
  await page.keyboard.press("Enter");
  await Promise.all([".goal", ".said", ".step", ".transcript .result.failed"].map(shows));
  await page.getByText("the goal was not observed").waitFor();
  await show(page, "activity");
  await shows(".audit summary");
  await show(page, "inspector");
  await page.getByRole("switch").check();
  await shows(".tree button");
  await show(page, "shell");
  await page.getByLabel("Command", { exact: true }).fill(`echo '${MARKUP}'`);
  await page.keyboard.press("Enter");
  await shows(".output");
  box.run("shell", `log -t page '${MARKUP}'`, "--allow-destructive");
  await show(page, "logs");
  await shows(".log:visible .items div");
  await show(page, "sessions");
  await shows(".rows h3");
  await button(page, "Brief").click();
  await shows(".copyable:visible pre");
  await button(page, "Trace").click();
  await page.frameLocator("iframe").locator("#steps", { hasText: "<img src=x" }).waitFor();

  assert.deepEqual([await page.locator("body script, body img").count(), await page.evaluate(() => window.hit)], [1, undefined]);
  assert.equal(await page.frameLocator("iframe").locator("body").evaluate(() => window.origin), "null");
  assert.ok(heard.length > 10 && !heard.join().includes(KEY));
});
