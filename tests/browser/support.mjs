// Chromium, the dashboard on the virtual phone, and a stand-in for a model.

import assert from "node:assert/strict";
import { execFileSync, spawn } from "node:child_process";
import { once } from "node:events";
import { mkdirSync, mkdtempSync, readFileSync, renameSync, rmSync, writeFileSync } from "node:fs";
import { createServer } from "node:http";
import { createRequire } from "node:module";
import { tmpdir } from "node:os";
import { join, resolve } from "node:path";
import { createInterface } from "node:readline";
import { json } from "node:stream/consumers";
import { setTimeout as pause } from "node:timers/promises";

// With the other tools of the tests, so that installing the Node package does not fetch them.
const require = createRequire(new URL("../mcp-client/", import.meta.url));

export const BINARY = resolve(process.env.ANDROID_CTL_TEST_BINARY ?? "target/debug/android-ctl");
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
export async function dashboard(t, words = ["web", "--http", "0", "--no-open", "--device", "virtual"], variables = {}) {
  const home = mkdtempSync(join(tmpdir(), "android-ctl-"));
  const [project, env] = [join(home, "project"), { ANDROID_CTL_HOME: home, ...variables }];
  mkdirSync(project);
  const server = spawn(BINARY, words, { cwd: project, env, stdio: ["ignore", "ignore", "pipe"] });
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
  const run = (...given) => execFileSync(BINARY, ["--device", "virtual", ...given], { cwd: project, env, encoding: "utf8" }).trim();
  return { home, project, env, server, address, run, link: await address("dashboard is at"), atEnd: (end) => endings.push(end) };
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
export async function visit(browser, box, view, options = {}) {
  const page = await browser.newPage({ viewport: { width: 1280, height: 860 }, permissions: ["clipboard-read", "clipboard-write"], ...options });
  const troubles = [];
  page.on("pageerror", (error) => troubles.push(error));
  page.on("console", (message) => /Content Security|Trusted/.test(message.text()) && troubles.push(message.text()));
  page.on("request", (request) => ["data:", box.link.origin].some((start) => request.url().startsWith(start)) || troubles.push(request.url()));
  box.atEnd(() => page.close());
  page.on("close", () => assert.deepEqual(troubles, []));
  await page.goto(box.link.href);
  await page.waitForURL("**/#/guide");
  if (view) await page.locator(`nav a[href="#/${view}"]`).click();
  return page;
}

/** Where an element of the phone is on the page. */
export async function placeOf(box, page, selector) {
  await page.locator(".cover").waitFor({ state: "hidden" });
  const { left, top, right, bottom } = JSON.parse(box.run("read-element", selector, "--json")).data.bounds;
  const { x, y, width, height } = await page.locator("canvas").boundingBox();
  return [x + (((left + right) / 2) * width) / 1080, y + (((top + bottom) / 2) * height) / 2400];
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
