// A trace in a real Chromium.

import assert from "node:assert/strict";
import { spawnSync } from "node:child_process";
import { mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { after, before, test } from "node:test";
import { pathToFileURL } from "node:url";

import { BINARY, MARKUP, launchChromium } from "./support.mjs";

const FLOW = `name: ${JSON.stringify(`<b>${MARKUP}`)}
onFlowComplete: [back]
---
- launch_app: com.example.shop
- fill: {target: Email, text: ${JSON.stringify(MARKUP)}}
- fill: {target: Password, text: opensesame}
- tapOn: Sign in
- tapOn: Dark mode
- tapOn: {text: Maybe, optional: true}
- assertVisible: {text: Goodbye, label: ${JSON.stringify(MARKUP)}}
`;

const folder = mkdtempSync(join(tmpdir(), "android-ctl-"));
const troubles = [];
let browser, page;

before(async () => {
  writeFileSync(join(folder, "a.yaml"), FLOW);
  const words = ["run", "a.yaml", "--trace", "--device", "virtual", "--timeout", "100ms", "--json"];
  const { stdout } = spawnSync(BINARY, words, { cwd: folder, env: { ANDROID_CTL_HOME: folder } });
  const address = pathToFileURL(join(folder, JSON.parse(stdout).problem.flows[0].trace)).href;
  browser = await launchChromium();
  // Without the page's own policy, which would hide a mistake in the viewer.
  const bare = await browser.newPage({ bypassCSP: true });
  page = await browser.newPage();
  for (const each of [page, bare]) {
    each.on("pageerror", (error) => troubles.push(error));
    each.on("console", (message) => troubles.push(message.text()));
    each.on("request", (request) => request.url() === address || troubles.push(request.url()));
    await each.goto(address);
    assert.equal(await each.getByText("runs no scripts").count(), 0);
  }
});

after(async () => {
  await browser?.close();
  rmSync(folder, { recursive: true });
});

const step = (text, on = page) => on.locator("#steps button", { hasText: text });

test("it opens on the step that failed, and not on an optional one or the last", async () => {
  assert.equal(await page.locator("#verdict").textContent(), "Failed");
  assert.match(await page.locator("#steps [aria-current]").textContent(), /a\.yaml:10/);
  assert.match(await page.locator("#details").innerText(), /expectation_failed[^]*switch "Dark mode" on/);
});

test("a step shows both screens, the touched point within its target, the diff and the log", async () => {
  await step("Dark mode").click();
  const [touch, target] = await Promise.all([".touch", ".target"].map((mark) => page.locator(mark).boundingBox()));
  assert.ok(Math.abs(touch.y + touch.height / 2 - target.y - target.height / 2) < 2);
  const sources = await page.locator("#screens image").evaluateAll((all) => all.map((image) => image.href.baseVal));
  assert.equal(new Set(sources.filter((source) => source.startsWith("data:image/jpeg"))).size, 2);
  assert.match(await page.locator("#details").innerText(), /verified \(ui-changed\)[^]*took \d[^]*~ e\d+ switch "Dark mode" on/);
  await page.keyboard.press("ArrowUp");
  assert.match(await page.locator("#details").innerText(), /Opened com\.example\.shop\/\.AccountActivity/);
  await page.locator("#filter").fill("PASSWORD");
  assert.equal(await page.locator("#steps button:visible").count(), 1);
  await page.locator("#filter").clear();
});

test("markup from the screen or the flow stays text, and nothing is fetched", async () => {
  for (const each of browser.contexts().flatMap((context) => context.pages())) {
    for (const button of await step("a.yaml", each).all()) {
      await button.click();
      assert.equal(await each.locator("b, script, img:not([src^='data:'])").count(), 2);
    }
    await step("Sign in", each).click();
    assert.ok((await each.locator("#details").innerText()).includes(JSON.stringify(MARKUP)));
    assert.equal(await each.locator("h1").textContent(), `<b>${MARKUP}`);
    assert.equal(await each.evaluate(() => window.hit), undefined);
    assert.ok(!(await each.content()).includes("opensesame"));
  }
  assert.deepEqual(troubles, []);
});

test("a run's page links each trace, and a crashed flow's opens on the step that crashed", async () => {
  const crashing = FLOW.replace("[back]", "[tapOn: Nowhere]").replace("- tapOn: Dark mode", "- tapOn: Check out");
  writeFileSync(join(folder, "b.yaml"), crashing.replace("launch_app", "restart_app"));
  const words = ["run", "b.yaml", "--trace", "--device", "virtual", "--timeout", "100ms"];
  spawnSync(BINARY, words, { cwd: folder, env: { ANDROID_CTL_HOME: join(folder, "fresh") } });
  const report = await browser.newPage();
  await report.goto(pathToFileURL(join(folder, "android-ctl-output/report.html")).href);
  await report.getByRole("link", { name: `<b>${MARKUP}` }).click();
  assert.match(await report.locator("#steps [aria-current]").textContent(), /Check out/);
  assert.match(await report.locator("#details").innerText(), /NullPointerException/);
});
