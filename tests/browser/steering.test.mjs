// The dashboard's live screen, inspector and other views, in a real Chromium.

import assert from "node:assert/strict";
import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { after, test } from "node:test";

import { MARKUP, dashboard, eventually, launchChromium, mcpClient, placeOf, standInModel, visit } from "./support.mjs";

const SHOP = "com.example.shop";
const KEY = "sk-canary-5519";
const browser = await launchChromium();
after(() => browser.close());

const button = (page, name) => page.getByRole("button", { name, exact: true });
const tab = (page, name) => page.locator("nav").getByRole("link", { name, exact: true });
const told = (page, text) => page.locator("aside .result", { hasText: text }).waitFor();
const picture = (page) => page.locator("canvas").evaluate((canvas) => canvas.toDataURL());

async function copied(page, name) {
  await page.getByRole("group", { name, exact: true }).getByRole("button").click();
  return page.evaluate(() => navigator.clipboard.readText());
}

test("a person signs in on the live screen, and the recording is a flow that passes", async (t) => {
  const box = await dashboard(t);
  box.run("launch", SHOP);
  const page = await visit(browser, box, "inspector");
  await button(page, "Start recording").click();
  await page.mouse.click(...(await placeOf(box, page, "Email")));
  await page.keyboard.type("zoe@example.comm", { delay: 30 });
  await page.keyboard.press("Backspace");
  await told(page, 'value="zoe@example.com"');
  await page.mouse.click(...(await placeOf(box, page, "Password")));
  await page.keyboard.type("canary-x", { delay: 30 });
  await page.keyboard.press("Backspace");
  await page.keyboard.type("7731", { delay: 30 });
  await page.keyboard.press("Escape");
  await told(page, "press back");
  const before = await picture(page);
  await page.mouse.click(...(await placeOf(box, page, "Sign in")));
  await told(page, /^verified.*"Welcome"/s);
  await eventually(async () => assert.notEqual(await picture(page), before));

  await button(page, "Stop recording").click();
  const flow = await copied(page, "Test");
  assert.match(flow, /id=email\n +text: zoe@example.com\n(.*\n)* +text: \$\{PASSWORD}\n(.*\n)*- tap: id=sign_in\n/);
  assert.doesNotMatch(flow, /canary|PASSWORD_2/);
  const fresh = await dashboard(t, undefined, { ANDROID_CTL_SECRET_PASSWORD: "another" });
  writeFileSync(join(fresh.project, "a.yaml"), flow);
  fresh.run("run", "a.yaml");
  assert.match(fresh.run("screen"), /"Welcome"\n.*zoe@example.com"/);
});

test("the wheel scrolls, a drag swipes, and a held button presses long", async (t) => {
  const box = await dashboard(t);
  box.run("open-url", "shop://products");
  const page = await visit(browser, box, "inspector");
  await page.mouse.move(...(await placeOf(box, page, "Item 5")));
  await page.mouse.wheel(0, 200);
  await told(page, /^verified.*scroll down.*moved \d+ px/);

  box.run("start-activity", "com.example.lab/.GesturesActivity");
  const [x, y] = await placeOf(box, page, "Card");
  await page.mouse.move(x + 100, y);
  await page.mouse.down();
  await page.mouse.move(x - 100, y);
  await page.mouse.up();
  await told(page, "Swiped");
  await page.mouse.click(x, y, { delay: 700 });
  await told(page, "Held");
});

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
  await tab(page, "Chat").click();
  await page.getByLabel("Goal").fill(MARKUP);
  await page.keyboard.press("Enter");
  await Promise.all([".goal", ".said", ".step", ".transcript .result.failed"].map(shows));
  await page.getByText("the goal was not observed").waitFor();
  await tab(page, "Activity").click();
  await shows(".feed summary");
  await tab(page, "Screen").click();
  await page.getByRole("switch").check();
  await shows(".tree button");
  await tab(page, "Shell").click();
  await page.getByLabel("Command", { exact: true }).fill(`echo '${MARKUP}'`);
  await page.keyboard.press("Enter");
  await shows(".command + div");
  box.run("shell", `log -t page '${MARKUP}'`, "--allow-destructive");
  await tab(page, "Logs").click();
  await shows(".log:visible div");
  await tab(page, "Sessions").click();
  await button(page, "Brief").click();
  await shows(".copyable:visible pre");
  await button(page, "Trace").click();
  await page.frameLocator("iframe").locator("#steps", { hasText: "<img src=x" }).waitFor();

  assert.deepEqual([await page.locator("body script, body img").count(), await page.evaluate(() => window.hit)], [1, undefined]);
  assert.equal(await page.frameLocator("iframe").locator("body").evaluate(() => window.origin), "null");
  assert.ok(heard.length > 10 && !heard.join().includes(KEY));
});

test("a chat can be stopped, and then exported", async (t) => {
  const box = await dashboard(t);
  const model = await standInModel(box, [[null, "launch_app", { package: SHOP }]]);
  const page = await visit(browser, box, "chat");
  await page.getByText("No model is set").first().waitFor();
  box.run("model", "set", "compatible", "a", "--url", model.url);
  await page.getByLabel("Goal").fill("Open the shop");
  await page.keyboard.press("Enter");
  await page.locator(".step.verified").waitFor();
  await button(page, "Stop").click();
  await page.getByText("error (cancelled)").waitFor();
  await button(page, "Export as a test").click();
  assert.match(await copied(page, "Test"), /- restart_app: com.example.shop/);
});

test("a task is started, read and cancelled", async (t) => {
  const box = await dashboard(t);
  const page = await visit(browser, box, "tasks");
  await page.getByLabel("Operation").fill("follow_logs");
  await page.keyboard.press("Enter");
  await button(page, "Output").click();
  box.run("launch", SHOP);
  await page.locator(".result:visible", { hasText: "Reading preferences" }).waitFor();
  await button(page, "Cancel").click();
  await eventually(() => assert.doesNotMatch(box.run("list-tasks"), /running/));
});

test("with no adb, the guide leads to the virtual phone and to a configuration that a client can use", async (t) => {
  const box = await dashboard(t, ["web", "--http", "0", "--no-open"], { ANDROID_ADB_SERVER_PORT: "1", PATH: "" });
  const page = await visit(browser, box);
  await page.locator(".checks .badge.failed").waitFor();
  await button(page, "Try the virtual phone").click();
  await page.getByText("The device works.").waitFor();
  await page.getByLabel("MCP client").selectOption("cursor");
  await page.getByText(/would add to.*cursor/).waitFor();
  await button(page, "Add it to the client").click();
  await page.getByText("added to").waitFor();
  const call = await mcpClient(box, JSON.parse(readFileSync(join(box.project, ".cursor/mcp.json"), "utf8")).mcpServers.android);
  assert.match(await call("launch_app", { package: SHOP }), /^verified/);
});

test("the language and the theme switch and stay, and every view works by keyboard at a phone's width", async (t) => {
  const box = await dashboard(t);
  const page = await visit(browser, box, "shell", { viewport: { width: 360, height: 740 }, colorScheme: "light" });
  const background = () => page.evaluate(() => getComputedStyle(document.body).backgroundColor);
  const light = await background();
  await page.getByLabel("Command", { exact: true }).fill("kept");
  await button(page, "中文").click();
  assert.equal(await page.getByLabel("命令", { exact: true }).inputValue(), "kept");
  await button(page, "主题").click();
  await page.reload();
  assert.notEqual(await background(), light);
  assert.equal(await page.locator("html").getAttribute("lang"), "zh-Hans");

  for (const link of await page.locator("nav a").all()) {
    await link.press("Enter");
    await link.and(page.locator("[aria-current]")).waitFor();
    assert.match(await page.locator("h2:visible").first().textContent(), /\p{Script=Han}/u);
    const unnamed = (await page.locator("body").ariaSnapshot()).match(/- (button|textbox|combobox|checkbox|switch|link)(:|$| \[)/m);
    assert.deepEqual([unnamed, await page.evaluate(() => document.documentElement.scrollWidth)], [null, 360], await link.textContent());
  }
  await tab(page, "屏幕").press("Enter");
  await page.getByRole("switch").press("Space");
  await page.locator(".tree button", { hasText: "Shop" }).press("Enter");
  await button(page, "点按").press("Enter");
  await told(page, /^verified.*Email/s);
  await page.locator("canvas").press("Tab");
  assert.equal(await page.evaluate(() => document.activeElement.textContent), "返回");
});
