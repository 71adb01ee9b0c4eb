// `android-ctl do` and `android-ctl model`, against the stand-in that the dashboard's tests use.

import assert from "node:assert/strict";
import { execFile } from "node:child_process";
import { test } from "node:test";
import { promisify } from "node:util";

import { BINARY, dashboard, standInModel } from "./support.mjs";

test("a goal's secret is typed, and reaches neither the model nor the terminal", async (t) => {
  const box = await dashboard(t);
  const { url, requests } = await standInModel(box, [
    [null, "launch_app", { package: "com.example.shop" }],
    ["\u001b[2J", "fill", { target: "Email", text: "${USER}" }],
    [null, "fill", { target: "Password", text: "${OTHER}" }],
    [null, "tap", { target: "Sign in" }],
    [null, "finish", { reached: true, evidence: "Welcome", summary: "Signed in." }],
  ]);
  const model = { ANDROID_CTL_MODEL: "a", ANDROID_CTL_MODEL_PROVIDER: "compatible", ANDROID_CTL_MODEL_URL: url, OPENAI_API_KEY: "sk-canary" };
  const env = { ...box.env, ...model, ANDROID_CTL_SECRET_USER: "canary@7731", ANDROID_CTL_SECRET_OTHER: "unnamed" };
  const { stdout } = await promisify(execFile)(BINARY, ["do", "Sign in as ${USER}", "--device", "virtual"], { env });
  assert.match(stdout, /^1\. verified.*\nmodel: "\\u001b\[2J"\n2\. [^]*\nverified \(expectation-met\).*"Welcome"/);
  assert.match(box.run("screen"), /canary@7731/);
  assert.doesNotMatch(stdout + JSON.stringify(requests), /canary/);
  assert.match(box.run("sessions", "export"), /text: \$\{TEXT}/);
});
