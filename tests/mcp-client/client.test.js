// The server as the official TypeScript client sees it: on the virtual phone, or under the rig on its one device.

import assert from "node:assert/strict";
import { mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { test } from "node:test";

import { Client } from "@modelcontextprotocol/client";
import { StdioClientTransport } from "@modelcontextprotocol/client/stdio";

const command = process.env.ANDROID_CTL_TEST_BINARY ?? "target/debug/android-ctl";
const device = process.env.ANDROID_CTL_RIG_PORT ? [] : ["--device", "virtual"];

async function connect(t, options) {
  const home = mkdtempSync(join(tmpdir(), "android-ctl-"));
  const client = new Client({ name: "test", version: "1" }, options);
  await client.connect(new StdioClientTransport({ command, args: ["mcp", ...device], env: { ANDROID_CTL_HOME: home } }));
  t.after(async () => {
    await client.close();
    rmSync(home, { recursive: true });
  });
  const call = async (name, args = {}) => {
    const result = await client.callTool({ name, arguments: args });
    return { ...result, text: result.content[0].text };
  };
  await call("press_key", { key: "home" });
  return { client, call };
}

test("an agent signs in by label and by ref", async (t) => {
  const { client, call } = await connect(t);
  assert.match(client.getInstructions(), /NOT verified/);
  assert.ok((await client.listTools()).tools.some((tool) => tool.name === "tap"));

  const [, shop] = (await call("screen")).text.match(/(e\d+) button "Shop"/);
  assert.match((await call("tap", { target: shop })).text, /^verified[^]*field "Email"/);
  assert.match((await call("fill", { target: "Email", text: "a@example.com" })).text, /^verified \(text-read-back\)/);
  await call("fill", { target: "Password", text: "opensesame" });
  assert.match((await call("tap", { target: "Sign in", expect: "Welcome" })).text, /^verified \(expectation-met\)/);
  assert.match((await call("tap", { target: "Rate us" })).text, /^NOT verified/);

  const stale = await call("tap", { target: shop });
  assert.equal(stale.isError, true);
  assert.match(stale.text, /stale_ref/);
});

test("a point of a screenshot is tapped as it was seen", async (t) => {
  const { call } = await connect(t);
  const { content, text } = await call("screenshot");
  assert.match(text, /^576x1280 picture/);
  assert.equal(content[1].mimeType, "image/jpeg");
  assert.deepEqual([...Buffer.from(content[1].data, "base64").subarray(0, 2)], [0xff, 0xd8]);
  assert.match((await call("tap", { target: "image:288,220" })).text, /com\.example\.clock/);
});

test("the protocol without a handshake works too, and refs last between its requests", async (t) => {
  const { client, call } = await connect(t, { versionNegotiation: { mode: { pin: "2026-07-28" } } });
  assert.equal(client.getNegotiatedProtocolVersion(), "2026-07-28");
  assert.ok((await client.listTools()).tools.length <= 16);
  const [, lab] = (await call("screen")).text.match(/(e\d+) button "Lab"/);
  assert.match((await call("tap", { target: lab, expect: "Inbox" })).text, /^verified/);
});
