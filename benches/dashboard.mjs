// The dashboard's frame rate, the delay from a click to its frame, memory while a viewer is stalled, and what it costs other callers.
// `benches/run` starts this on the rig, with ANDROID_CTL_TEST_BINARY naming a release build.

import { execFileSync, spawnSync } from "node:child_process";
import { readFileSync } from "node:fs";
import { setTimeout as pause } from "node:timers/promises";

import { BINARY, WEB, dashboard, launchChromium, placeAt, visit } from "../tests/browser/support.mjs";

const CLICKS = 41;
const STALL_SECONDS = 30;

const megabytes = (pid) => (readFileSync(`/proc/${pid}/status`, "utf8").match(/VmRSS:\s+(\d+)/)[1] * 1024) / 1e6;

const frameRate = (page) =>
  page.evaluate(async () => {
    let frames = 0;
    document.querySelector("canvas").addEventListener("frame", () => frames++);
    await new Promise((end) => setTimeout(end, 5000));
    return frames / 5;
  });

/** From the release of the button to the first frame that differs, on a screen that is otherwise still. */
async function delays(page, [x, y]) {
  const measured = [];
  for (let click = 0; click < CLICKS; click++) {
    // Not in step with the frames.
    await pause(300 + ((click * 13) % 50));
    await page.evaluate(() => {
      const next = (kind) => new Promise((end) => document.querySelector("canvas").addEventListener(kind, () => end(performance.now()), { once: true }));
      window.delay = next("pointerup").then(async (start) => (await next("frame")) - start);
    });
    await page.mouse.click(x, y);
    measured.push(await page.evaluate(() => window.delay));
  }
  return measured.toSorted((a, b) => a - b);
}

/** The page is frozen in the debugger, while the screen keeps changing. */
async function stall(page, pid) {
  const tools = await page.context().newCDPSession(page);
  await tools.send("Debugger.enable");
  await tools.send("Debugger.pause");
  const sizes = [];
  for (let second = 0; second < STALL_SECONDS; second++) sizes.push(await pause(1000).then(() => megabytes(pid)));
  await tools.send("Debugger.resume");
  return sizes;
}

/** The median of how long another process takes to wait two seconds for something that never comes. */
function waitOfAnother(box, route) {
  const times = Array.from({ length: 5 }, () => {
    const start = performance.now();
    const { stdout } = spawnSync(BINARY, ["wait-for", "Nothing", "--timeout", "2s", "--route", route, "--json"], { env: box.env });
    if (JSON.parse(stdout).problem.code !== "timeout") throw new Error(String(stdout));
    return (performance.now() - start) / 1000;
  });
  return times.toSorted((a, b) => a - b)[2].toFixed(2);
}

async function measure(browser, route) {
  const endings = [];
  const box = await dashboard({ after: (end) => endings.push(end) }, [...WEB, "--route", route]);
  const run = (...words) => JSON.parse(execFileSync(BINARY, [...words, "--json"], { env: box.env })).data;
  try {
    run("restart-app", "com.example.clock");
    run("tap", "Stopwatch");
    const alone = waitOfAnother(box, route);
    const page = await visit(browser, box, "inspector");
    await page.locator(".cover").waitFor({ state: "hidden" });
    const beside = waitOfAnother(box, route);
    const rate = await frameRate(page);
    const sizes = await stall(page, box.server.pid);
    const afterwards = await frameRate(page);

    run("launch-app", "com.android.settings");
    const { left, top, right, bottom } = run("read-element", "role=switch index=0").bounds;
    const times = await delays(page, await placeAt(page, (left + right) / 2, (top + bottom) / 2));
    const [first, most] = [sizes[0], Math.max(...sizes)];
    console.log(`${route}: ${rate} frames a second, and ${afterwards} after the stall`);
    console.log(`  click to frame: median ${times[CLICKS >> 1].toFixed(0)} ms, slowest ${times.at(-1).toFixed(0)} ms`);
    console.log(`  the server while its viewer is stalled for ${STALL_SECONDS} s: ${first.toFixed(1)} MB at first, ${most.toFixed(1)} at most, ${sizes.at(-1).toFixed(1)} at the end`);
    console.log(`  another process's wait of 2 s: ${alone} s with the page closed, ${beside} s with it open`);
    return (route !== "helper" || Math.min(rate, afterwards) >= 10) && most < first * 1.1;
  } finally {
    for (const end of endings) await end();
  }
}

const browser = await launchChromium();
const met = [await measure(browser, "helper"), await measure(browser, "shell")];
await browser.close();
process.exitCode = met.every(Boolean) ? 0 : 1;
