// Approving, handing off and halting in the dashboard, with a real MCP client; and who may.

import assert from "node:assert/strict";
import { once } from "node:events";
import { chmodSync, readFileSync, readdirSync, writeFileSync } from "node:fs";
import { request } from "node:http";
import { join } from "node:path";
import { after, test } from "node:test";

import { BINARY, MARKUP, NO_ADB, WEB, button, dashboard, eventually, launchChromium, mcpClient, show, unkindLink, visit } from "./support.mjs";

const browser = await launchChromium();
after(() => browser.close());

const agentOf = (box) => mcpClient(box, { command: BINARY, args: ["mcp", "--device", "virtual"], env: box.env });
const hasWifi = (box) => JSON.parse(box.run("network", "--json")).data.wifi;

test("another process's request is shown whole, and is declined, approved, or let stand", async (t) => {
  const box = await dashboard(t);
  const call = await agentOf(box);
  assert.match(await call("set_wifi", { on: false }), /nobody can be asked/);
  const page = await visit(browser, box, "activity");
  await page.locator(".audit .badge", { hasText: "refused" }).waitFor();

  const declined = call("set_wifi", { on: false, reason: `${MARKUP}\u202e` });
  const question = await page.locator(".question > pre").first().textContent();
  assert.ok(/\$ .*wifi/.test(question) && question.includes("<img src=x") && !question.includes("\u202e"), question);
  assert.equal(await page.title(), "(1) android-ctl");
  await button(page, "Decline").click();
  assert.deepEqual([(await declined).split(":")[0], hasWifi(box)], ["error (denied)", true]);

  await page.locator(".question").waitFor({ state: "detached" });
  const approved = call("set_wifi", { on: false });
  await button(page, "Approve once").click();
  assert.deepEqual([(await approved).split(" ")[0], hasWifi(box)], ["verified", false]);
  await page.locator(".audit summary", { hasText: /agent\s*approved/ }).waitFor();

  const standing = call("set_wifi", { on: true });
  await page.getByText("Ask less often").click();
  await button(page, "Allow until this caller disconnects").click();
  assert.match(await standing, /^verified/);
  assert.match(await call("set_wifi", { on: false }), /^verified/);

  await page.goto("about:blank");
  // A question that came first would wait for the page to return.
  await eventually(() => assert.deepEqual(readdirSync(join(box.home, "approvals/listeners")), []));
  assert.match(await call("reboot", {}), /nobody can be asked/);
});

test("an approval for always is listed and withdrawn, and answering by keyboard gives the focus back", async (t) => {
  const box = await dashboard(t);
  const [call, page] = [await agentOf(box), await visit(browser, box, "approvals")];
  await page.getByText("No approval is remembered.").waitFor();
  const word = page.getByLabel("Type HANDOFF to agree");
  await word.focus();
  const asked = call("set_wifi", { on: false });
  await page.locator(".question summary").press("Enter");
  await button(page, "Always allow").and(page.locator(":not([aria-disabled])")).press("Enter");
  assert.match(await asked, /^verified/);
  await eventually(async () => assert.ok(await word.evaluate((input) => input === document.activeElement)));
  assert.match(await call("set_wifi", { on: true }), /^verified/);

  await button(page.locator(".rows > li", { hasText: "set_wifi" }), "Withdraw").click();
  await page.getByText("No approval is remembered.").waitFor();
  const again = call("set_wifi", { on: false });
  await button(page, "Decline").click();
  assert.match(await again, /^error \(denied\)/);
});

test("a click in a question's first moment approves nothing", async (t) => {
  const box = await dashboard(t);
  const [call, page] = [await agentOf(box), await visit(browser, box, "approvals")];
  await page.getByText("No approval is remembered.").waitFor();
  await page.locator(".questions").evaluate((list) => new MutationObserver(() => list.querySelector(".primary")?.click()).observe(list, { childList: true }));
  const asked = call("set_wifi", { on: false });
  await button(page, "Approve once").click({ trial: true });
  await button(page, "Decline").click();
  assert.match(await asked, /^error \(denied\)/);
});

test("the page's own shell asks before it destroys", async (t) => {
  const box = await dashboard(t);
  box.run("write-file", "/sdcard/a", "kept");
  const page = await visit(browser, box, "shell");
  await page.getByLabel("Command", { exact: true }).fill("rm /sdcard/a");
  await page.keyboard.press("Enter");
  await page.locator(".question", { hasText: "rm /sdcard/a" }).getByRole("button", { name: "Decline" }).click();
  await page.getByText("a person declined").waitFor();
  assert.match(box.run("read-file", "/sdcard/a"), /kept/);
});

test("a hand-off needs its word, counts down, answers for the person and ends; a halt stops all", async (t) => {
  const box = await dashboard(t);
  const [call, page] = [await agentOf(box), await visit(browser, box, "approvals")];
  const agree = async (word) => {
    await page.getByLabel("Type HANDOFF to agree").fill(word);
    await page.keyboard.press("Enter");
  };
  await agree("yes");
  await page.getByText("that was not HANDOFF").waitFor();
  await agree("HANDOFF");
  await page.getByRole("timer").getByText(/^14:5\d$/).waitFor();
  assert.match(await call("set_wifi", { on: false }), /^verified/);
  await show(page, "activity");
  await page.locator(".audit .badge", { hasText: "handed off" }).waitFor();
  await button(page, "Add 5 minutes").click();
  await page.getByRole("timer").getByText(/^19:/).waitFor();
  await button(page, "End hand-off").click();
  await page.getByRole("timer").waitFor({ state: "hidden" });

  const asked = call("set_wifi", { on: true });
  await page.locator(".question").waitFor();
  await button(page, "Halt").click();
  assert.match(await asked, /halted/);
  assert.match(await call("press_key", { key: "home" }), /halted/);
  await button(page, "Resume").click();
  await page.getByText("All changes are halted").waitFor({ state: "hidden" });
  assert.match(await call("launch_app", { package: "com.example.shop" }), /^verified/);
});

test("a halt that the link did not carry is sent when it is back, and its error goes with Resume", async (t) => {
  const [box, link] = [await dashboard(t), unkindLink()];
  const page = await visit(browser, box, "inspector", { link });
  await link.cut();
  await page.getByText("android-ctl does not answer").waitFor();
  await button(page, "Halt").click();
  link.isCut = false;
  await page.getByText("All changes are halted").waitFor();
  await button(page, "Home").click();
  await page.getByText("Press Resume").waitFor();
  await button(page, "Resume").click();
  await page.getByText("Press Resume").waitFor({ state: "detached" });
});

test("a hand-off stays in sight when another device is chosen", async (t) => {
  const page = await visit(browser, await dashboard(t, WEB, NO_ADB), "approvals");
  await page.getByLabel("Device").selectOption("virtual");
  await page.getByLabel("Type HANDOFF to agree").fill("HANDOFF");
  await page.keyboard.press("Enter");
  await page.getByRole("timer").waitFor();
  await page.getByLabel("Device").selectOption("");
  await page.reload();
  await button(page.locator(".banner", { hasText: "about virtual" }), "End hand-off").click();
  await page.getByRole("timer").waitFor({ state: "detached" });
});

test("under an app scope another app is not shown, and waiting for the right one fills no log", async (t) => {
  const box = await dashboard(t, [...WEB, "--device", "virtual", "--app", "com.example.shop"]);
  const page = await visit(browser, box, "inspector");
  await page.locator(".cover").getByText("error (denied)").waitFor();
  await page.waitForTimeout(2000);
  box.run("launch", "com.example.shop");
  await page.locator(".cover").waitFor({ state: "hidden" });
  assert.equal(JSON.parse(box.run("audit", "follow_screen", "--json")).data.total, 1);
});

async function statusOf(url, { body, ...headers } = {}) {
  const sent = request(url, { method: body === undefined ? "GET" : "POST", headers, agent: false }).end(body);
  const [response, socket] = await Promise.race([once(sent, "response"), once(sent, "upgrade")]);
  (socket ?? response).destroy();
  return response.statusCode;
}

const socketWith = (token) => ({
  connection: "upgrade",
  upgrade: "websocket",
  "sec-websocket-version": "13",
  "sec-websocket-key": "AAAAAAAAAAAAAAAAAAAAAA==",
  "sec-websocket-protocol": `android-ctl, ${token}`,
});

test("beside an MCP server in one process, its token opens nothing here, and every route checks Host and Origin", async (t) => {
  const box = await dashboard(t, ["mcp", "--http", "0", "--web", "0", "--no-open", "--device", "virtual"]);
  const [own, agents, url] = [box.link.hash.split("=")[1], box.run("serve", "token"), await box.address("listening at")];
  const at = (path) => new URL(path, box.link);
  assert.equal(box.link.hostname, "127.0.0.1");
  for (const [path, options, status] of [
    ["/", {}, 200],
    ["/main.js", {}, 200],
    ["/downloads/a", {}, 404],
    ["/../Cargo.toml", {}, 404],
    ["/ticket", { body: own }, 200],
    ["/link", socketWith(own), 101],
    ["/ticket", { body: agents }, 401],
    ["/link", { ...socketWith(agents), authorization: `Bearer ${agents}` }, 401],
    ["/link", socketWith(""), 401],
  ]) {
    const foreign = [{ host: "example.com" }, { origin: "http://example.com" }, { origin: url.origin }, { origin: "null" }];
    const statuses = await Promise.all([{}, ...foreign].map((more) => statusOf(at(path), { ...options, ...more })));
    assert.deepEqual(statuses, [status, 403, 403, 403, 403], path);
  }

  const [call, page] = [await mcpClient(box, { url, headers: { authorization: `Bearer ${agents}` } }), await visit(browser, box)];
  await page.getByText("The device works.").waitFor();
  const approved = call("set_wifi", { on: false });
  await button(page, "Approve once").click();
  assert.match(await approved, /^verified/);
  for (const name of ["answer", "hand_off", "model", "resume", "mirror"]) assert.match(await call(name), /^error \((invalid_input|denied)\)/);
});

test("the link that a browser is started with works once", async (t) => {
  const tools = await dashboard(t);
  const opener = join(tools.home, "xdg-open");
  writeFileSync(opener, `#!/bin/sh\necho "$1" > "${opener}.said"\n`);
  chmodSync(opener, 0o755);
  const box = await dashboard(t, ["web", "--http", "0", "--device", "virtual"], { PATH: tools.home });
  const link = await eventually(() => new URL(readFileSync(`${opener}.said`, "utf8")));
  assert.notEqual(link.hash.split("=")[1], box.link.hash.split("=")[1]);
  const page = await visit(browser, { ...box, link });
  await page.reload();
  await page.getByText("The device works.").waitFor();

  const late = await browser.newPage();
  box.atEnd(() => late.close());
  await late.goto(link.href);
  await late.getByText("Each run has a new one").waitFor();
});
