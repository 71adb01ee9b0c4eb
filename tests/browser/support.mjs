// Chromium, the dashboard on the virtual phone, and a stand-in for a model.

import assert from "node:assert/strict";
import { execFileSync, spawn } from "node:child_process";
import { once } from "node:events";
import { mkdirSync, mkdtempSync, readFileSync, renameSync, rmSync, writeFileSync } from "node:fs";
import { createServer } from "node:http";
import { createRequire } from "node:module";
import { connect } from "node:net";
import { tmpdir } from "node:os";
import { join, resolve } from "node:path";
import { createInterface } from "node:readline";
import { json } from "node:stream/consumers";
import { setTimeout as pause } from "node:timers/promises";

// With the other tools of the tests, so that installing the Node package does not fetch them.
const require = createRequire(new URL("../mcp-client/", import.meta.url));

export const BINARY = resolve(process.env.ANDROID_CTL_TEST_BINARY ?? "target/debug/android-ctl");
export const WEB = ["web", "--http", "0", "--no-open"];
export const NO_ADB = { ANDROID_ADB_SERVER_PORT: "1", PATH: "" };
export const FIELDS = "com.example.lab/.FieldsActivity";
export const SHOP = "com.example.shop";
export const MARKUP = `</script><img src=x onerror="window.hit=1"><script>window.hit=1</script><!--@`;

export const launchChromium = () =>
  require("playwright-core").chromium.launch({ executablePath: execFileSync("which", ["chromium"], { encoding: "utf8" }).trim() });

/** Waits until `check` no longer throws. */
export async function eventually(check) {
  for (const givenUp = Date.now() + 30_000; ; await pause(50)) {
    try {
      return await check();
    } catch (error) {
      if (Date.now() > givenUp) throw error;
    }
  }
}

/** A state folder and a project of its own, in which `words` have started a dashboard. */
export async function dashboard(t, words = [...WEB, "--device", "virtual"], variables = {}, { cwd } = {}) {
  const home = mkdtempSync(join(tmpdir(), "android-ctl-"));
  const [project, env] = [join(home, "project"), { ANDROID_CTL_HOME: home, ...variables }];
  mkdirSync(project);
  const server = spawn(BINARY, words, { cwd: cwd ?? project, env, stdio: ["ignore", "ignore", "pipe"] });
  const [exited, endings] = [once(server, "exit"), []];
  t.after(async () => {
    for (const end of endings) await end();
    server.kill();
    await exited;
    rmSync(home, { recursive: true, maxRetries: 5 });
  });
  const said = [];
  createInterface(server.stderr).on("line", (line) => said.push(line));
  const address = (start) => eventually(() => new URL(said.join("\n").match(`${start} (http\\S+)`)?.[1] ?? assert.fail(said.join("\n"))));
  const device = words.includes("--device") ? words[words.indexOf("--device") + 1] : "virtual";
  const run = (...given) => execFileSync(BINARY, ["--device", device, ...given], { cwd: project, env, encoding: "utf8", stdio: "pipe" }).trim();
  const data = (...given) => JSON.parse(run(...given, "--json")).data;
  return { home, project, env, server, address, run, data, link: await address("dashboard is at"), atEnd: (end) => endings.push(end) };
}

/** A device of the rig, until the test ends. It gives a function that sends one of the rig's verbs. */
export function rigDevice(t) {
  const control = connect(Number(process.env.ANDROID_CTL_RIG_PORT), "127.0.0.1");
  const lines = createInterface(control)[Symbol.asyncIterator]();
  t.after(() => control.end());
  return async (verb) => (control.write(`${verb}\n`), (await lines.next()).value);
}

/** The virtual phone keeps its faults in its file, and counts its broken links there. */
export function setFaults({ home }, faults) {
  const file = join(home, "virtual-phone.json");
  return eventually(async () => {
    const saved = JSON.parse(readFileSync(file, "utf8"));
    Object.assign(saved.phone, { faults, link: saved.phone.link + 1 });
    writeFileSync(`${file}.new`, JSON.stringify(saved));
    renameSync(`${file}.new`, file);
    // The server may have been about to write what it had read before.
    await pause(300);
    assert.deepEqual(JSON.parse(readFileSync(file, "utf8")).phone.faults, faults);
  });
}

/** Any error in the page, and any request to another origin, fails the test. */
export async function visit(browser, box, view, { link, ...options } = {}) {
  const page = await browser.newPage({ viewport: { width: 1280, height: 800 }, permissions: ["clipboard-read", "clipboard-write"], ...options });
  if (link) await page.routeWebSocket("**/link", link.route);
  const troubles = [];
  page.on("pageerror", (error) => troubles.push(error));
  page.on("console", (message) => /Content Security|Trusted/.test(message.text()) && troubles.push(message.text()));
  page.on("request", (request) => ["data:", "blob:", box.link.origin].some((start) => request.url().startsWith(start)) || troubles.push(request.url()));
  box.atEnd(() => page.close());
  page.on("close", () => assert.deepEqual(troubles, []));
  await page.goto(box.link.href);
  await page.waitForURL("**/#/guide");
  if (view) await show(page, view);
  return page;
}

/** Gives the view. */
export async function show(page, view) {
  await page.evaluate((hash) => (location.hash = hash), `#/${view}`);
  await page.locator(`body[data-view="${view}"]`).waitFor();
  return page.locator("main > :visible");
}

/** A link for `visit` that delays each reply by `delayMs()`, keeps their order, and can be cut. */
export function unkindLink(delayMs = () => 0) {
  const link = {
    delayMs,
    isCut: false,
    route(socket) {
      if (link.isCut) return socket.close();
      const server = socket.connectToServer();
      let last = Promise.resolve();
      server.onMessage((message) => (last = Promise.all([last, pause(link.delayMs())]).then(() => socket.send(message))));
      link.cut = () => ((link.isCut = true), Promise.all([socket.close(), server.close()]));
    },
  };
  return link;
}

export const button = (within, name) => within.getByRole("button", { name, exact: true });
export const told = (page, text) => page.locator("footer > .result", { hasText: text }).waitFor();
export const picture = (page) => page.locator("canvas").evaluate((canvas) => canvas.toDataURL());
export const notice = (page) => page.locator(".loss:visible");
export const valueOf = (box, id) => box.data("read-element", `id=${id}`).value;
export const takesKeys = (page) => page.getByLabel("The live screen").evaluate((sink) => sink === document.activeElement);
export const allSent = (page) => page.locator("canvas:not([aria-busy])").waitFor();

/** Answers the page's own question, which must match `asked`. */
export const answer = (page, asked, name) => button(page.getByRole("alertdialog").filter({ hasText: asked }), name).click();

export async function copied(page, name) {
  await button(page.getByRole("group", { name, exact: true }), "Copy").click();
  return page.evaluate(() => navigator.clipboard.readText());
}

/** Gives the name and the bytes of the file that `within` offers. */
export async function downloaded(page, within) {
  const [download] = await Promise.all([page.waitForEvent("download"), within.getByText("Download", { exact: true }).click()]);
  return [download.suggestedFilename(), readFileSync(await download.path())];
}

/** Where an element of the phone is on the page. */
export async function placeOf(box, page, selector) {
  await page.locator(".cover").waitFor({ state: "hidden" });
  const { left, top, right, bottom } = box.data("read-element", selector).bounds;
  return placeAt(page, (left + right) / 2, (top + bottom) / 2);
}

export async function placeAt(page, across, down) {
  const { x, y, width, height } = await page.locator("canvas").boundingBox();
  return [x + (across * width) / 1080, y + (down * height) / 2400];
}

/** The official client, which here cannot show a form. It gives a function that calls an operation. */
export async function mcpClient(box, way) {
  const { Client, StreamableHTTPClientTransport } = require("@modelcontextprotocol/client");
  const { StdioClientTransport } = require("@modelcontextprotocol/client/stdio");
  const client = new Client({ name: "test", version: "1" });
  await client.connect(way.url ? new StreamableHTTPClientTransport(way.url, { requestInit: way }) : new StdioClientTransport(way));
  box.atEnd(() => client.close());
  return async (name, parameters = {}) =>
    (await client.callTool({ name: "call_tool", arguments: { name, arguments: JSON.stringify(parameters) } })).content[0].text;
}

/** Speaks Chat Completions. Each reply is some words and a call; with none left, it never answers. */
export async function standInModel(box, replies) {
  const requests = [];
  const server = createServer(async (request, response) => {
    requests.push({ authorization: request.headers.authorization, body: await json(request) });
    if (replies.length === 0) return;
    const [content, name, parameters] = replies.shift();
    const calls = name && [{ id: `c${requests.length}`, type: "function", function: { name, arguments: JSON.stringify(parameters) } }];
    response.setHeader("content-type", "application/json");
    response.end(JSON.stringify({ choices: [{ message: { role: "assistant", content, tool_calls: calls }, finish_reason: "stop" }] }));
  });
  await once(server.listen(0, "127.0.0.1"), "listening");
  box.atEnd(() => server.close().closeAllConnections());
  return { url: `http://127.0.0.1:${server.address().port}/v1`, requests };
}
