import assert from "node:assert/strict";
import { spawnSync } from "node:child_process";
import { once } from "node:events";
import { test } from "node:test";
import { Worker } from "node:worker_threads";

import { ROOT } from "./support.mjs";

const CONNECT = 'const device = await require("android-ctl").connect("virtual");';
const THREADS = 'const { once } = require("node:events"), { Worker, parentPort } = require("node:worker_threads");';
const program = (code) => `(async () => { ${THREADS} ${CONNECT} ${code} })()`;
const inWorker = (code) => `new Worker(${JSON.stringify(program(code))}, { eval: true })`;

for (const [what, code] of Object.entries({
  "an open device and stream": "await device.streamLogs();",
  "a task": 'await device.submitTask("wait_for", { arguments: { selector: "Nothing", timeout_ms: 600000 } });',
  "a call, by process.exit": 'device.waitFor("Nothing", { timeout: 600000 }); setTimeout(process.exit, 50, 0);',
  "a worker that has ended": `await once(${inWorker("await device.battery();")}, "exit"); await device.battery();`,
  "a worker that is stopped in a call": `
    const worker = ${inWorker('device.waitFor("Nothing", { timeout: 300 }); parentPort.postMessage(0);')};
    await once(worker, "message");
    await worker.terminate();
    setTimeout(() => {}, 600);`,
})) {
  test(`the process exits cleanly with ${what}`, () => {
    const { status, stderr } = spawnSync(process.execPath, ["-e", program(code)], {
      cwd: ROOT,
      encoding: "utf8",
      timeout: 60_000,
    });
    assert.deepEqual({ status, stderr }, { status: 0, stderr: "" });
  });
}

test("a setting that only a copy of the environment has is not ignored", async () => {
  const code = 'process.env.ANDROID_CTL_SAFETY = "read-only"; require("android-ctl").connect("virtual")';
  const [error] = await once(new Worker(code, { eval: true }), "error");
  assert.match(error.message, /ANDROID_CTL_SAFETY was changed in a copy/);
});
