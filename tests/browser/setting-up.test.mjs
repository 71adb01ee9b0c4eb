// The dashboard's Set-up views, and its words about what can be done.

import assert from "node:assert/strict";
import { readFileSync, readdirSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { after, test } from "node:test";

import { NO_ADB, SHOP, WEB, button, copied, dashboard, eventually, launchChromium, mcpClient, show, visit } from "./support.mjs";

const browser = await launchChromium();
after(() => browser.close());

test("with no adb, the guide leads to the virtual phone and to a configuration that a client can use", async (t) => {
  const box = await dashboard(t, WEB, NO_ADB);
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

test("the words about questions follow the safety mode", async (t) => {
  for (const [mode, agent, shell] of [
    ["permissive", /and you are not asked/, /runs without a question/],
    ["strict", /Anything more is refused/, /is refused/],
    ["confirm", /Before anything more you are asked/, /asks you first/],
  ]) {
    const page = await visit(browser, await dashboard(t, [...WEB, "--device", "virtual", "--safety", mode]));
    await page.getByRole("group", { name: "Entry" }).getByText(`"--safety", "${mode}"`).waitFor();
    for (const [view, words] of [["guide", agent], ["chat", agent], ["shell", shell]]) await (await show(page, view)).getByText(words).waitFor();
  }
});

test("in read-only mode, no input is offered", async (t) => {
  const page = await visit(browser, await dashboard(t, [...WEB, "--device", "virtual", "--safety", "read-only"]), "inspector");
  await page.getByText("input to the phone is refused").waitFor();
  assert.deepEqual(await page.locator("main, aside").getByRole("button").allTextContents(), ["Find"]);
});

test("there is an entry to copy when it cannot be added", async (t) => {
  const home = await dashboard(t);
  const box = await dashboard(t, [...WEB, "--device", "virtual"], { HOME: join(home.home, "..") }, { cwd: join(home.home, "..") });
  writeFileSync(join(home.project, ".mcp.json"), '{"mcpServers": {"android": {"command": "older"}}}');
  for (const [each, why] of [[box, /could read every file[^]*Start the dashboard in your project's folder/], [home, /android/]]) {
    const page = await visit(browser, each);
    await page.locator(".result.failed:visible", { hasText: why }).waitFor();
    assert.deepEqual(JSON.parse(await copied(page, "Entry")).mcpServers.android.args.slice(-2), ["--device", "virtual"]);
    assert.deepEqual([await button(page, "Add it to the client").count(), await page.locator(".result:visible", { hasText: "--" }).count()], [0, 0]);
  }
});

test("what cannot work on the virtual phone is not offered", async (t) => {
  const box = await dashboard(t);
  box.run("script-save", "a", "a purpose", "--source", "return 1");
  const page = await visit(browser, box);
  const offered = async (view, shown) => {
    const within = await show(page, view);
    await within.getByText(shown).waitFor();
    return within.getByRole("button").allTextContents();
  };
  await eventually(async () => assert.deepEqual(await offered("devices", "Pairing and connecting need adb"), ["Change", "Refresh"]));
  assert.deepEqual(await page.getByLabel("Another backend").locator("option").allTextContents(), ["root"]);
  await eventually(async () => assert.deepEqual(await offered("scripts", "no debugger can be attached"), ["Save", "Edit", "Delete"]));
  assert.deepEqual(await offered("hooks", "no debugger can be attached"), []);
});

test("a hint names nothing that the page lacks, and each that it rewords is one that the source gives", async (t) => {
  const page = await visit(browser, await dashboard(t));
  const [parts, shown] = await page.evaluate(async () => {
    const { REWORDED, hintFor } = await import("/hints.js");
    const hints = ["use hide_keyboard first", "hook_list gives their ids", "give `pin`", "choose another with --http", "run `adb devices`", "open com.a_b.c"];
    return [REWORDED.map(([part]) => part), hints.map((hint) => hintFor(hint, false)?.textContent ?? hintFor(hint, false))];
  });
  assert.deepEqual(shown, ["Type on your own keyboard. Back hides the phone's.", undefined, undefined, undefined, "hint: run `adb devices`", "hint: open com.a_b.c"]);
  const crates = new URL("../../crates/", import.meta.url);
  const files = readdirSync(crates, { recursive: true }).filter((file) => /src.*\.rs$/.test(file));
  const source = files.map((file) => readFileSync(new URL(file, crates), "utf8")).join();
  assert.deepEqual(parts.filter((part) => !source.includes(part)), []);
});
