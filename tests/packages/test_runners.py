"""Playwright Test, Vitest and Jest, each with a suite that fails in every way that we report."""

import json
import shutil
import subprocess
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import pytest

from conftest import ROOT, SHOP, run

# Inside the repository, where `android-ctl` names its own package.
PROJECTS = ROOT / "bindings/node/examples/runners"
PLAYWRIGHT = ROOT / "node_modules/.bin/playwright"
BODIES = {
    "passes": """
  await expect(app.find("Sign in")).toBeVisible();
  await expect(app.find("Welcome")).not.toBeVisible();
  expect(1).toBe(1);""",
    "misses": 'await expect(app.find({ id: "emial" })).toBeVisible();',
    "forgets": 'app.find("Welcome").tap();',
    "crashes": """
  await app.find({ id: "email" }).fill("a@b");
  await app.find({ id: "password" }).fill("canary-7731");
  await app.find("Sign in").tap();
  await app.find("Check out").tap().catch(() => {});""",
}


@pytest.fixture
def project(request, monkeypatch):
    monkeypatch.setenv("ANDROID_CTL_DEVICE", "virtual")
    monkeypatch.setenv("NO_COLOR", "1")
    folder = PROJECTS / request.node.name
    shutil.rmtree(folder, ignore_errors=True)
    folder.mkdir(parents=True)
    monkeypatch.chdir(folder)
    return folder


def write_suite(file, head, parameters, start, limit):
    # The test that misses has less time than a wait takes by default.
    tests = (
        f'test("{name}", async ({parameters}) => {{ {start} {body}\n}}{limit * (name == "misses")});'
        for name, body in BODIES.items()
    )
    Path(file).write_text("\n".join([head, *tests]))
    return next(at for at, line in enumerate(Path(file).read_text().splitlines(), 1) if '"forgets"' in line)


def report_of(*command):
    ended = subprocess.run(command, capture_output=True, text=True, timeout=300)
    assert ended.returncode == 1, ended.stdout + ended.stderr
    return ended.stdout + ended.stderr


def check(report, file, line):
    assert 'did you mean the id "email"?' in report and 'button "Forgot password"' in report, report
    assert "imed out" not in report and "imeout of" not in report and "Unhandled" not in report, report
    assert f"its tap at {file}:{line} was still running; it probably lacks an `await`" in report, report
    assert "java.lang.NullPointerException" in report and "at com.example.shop" in report, report
    traces = list(Path().rglob("trace.html"))
    assert traces and not any("canary" in path.read_text() for path in traces)
    assert any(f"{file}:" in path.read_text() for path in traces)


def test_playwright(project):
    head = f'import {{ expect, test }} from "android-ctl/playwright";\ntest.use({{ androidApp: "{SHOP}" }});'
    line = write_suite("a.spec.mjs", head, "{ app }", "", "")
    Path("playwright.config.mjs").write_text("export default { timeout: 4000, outputDir: 'results' };")
    reporters = "--reporter=list,json"
    report = report_of("env", "PLAYWRIGHT_JSON_OUTPUT_NAME=report.json", PLAYWRIGHT, "test", reporters)
    check(report, "a.spec.mjs", line)
    results = [
        spec["tests"][0]["results"][0] for spec in json.loads(Path("report.json").read_text())["suites"][0]["specs"]
    ]
    assert [result["status"] for result in results] == ["passed", "failed", "failed", "failed"]
    attached = [{each["name"] for each in result["attachments"]} for result in results]
    assert not attached[0] and all({"android screenshot", "android trace"} <= names for names in attached[1:])


@pytest.mark.rig
def test_playwrights_shards_share_one_phone_from_two_computers(project, attach, monkeypatch):
    attach(1)
    monkeypatch.delenv("ANDROID_CTL_DEVICE")
    Path("playwright.config.mjs").write_text("export default { fullyParallel: true };")
    Path("a.spec.mjs").write_text("""import { expect, test } from "android-ctl/playwright";
for (const own of "abcdef") test(own, async ({ device }) => {
  expect((await device.putSetting("global", "own", own)).data.before).toBe("null");
  await device.pressKey("home");
  expect((await device.getSetting("global", "own")).data.value).toBe(own);
});""")

    def shard(number):
        flags = [f"--shard={number}/2", f"--output=results-{number}"]
        return run("env", f"ANDROID_CTL_HOME={project}/state-{number}", PLAYWRIGHT, "test", *flags).stdout

    with ThreadPoolExecutor() as threads:
        assert all("3 passed" in report for report in threads.map(shard, [1, 2]))


def test_vitest(project):
    head = f"""import {{ expect, test }} from "vitest";
import {{ setUpAndroid }} from "android-ctl/vitest";
const android = setUpAndroid({{ app: "{SHOP}" }});"""
    line = write_suite("a.test.mjs", head, "", "const { app } = android;", ", 3000")
    Path("vitest.config.mjs").write_text("export default { test: { server: { deps: { external: [/dist/] } } } };")
    report = report_of(
        ROOT / "node_modules/.bin/vitest", "run", "--reporter=default", "--reporter=junit", "--outputFile=junit.xml"
    )
    check(report, "a.test.mjs", line)
    assert "3 failed | 1 passed" in report and Path("junit.xml").read_text().count("android screenshot") == 3


def test_jest(project):
    head = f"""const {{ setUpAndroid }} = require("android-ctl/jest");
const android = setUpAndroid({{ app: "{SHOP}" }});"""
    line = write_suite("a.test.cjs", head, "", "const { app } = android;", ", 3000")
    report = report_of(ROOT / "tests/mcp-client/node_modules/.bin/jest", '--config={"transform": {}, "rootDir": "."}')
    check(report, "a.test.cjs", line)
    assert "3 failed, 1 passed" in report and report.count("screenshot.png]]") == 3
