// The Node package, on the virtual phone. Inside the repository, `android-ctl` names its own package.

import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { createRequire } from "node:module";
import { test } from "node:test";
import { setTimeout as sleep } from "node:timers/promises";

import * as api from "android-ctl";

import { LAB, SHOP, TARGET, signedIn, writeConfig } from "./support.mjs";

const { connect, expect } = api;
const camel = (name) => name.replace(/_(.)/g, (_, letter) => letter.toUpperCase());

test("every operation is a method, every code a class, and CommonJS has the same", async () => {
  const { operations, types } = JSON.parse(execFileSync(`${TARGET}/debug/examples/describe`, { maxBuffer: 2 ** 26 }));
  const [session, device] = [new api.Session(), await connect("virtual")];
  for (const { name, needs_a_device } of operations) {
    assert.equal(typeof (needs_a_device ? device : session)[camel(name)], "function", name);
  }
  const required = createRequire(import.meta.url)("android-ctl");
  for (const { const: code } of types.find((type) => type.title === "Code").oneOf) {
    const name = camel(`_${code}_error`);
    assert.equal(new api[name]().code, code);
    assert.equal(required[name], api[name]);
  }
});

test("options follow any number of optional arguments, and names are in camel case", async () => {
  const device = await connect({ device: "virtual" });
  const shop = (await device.readElement("Shop")).data;
  assert.equal(shop.valueMayBeHint, false);
  const tapped = await device.tap({ x: shop.bounds.left + 5, y: shop.bounds.top + 5, expect: device.find("Sign in") });
  assert.deepEqual([tapped.verification, typeof tapped.evidence.elapsedMs], ["expectation-met", "number"]);
  assert.match(tapped.text, /^verified \(expectation-met\)/);
  for (const shot of [device.screenshot({ maxSize: 64 }), device.screenshot(undefined, { maxSize: 64 })]) {
    const { bytes, data } = await shot;
    assert.deepEqual([bytes.toString("latin1", 1, 4), data.image.size.height], ["PNG", 64]);
  }
  assert.equal((await device.call("foregroundApp")).data.package, SHOP);
  assert.equal((await device.plan("clear_data", { package: SHOP })).data.risk, "destructive");
});

test("locators chain, and their text is never syntax", async () => {
  const device = await connect("virtual");
  await device.launchApp(LAB);
  await device.tap("Inbox");
  const rows = device.find({ id: "row" });
  assert.equal(await rows.last().child({ id: "sender" }).text(), "Ann");
  assert.equal(await device.find({ id: "row", has: { text: /^aN+$/i } }).count(), 1);
  assert.ok(await device.find({ index: 1, className: "Button", textContains: "elet" }).exists());
  assert.ok(!(await device.find({ text: 'Ann" id="row' }).exists()));
  await assert.rejects(
    device.find("Delete").tap(),
    (error) => error instanceof api.AmbiguousError && error.details.candidates.length === 2,
  );
  await device.find("Bob").sibling("Delete").tap();
  await expect(rows).toHaveCount(1);
  await expect(device.find({ id: "row", has: /^A/ })).toContainText(/nn$/);
  await expect(rows.first().child({ id: "sender" })).toHaveText("Ann");
});

test("assertions wait, and pop-ups are dismissed on request", async () => {
  const device = await signedIn();
  const offers = device.find({ role: "switch", text: "Offers" });
  await Promise.all([expect(offers).not.toBeChecked(), sleep(100).then(() => offers.tap())]);
  await expect(offers).toContainText("ffer");
  for (const check of ["toBeChecked", "toBeHidden", "toBeDisabled", "toBeFocused", "toBeSelected"]) {
    await assert.rejects(expect(offers)[check]({ timeout: 0 }), {
      name: "ExpectationFailedError",
      message: /"Offers" off/,
    });
  }
  await device.addPopupHandler("Sign out of Shop?", { role: "button", text: "Cancel" });
  await device.tap("Sign out");
  assert.match((await device.tap("Products")).evidence.popups[0], /Cancel/);
  assert.ok((await device.find("Item 40").scrollIntoView()).verified);
});

test("bad input names its cause", async () => {
  const device = await connect("virtual");
  for (const [call, saying] of [
    [() => device.tap("Shop", { expct: "a" }), /did you mean `expect`/],
    [() => device.tap("Shop", "Sign in"), /expected target, then an object of options/],
    [() => device.tap("Shop", { timeout: NaN }), /cannot be NaN/],
    [() => device.find({ txet: "a" }).tap(), /txet/],
    [() => device.find({ id: "a", text: undefined }), /text is undefined/],
    [() => device.find({}), /give a label/],
    [() => expect(device.find("Shop")).toHaveText(undefined), /expected value is undefined/],
    [() => expect("Shop"), /takes a locator/],
    [() => device.streamLogs({ since: "whenever" }), /whenever/],
    [() => device.fill({ id: "email" }, "a"), /device\.find/],
    [() => device.screenshot({ out: new URL(import.meta.url) }), /not URL/],
    [() => expect(device.find("Shop")).toBeVisible(false), /plain object/],
    [() => api.lease("virtual"), /plain object/],
    [() => connect({ device: "virtual" }, { policy: {} }), /one object/],
    [() => connect("virtual", { policy: Promise.resolve({ safety: "strict" }) }), /not Promise/],
    [() => connect("virtual", { policy: Object.create({ safety: "strict" }) }), /plain data/],
    [() => connect("virtual", { polcy: {} }), /polcy/],
    [() => connect("virtual", { policy: { denied: ["tap"] } }), /denied/],
  ]) {
    await assert.rejects(async () => call(), saying);
  }
});

test("an aborted tap is never made, and the event loop runs meanwhile", async () => {
  const device = await connect("virtual");
  await assert.rejects(device.tap("Shop", { signal: AbortSignal.abort() }), { name: "AbortError" });
  const stop = new AbortController();
  setTimeout(() => stop.abort(new RangeError()), 200);
  await assert.rejects(device.tap("Products", { timeout: 600_000, signal: stop.signal }), RangeError);
  assert.ok(await device.find("Shop").exists());
  await signedIn(device);
  await sleep(500);
  await expect(device.find("Welcome")).toBeVisible({ timeout: 0 });
});

test("a stream that is finished gives all that came, and one that is closed does not pass for empty", async () => {
  const [device, stop] = [await signedIn(), new AbortController()];
  const [logs, events] = [await device.streamLogs({ level: "error" }), await device.streamEvents()];
  await assert.rejects(device.tap("Check out"), { code: "app_failed" });
  events.finish();
  const kinds = [];
  for await (const event of events) kinds.push(event.kind);
  assert.ok(kinds.includes("crash") && (await events.next()).done);
  for await (const entry of logs) {
    if (entry.tag === "AndroidRuntime") break;
  }
  await assert.rejects(logs.next(), api.CancelledError);
  const waiting = (await device.streamLogs({ search: "never printed", signal: stop.signal })).next();
  stop.abort();
  await assert.rejects(waiting, { name: "AbortError" });
});

test("the route can be chosen, and either gives a stream of frames", async () => {
  for (const route of ["helper", "shell"]) {
    const device = await connect("virtual", { route });
    assert.equal((await device.screen()).evidence.route, route);
    for await (const frame of await device.streamScreen({ maxSize: 100 })) {
      assert.deepEqual([frame.image.size.height, Buffer.from(frame.base64, "base64")[1]], [100, 0xd8]);
      break;
    }
  }
});

test("a session is saved on request, and can be exported", async () => {
  const device = await connect("virtual");
  await device.tap("Shop");
  assert.equal(await device.endSession(), undefined);
  await device.startSession({ name: "mine" });
  await device.fill("Password", "opensesame");
  const id = await device.endSession();
  assert.deepEqual((await device.exportSession(id, { to: "node" })).data.secrets, ["ANDROID_CTL_SECRET_PASSWORD"]);
  assert.equal((await device.showSession(id)).data.session.steps, 1);
});

test("an exported flow runs as a call", async () => {
  const device = await connect("virtual");
  await device.startSession();
  await device.launchApp("com.example.lab");
  await device.tap("Fields");
  const out = `${process.env.ANDROID_CTL_HOME}/fields.yaml`;
  await device.exportSession(await device.endSession(), { out });
  assert.equal((await device.runFlow(out)).data.flows[0].steps, 4);
});

test("calls that overlap are carried out in order", async () => {
  const [device, letters] = [await connect("virtual"), "abcdefghijklmnopqrstuvwxyz"];
  await device.launchApp(SHOP);
  await device.tap("id=email");
  await Promise.all([...letters].map((letter) => device.typeText(letter)));
  assert.equal(await device.find({ id: "email" }).text(), letters);
});

test("only a clear yes approves, and an approver is told when its question lapses", async () => {
  const answers = ["no", 1, new RangeError(), true];
  let lapsed;
  const approver = async (request, { signal }) => {
    assert.match(request.text, /\$ pm clear/);
    const answer =
      answers.shift() ?? (await (lapsed = new Promise((resolve) => signal.addEventListener("abort", resolve))));
    if (answer instanceof Error) throw answer;
    return answer;
  };
  writeConfig('approval_timeout = "1s"');
  const device = await connect("virtual", { policy: { askBefore: ["clear_data"] }, approver });
  for (const error of [api.DeniedError, api.DeniedError, RangeError]) {
    await assert.rejects(device.clearData(SHOP), error);
  }
  await device.clearData(SHOP);
  await assert.rejects(device.clearData(SHOP), { code: "approval_required" });
  assert.equal((await lapsed).type, "abort");
});

test("disposal ends what is running and refuses what follows", async () => {
  const device = await connect("virtual");
  const waiting = assert.rejects(device.waitFor("Nothing", { timeout: 600_000 }), api.CancelledError);
  await device[Symbol.asyncDispose]();
  await waiting;
  await assert.rejects(device.battery(), /has been closed/);
});
