// Approvals through the official TypeScript client. The phone is asked what changed, from outside the server.

import assert from "node:assert/strict";
import { once } from "node:events";
import { describe, test } from "node:test";
import { setTimeout as pause } from "node:timers/promises";

import { connect, ways } from "./server.js";

const saying = (allow) => ({ action: "accept", content: { allow } });
// A no that comes within a second is the client's own.
const slowly = (allow) => () => pause(1100, saying(allow));
const dark = (mode) => ({ name: "set_dark_mode", arguments: { mode }, reason: "to check contrast" });
const isDark = (run) => run("shell", "cmd uimode night").includes("Night mode: yes");

/** Gives these replies in turn, and keeps the forms. */
function scripted(...replies) {
  const forms = [];
  const given = (reply) => (typeof reply === "function" ? reply() : reply);
  return { forms, person: (form) => given(replies[forms.push(form) - 1]) };
}

for (const way of ways) {
  describe(way.name, () => {
    test("a yes runs exactly what was shown, once", async (t) => {
      const { forms, person } = scripted(saying("once"), slowly("no"));
      const { call, run } = await connect(t, way, { person });
      assert.match((await call("call_tool", dark("on"))).text, /^verified/);
      assert.match(forms[0].message, /\(risk: modify\)\n {2}\$ cmd uimode night yes\n.*reason: "to check contrast"$/);
      assert.equal(isDark(run), true);

      run("set-dark-mode", "off");
      assert.match((await call("call_tool", dark("on"))).text, /^error \(denied\): a person declined/);
      assert.deepEqual([forms.length, isDark(run)], [2, false]);
    });

    test("an instant decline, dismissing, an empty form and a choice that was not offered are no yes, and no person's no", async (t) => {
      const replies = [{ action: "decline", content: { allow: "once" } }, { action: "cancel" }, { action: "accept", content: {} }];
      const { forms, person } = scripted(...replies, saying("always"));
      const { call, run } = await connect(t, way, { person, flags: ["--allow-shell"] });
      for (const said of [/^error \(denied\)/, /^error \(approval_required\)/, /^error \(denied\): the client declined/]) {
        assert.match((await call("call_tool", dark("on"))).text, said);
      }
      assert.match((await call("shell", { command: "cmd uimode night yes" })).text, /^error \(denied\)/);
      assert.deepEqual(forms[3].requestedSchema.properties.allow.enum, ["no", "once"]);
      assert.equal(isDark(run), false);
    });

    test("a yes that comes too late changes nothing, and the form is withdrawn", async (t) => {
      let run;
      const person = async (_, withdrawn) => {
        if (!way.modern) await once(withdrawn, "abort");
        while (!run("audit", "--json").includes('"verdict":"unanswered"')) await pause(20);
        return saying("once");
      };
      const connected = await connect(t, way, { person, variables: { ANDROID_CTL_APPROVAL_TIMEOUT: "1s" } });
      run = connected.run;
      assert.match((await connected.call("call_tool", dark("on"))).text, /^error \(approval_required\): nobody answered/);
      assert.equal(isDark(run), false);
      assert.match((await connected.call("tap", { target: "Shop" })).text, /^verified/);
    });

    test("a client that cannot elicit is refused with the remedy, whatever its arguments say", async (t) => {
      const { call, run } = await connect(t, way);
      assert.match((await call("call_tool", dark("on"))).text, /^error \(approval_required\)[^]*android-ctl approvals/);
      assert.match((await call("set_dark_mode", { mode: "on", allow: "once" })).text, /has no parameter/);
      assert.equal(isDark(run), false);
    });

    test("--non-interactive asks nobody, even a client that can elicit", async (t) => {
      const { forms, person } = scripted(saying("once"));
      const { call } = await connect(t, way, { person, flags: ["--non-interactive"] });
      assert.match((await call("call_tool", dark("on"))).text, /^error \(approval_required\)/);
      assert.deepEqual(forms, []);
    });

    test("a batch asks about each step, and repeats none", async (t) => {
      const { forms, person } = scripted(saying("once"), saying("no"));
      const { call, run } = await connect(t, way, { person });
      const steps = ['tap {"target": "Shop"}', 'type_text {"target": "Email", "text": "a"}'];
      steps.push('set_dark_mode {"mode": "on"}', 'set_dark_mode {"mode": "off"}');
      assert.match((await call("batch", { steps, reason: "why not" })).text, /^error \(denied\): step 4 of 4/);
      assert.deepEqual(forms.map(({ message }) => message.match(/night (\w+)\n.*"why not"/)[1]), ["yes", "no"]);
      assert.match(run("screen"), /field "Email" value="a" /);
      assert.equal(isDark(run), true);
    });

    test("an answer stands for its own connection only, or for all if it says always", async (t) => {
      const isStateless = way.modern && way.transport === "http";
      const { forms, person } = scripted(...(isStateless ? [] : [saying("for this connection")]), saying("always"));
      const { call, another } = await connect(t, way, { person });
      for (const mode of isStateless ? [] : ["on", "off"]) assert.match((await call("call_tool", dark(mode))).text, /^verified/);
      for (const mode of ["on", "off"]) assert.match((await (await another()).call("call_tool", dark(mode))).text, /^verified/);
      assert.equal(forms.length, isStateless ? 1 : 2);
      assert.equal(forms[0].requestedSchema.properties.allow.enum.includes("for this connection"), !isStateless);
    });

    if (way.modern) {
      test("a requestState works once, and only for its own call", async (t) => {
        const { client, run } = await connect(t, way, { person: () => assert.fail("this test answers by itself") });
        const inputResponses = { approval: saying("once") };
        const send = (mode, rest) => client.callTool({ name: "call_tool", arguments: dark(mode), ...rest }, { allowInputRequired: true });
        const early = await send("on", { inputResponses });
        assert.equal(early.resultType, "input_required");
        const { requestState } = await send("on", { requestState: early.requestState });

        await assert.rejects(send("on", { inputResponses, requestState: early.requestState }), /already used/);
        await assert.rejects(send("on", { inputResponses, requestState: `${requestState}a` }), /is unknown/);
        await assert.rejects(send("off", { inputResponses, requestState }), /another call/);
        assert.equal(isDark(run), false);
        assert.match((await send("on", { inputResponses, requestState })).content[0].text, /^verified/);

        run("set-dark-mode", "off");
        await assert.rejects(send("on", { inputResponses, requestState }), /already used/);
        assert.equal(isDark(run), false);
      });
    } else {
      test("an earlier yes, sent again, does not answer a later question", async (t) => {
        let [yes, send] = [];
        const person = async () => (yes ? send(yes).then(() => saying("no")) : saying("once"));
        const { call, transport, run } = await connect(t, way, { person });
        send = transport.send.bind(transport);
        transport.send = (message, options) => {
          if (message.result) yes ??= message;
          return send(message, options);
        };
        assert.match((await call("call_tool", dark("on"))).text, /^verified/);
        run("set-dark-mode", "off");
        assert.match((await call("call_tool", dark("on"))).text, /^error \(denied\)/);
        assert.equal(isDark(run), false);
      });

      test("cancelling a call withdraws its form, and lets input through again", async (t) => {
        const stop = new AbortController();
        let withdrawal;
        const person = (_, withdrawn) => {
          withdrawal = once(withdrawn, "abort");
          stop.abort();
          return withdrawal.then(() => saying("once"));
        };
        const { call, run } = await connect(t, way, { person });
        await assert.rejects(call("call_tool", dark("on"), { signal: stop.signal }));
        await withdrawal;
        assert.match((await call("tap", { target: "Shop" })).text, /^verified/);
        assert.equal(isDark(run), false);
      });
    }
  });
}
