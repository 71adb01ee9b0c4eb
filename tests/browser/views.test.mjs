// Each view of the dashboard shows the present.

import assert from "node:assert/strict";
import { spawn } from "node:child_process";
import { readFileSync, readdirSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { after, test } from "node:test";

import { BINARY, NO_ADB, SHOP, WEB, button, dashboard, downloaded, eventually, launchChromium, show, unkindLink, visit } from "./support.mjs";

const browser = await launchChromium();
after(() => browser.close());

test("after a change of filter or device, no earlier result is left", async (t) => {
  const box = await dashboard(t, WEB, NO_ADB);
  box.run("launch", SHOP);
  const link = unkindLink();
  const page = await visit(browser, box, "inspector", { link });
  await page.getByLabel("Device").selectOption("virtual");
  await page.getByRole("switch").check();
  await page.locator(".tree button", { hasText: "Sign in" }).click();
  await page.getByRole("group", { name: "Selector" }).waitFor();

  const logs = await show(page, "logs");
  await logs.getByText("Shop: Reading preferences").waitFor();
  await button(logs, "Show crashes").click();
  await logs.locator(".result:visible").waitFor();
  await logs.getByLabel("Search").fill("no such line");
  await button(logs, "Apply").click();
  await logs.getByText("No line of the last five minutes matches").waitFor();
  assert.equal(await logs.locator(".result:visible, .items > *").count(), 0);
  await logs.getByLabel("Search").fill("");
  await button(logs, "Apply").click();
  await logs.getByText("Shop: Reading preferences").waitFor();

  // This one's reply comes after the change.
  link.delayMs = () => 500;
  await button(logs, "Show crashes").click();
  await page.getByLabel("Device").selectOption("");
  await logs.locator(".result.failed").waitFor();
  assert.equal(await logs.locator(".result:visible, .items > *").count(), 1);
  const inspector = await show(page, "inspector");
  assert.equal(await inspector.locator(".tree button, .copyable").count(), 0);
});

test("tasks are listed newest first with their results, the example works, and its file is downloaded", async (t) => {
  const box = await dashboard(t);
  const page = await visit(browser, box, "tasks");
  const view = await show(page, "tasks");
  const [operation, parameters, newest] = [view.getByLabel("Operation"), view.getByLabel("Arguments"), view.locator(".rows > li").first()];
  const start = async (name, json, state) => {
    await view.locator("[aria-busy]").waitFor({ state: "detached" });
    await operation.fill(name);
    await parameters.fill(json);
    await button(view, "Start").dblclick({ delay: 90 });
    await newest.filter({ hasText: name }).locator(".badge", { hasText: state }).waitFor();
  };
  await start(await operation.getAttribute("placeholder"), await parameters.getAttribute("placeholder"), "done");
  const path = JSON.parse((await newest.locator(".result").textContent()).match(/saved as (".*?")/)[1]);
  assert.deepEqual(await downloaded(page, newest), [path.split("/").at(-1), readFileSync(path)]);

  await start("wait_for", '{"selector": "Nothing", "timeout_ms": 100}', "failed");
  await newest.locator(".result.failed", { hasText: "did not appear" }).waitFor();

  await start("follow_logs", "", "running");
  await button(newest, "Output").click();
  box.run("launch", SHOP);
  await view.locator(".pane .result", { hasText: "Shop: Reading preferences" }).waitFor();
  await button(newest, "Cancel").click();
  await eventually(async () => assert.doesNotMatch(await view.innerText(), /running/));
  assert.equal(await view.locator(".rows > li").count(), 3);
  assert.match((await downloaded(page, view.locator(".pane"))).join(), /^task_\w+\.txt,[^]*Shop: Reading preferences/);
});

test("Activity has dates, tells a failure from a success, and shows how a question and a hand-off ended", async (t) => {
  const box = await dashboard(t);
  box.run("start-activity", "com.example.lab/.FieldsActivity");
  assert.throws(() => box.run("fill", "Phone", "letters"));
  const page = await visit(browser, box, "approvals");
  await page.getByLabel("Type HANDOFF to agree").fill("HANDOFF");
  await page.keyboard.press("Enter");
  await page.getByRole("timer").waitFor();
  const folder = join(box.home, "hand-offs");
  const terms = join(folder, readdirSync(folder, { recursive: true }).find((file) => file.endsWith("hand-off.json")));
  writeFileSync(terms, readFileSync(terms, "utf8").replace(/"seconds": ?\d+/, '"seconds": 0'));

  const view = await show(page, "activity");
  const lineOf = async (text) => (await view.locator("summary", { hasText: text }).last().innerText()).replace(/\s+/g, " ");
  assert.match(await lineOf("has run out"), /^\d+ \w+ 20\d\d, [\d:]+ ended the hand-off has run out$/);
  await view.locator("summary", { hasText: "start_activity" }).locator(".badge.verified").waitFor();
  await view.locator("summary", { hasText: "text_mismatch" }).locator(".badge.failed").waitFor();

  const asker = spawn(BINARY, ["--device", "virtual", "clear-data", SHOP], { env: box.env, stdio: "ignore" });
  await page.locator(".question").waitFor();
  asker.kill("SIGKILL");
  await view.locator(".badge.failed", { hasText: "unanswered" }).waitFor();
  assert.match(await lineOf("clear the data"), /\d unanswered clear the data/);
});

test("Shell says what it has cut, and why Enter did nothing", async (t) => {
  const box = await dashboard(t);
  writeFileSync(join(box.project, "long.txt"), `the start\n${"a line of the file\n".repeat(6000)}the end\n`);
  box.run("push", "long.txt", "/sdcard/long.txt");
  const page = await visit(browser, box, "shell");
  const command = page.getByLabel("Command", { exact: true });
  const run = (text) => command.fill(text).then(() => command.press("Enter"));
  await run("cat /sdcard/long.txt");
  await page.getByText("The first 14,018 characters of the output are not shown").waitFor();
  assert.match(await page.locator(".output").textContent(), /file\nthe end\n$/);

  await run("rm /sdcard/long.txt");
  await page.locator(".question").waitFor();
  await run("echo next");
  await page.getByText("The last one has not ended yet").waitFor();
  await button(page, "Stop").click();
  await page.getByText("The last one has not ended yet").waitFor({ state: "detached" });
  assert.equal(await command.inputValue(), "echo next");
});
