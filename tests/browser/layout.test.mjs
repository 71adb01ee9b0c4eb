// The dashboard on a laptop and on a phone, in both languages, and by keyboard.

import assert from "node:assert/strict";
import { spawn } from "node:child_process";
import { once } from "node:events";
import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { after, test } from "node:test";

import { BINARY, SHOP, button, dashboard, launchChromium, placeOf, show, told, visit } from "./support.mjs";

const browser = await launchChromium();
after(() => browser.close());

const VIEWS = ["inspector", "activity", "chat", "approvals", "logs", "shell", "tasks", "scripts", "hooks", "sessions", "guide", "devices", "settings"];

/** Each is wholly within the window, without scrolling, and under nothing else. */
async function inSight(...parts) {
  for (const part of parts) {
    const isInSight = await part.evaluate((element) => {
      const { left, top, right, bottom } = element.getBoundingClientRect();
      return [top + 2, bottom - 2].every((y) => element.contains(document.elementFromPoint((left + right) / 2, y))) && left >= 0 && right <= innerWidth;
    });
    assert.ok(isInSight, `${part} is out of sight`);
  }
}

test("the language and the theme switch and stay, and the page works by keyboard", async (t) => {
  const box = await dashboard(t);
  const page = await visit(browser, box, "shell", { colorScheme: "light" });
  const background = () => page.evaluate(() => getComputedStyle(document.body).backgroundColor);
  const light = await background();
  await page.getByLabel("Command", { exact: true }).fill("kept");
  await button(page, "中文").click();
  assert.equal(await page.getByLabel("命令", { exact: true }).inputValue(), "kept");
  await button(page, "主题").click();
  await page.reload();
  assert.notEqual(await background(), light);
  assert.equal(await page.locator("html").getAttribute("lang"), "zh-Hans");

  const reached = [];
  for (const group of await page.locator("nav.groups a").all()) {
    await group.press("Enter");
    await group.and(page.locator("[aria-current]")).waitFor();
    const tabs = await page.locator("nav.views a:visible").all();
    for (const link of tabs.length ? tabs : [group]) {
      await link.press("Enter");
      await link.and(page.locator("[aria-current]")).waitFor();
      reached.push(await page.locator("body").getAttribute("data-view"));
      assert.match(await page.locator("h2:visible").first().textContent(), /\p{Script=Han}/u);
      assert.doesNotMatch(await page.locator("body").ariaSnapshot(), /- (button|textbox|combobox|checkbox|switch|link)(:|$| \[)/m);
    }
  }
  assert.deepEqual(reached, VIEWS);
  await page.getByRole("link", { name: "屏幕" }).press("Enter");
  await page.getByRole("switch").press("Space");
  await page.locator(".tree button", { hasText: "Shop" }).press("Enter");
  await button(page, "点按").press("Enter");
  await told(page, /^verified.*Email/s);
});

for (const viewport of [{ width: 1280, height: 800 }, { width: 390, height: 844 }]) {
  test(`at ${viewport.width} px a crash, a question, a selector and each row's buttons are in sight`, async (t) => {
    const box = await dashboard(t);
    const steps = `- restart_app: ${SHOP}\n- fill: {target: Email, text: a@b.c}\n- fill: {target: Password, text: a}\n- tapOn: Sign in\n`;
    writeFileSync(join(box.project, "a.yaml"), `name: ${"A_long_name".repeat(17)}\n---\n${steps}`);
    box.run("run", "a.yaml");
    box.run("run-task", "record_screen", '{"seconds": 1}');
    const page = await visit(browser, box, "inspector", { viewport });

    await page.getByRole("switch").check();
    await page.evaluate(() => scrollTo(0, 0));
    const checkOut = await placeOf(box, page, "Check out");
    await page.mouse.click(...checkOut);
    await inSight(page.locator("canvas"), button(page.getByRole("group", { name: "Selector" }), "Copy"));
    await page.getByRole("switch").uncheck();
    await page.mouse.click(...checkOut);
    const crash = page.locator("footer .result:visible", { hasText: "has crashed" });
    assert.match((await crash.textContent()).split("\n")[0], /has crashed/);
    await inSight(page.locator("canvas"), button(page, "Close"));
    assert.ok((await crash.boundingBox()).y < viewport.height - 100);
    await button(page, "Close").click();

    const place = await page.locator("canvas").boundingBox();
    const asked = once(spawn(BINARY, ["--device", "virtual", "clear-data", SHOP], { env: box.env, stdio: "ignore" }), "exit");
    await inSight(page.locator(".question"), page.locator("canvas"));
    assert.deepEqual(await page.locator("canvas").boundingBox(), place);
    await page.evaluate(() => scrollTo(0, 9999));
    await inSight(button(page, "Halt"), button(page, "Decline"));
    await button(page, "Decline").click();
    await asked;

    const shell = await show(page, "shell");
    await shell.getByLabel("Command").fill("rm /sdcard/a");
    await page.keyboard.press("Enter");
    await inSight(page.locator(".question"), shell.getByLabel("Command"), button(shell, "Stop"));
    await button(page, "Decline").click();
    await inSight(button(await show(page, "sessions"), "Test"));
    await inSight((await show(page, "tasks")).getByText("Download"));

    for (const view of VIEWS) {
      await show(page, view);
      const faults = await page.evaluate((lowest) => {
        const shown = (selector) => [...document.querySelectorAll(selector)].filter((element) => element.checkVisibility());
        const wide = shown("html, main, main *:not(input, textarea, .tree *, iframe)").filter((element) => element.scrollWidth > element.clientWidth + 1 && element.clientWidth);
        const low = shown("button, .button, select, nav a, input:not([type=checkbox])").filter((element) => element.offsetHeight < lowest);
        return [...wide, ...low].map((element) => element.outerHTML.slice(0, 80));
      }, viewport.width < 760 ? 44 : 24);
      assert.deepEqual(faults, [], view);
    }
  });
}
