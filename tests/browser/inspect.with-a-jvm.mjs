// The Scripts and Hooks pages, under the rig, with an app on a JVM.

import assert from "node:assert/strict";
import { spawn } from "node:child_process";
import { dirname, join } from "node:path";
import { createInterface } from "node:readline";
import { after, test } from "node:test";

import { BINARY, MARKUP, WEB, answer, dashboard, launchChromium, visit } from "./support.mjs";

const app = spawn(join(dirname(BINARY), "jvm-app"), { stdio: ["pipe", "pipe", "inherit"] });
const lines = createInterface(app.stdout)[Symbol.asyncIterator]();
const ask = async (request) => (app.stdin.write(`${request}\n`), (await lines.next()).value);
const [{ value: serial }, browser] = await Promise.all([lines.next(), launchChromium()]);
after(() => browser.close().then(() => app.stdin.end()));

async function open(t, view) {
  const page = await visit(browser, await dashboard(t, [...WEB, "--device", serial]), view);
  const shown = page.locator("main > :visible");
  const approve = (text) => page.locator(".question", { hasText: text }).getByRole("button", { name: "Approve once" }).click();
  await shown.getByLabel("App").fill("com.example.shop");
  return { page, shown, approve, press: (name, within = shown) => within.getByRole("button", { name, exact: true }).click() };
}

test("a script is saved, runs once it is approved, and keeps its last result as text", async (t) => {
  const { page, shown, approve, press } = await open(t, "scripts");
  const source = `return app.get(".Shop.flavour") .. [[${MARKUP}]]`;
  await shown.getByLabel("Lua").fill(source);
  await shown.getByLabel("Name").fill("flavour");
  await shown.getByLabel("Purpose").fill(MARKUP);
  await press("Save");
  await press("Run", shown.locator(".rows"));
  await approve(source);
  await shown.locator(".rows .result", { hasText: "free</script><img" }).waitFor();

  await shown.getByLabel("Lua").fill("");
  await press("Edit");
  await page.waitForFunction((wanted) => document.activeElement.value === wanted, source);
  await press("Delete");
  await answer(page, /flavour/, "Delete");
  await shown.locator(".rows > li").waitFor({ state: "detached" });
  assert.equal(await page.evaluate(() => window.hit), undefined);
});

test("a hook is set, shows its calls, and is switched off and deleted", async (t) => {
  const { page, shown, approve, press } = await open(t, "hooks");
  await shown.getByLabel("Method").fill(".Cart.add(String, int)");
  await shown.locator("summary").click();
  await shown.getByLabel("Lua").fill("function before(call) call.args[2] = 5 end");
  await press("Set hook");
  await approve("call.args[2] = 5");
  await shown.locator(".badge", { hasText: "armed" }).waitFor();
  assert.equal(await ask("add 1 <img/src=x/onerror=window.hit=1>"), "15");
  await shown.getByText('Cart.add("<img/src=x/onerror=window.hit=1>", 1) = 15').waitFor();

  await press("Set hook");
  await answer(page, /already a hook on .*Cart.add/, "Cancel");
  await press("Switch off");
  await shown.locator(".badge", { hasText: "off" }).waitFor();
  assert.equal(await ask("add 1 tea"), "3");
  await press("Clear calls");
  await answer(page, /Delete the calls/, "Delete");
  await shown.getByText("= 15").waitFor({ state: "detached" });
  await shown.getByRole("button", { name: "Delete" }).dblclick();
  await answer(page, /Delete the hook on .*Cart.add/, "Delete");
  await shown.locator(".rows > li").waitFor({ state: "detached" });
  assert.equal(await page.evaluate(() => window.hit), undefined);
});
