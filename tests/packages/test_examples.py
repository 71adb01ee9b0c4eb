"""Everything in examples/, and the code in the README and the guides."""

import json
import re
import shlex
import sys
from pathlib import Path

import pytest

from conftest import ROOT, SHOP, TARGET, run

EXAMPLES = ROOT / "examples"
# Inside the repository, where `android-ctl` names its own package.
COMPILED = ROOT / "bindings/node/examples"
LANGUAGES = ["rust", "python", "typescript"]


@pytest.fixture(scope="module", autouse=True)
def compiled():
    run("npx", "tsc", "--project", EXAMPLES / "typescript", "--outDir", COMPILED, cwd=ROOT)


def example(language, name, **how):
    command = {
        "rust": [TARGET / "debug/examples" / name],
        "python": [sys.executable, EXAMPLES / f"python/{name}.py"],
        "typescript": ["node", COMPILED / f"{name.replace('_', '-')}.mjs"],
    }
    return run(*command[language], **how).stdout


def test_signing_in(monkeypatch):
    monkeypatch.setenv("ANDROID_CTL_DEVICE", "virtual")
    assert '"Welcome"' in example("rust", "sign_in")
    tests = [EXAMPLES / "python/test_sign_in.py", "-p", "no:cacheprovider", "--android-app", SHOP]
    assert "2 passed" in run(sys.executable, "-m", "pytest", *tests).stdout
    assert "# pass 2" in run("node", "--test", "--test-reporter=tap", COMPILED / "sign-in.test.mjs").stdout


def test_the_flows(monkeypatch):
    monkeypatch.setenv("ANDROID_CTL_SECRET_PASSWORD", "opensesame")
    command = [TARGET / "debug/android-ctl", "run", "--device", "virtual", "--allow-destructive"]
    page = (ROOT / "docs/flows.md").read_text()
    whole, workspace, *parts = re.findall(r"```yaml\n(.*?)```", page, re.S)
    Path("guide.yaml").write_text(whole)
    assert "2 of 2" in run(*command, "guide.yaml", EXAMPLES / "flows").stdout
    Path("suite").mkdir()
    Path("suite/config.yaml").write_text(workspace)
    Path("suite/new-user.js").write_text(*re.findall(r"```js\n(.*?)```", page, re.S))
    Path("suite/Sign up.yaml").write_text("".join(parts))
    run(*command, "suite", "--dry-run")


def test_the_flow_for_getting_started():
    page = (ROOT / "docs/getting-started-tests.md").read_text()
    (flow,) = re.findall(r"```yaml\n(.*?)```", page, re.S)
    (arguments,) = re.findall(r"^android-ctl (run .*)", page, re.M)
    Path("sign-in.yaml").write_text(flow)
    run(TARGET / "debug/android-ctl", *shlex.split(arguments))
    assert Path("report.xml").exists()


def test_the_agent_set_up_for_getting_started():
    page = (ROOT / "docs/getting-started-agent.md").read_text()
    commands = re.findall(r"^android-ctl (agent setup .*)", page, re.M)
    assert commands
    for arguments in commands:
        run(TARGET / "debug/android-ctl", *shlex.split(arguments, comments=True))
        assert "android" in json.loads(Path(".mcp.json").read_text())["mcpServers"]
        Path(".mcp.json").unlink()


@pytest.mark.parametrize("language", LANGUAGES)
def test_the_crash_check(language):
    said = example(language, "crash_check").lower()
    assert "has crashed with java.lang.nullpointerexception" in said and "items is null" in said


@pytest.mark.parametrize("language", LANGUAGES)
def test_the_custom_approver(language):
    assert re.search(r"\$ pm clear .*cleared", example(language, "custom_approver", input="y\n"), re.DOTALL)
    assert "denied" in example(language, "custom_approver", input="n\n")


def test_the_custom_operation():
    assert example("rust", "custom_operation").splitlines() == [
        "30000 ms",
        '["settings put system show_touches 1"]',
        "verified (state-read-back): hide touches; it was 1, and is 0",
    ]


@pytest.mark.rig
def test_what_needs_adb(attach):
    serials = [*attach(1)]
    assert 'button "Shop"' in example("rust", "custom_backend")
    serials += attach(1)
    for language in LANGUAGES:
        Path(language).mkdir()
        example(language, "fleet_screenshots", cwd=language)
        assert {path.name for path in Path(language).iterdir()} == {f"{s.replace(':', '-')}.png" for s in serials}
    # Two processes, as node:test starts for two files.
    (twin := COMPILED / "twin.test.mjs").write_text((COMPILED / "sign-in.test.mjs").read_text())
    both = ["--test", "--test-reporter=tap", "--test-concurrency=2", COMPILED / "sign-in.test.mjs", twin]
    assert "# pass 4" in run("node", *both).stdout


def snippets(language):
    guides = ("python", "node", "rust", "uiautomator2", "getting-started-tests", "getting-started-rust", "architecture")
    pages = [ROOT / "README.md", *(ROOT / f"docs/{name}.md" for name in guides)]
    found = [
        (page.name, code) for page in pages for code in re.findall(rf"```{language}\n(.*?)```", page.read_text(), re.S)
    ]
    assert found
    return [pytest.param(code, id=name) for name, code in found]


@pytest.mark.parametrize("code", snippets("python"))
def test_a_python_snippet(code, monkeypatch):
    monkeypatch.setenv("ANDROID_CTL_DEVICE", "virtual")
    Path("test_snippet.py").write_text(code)
    run(sys.executable, *(["-m", "pytest", "--android-app", SHOP] if "def test_" in code else []), "test_snippet.py")


@pytest.mark.parametrize("code", snippets("js"))
def test_a_javascript_snippet(code, monkeypatch):
    monkeypatch.setenv("ANDROID_CTL_DEVICE", "virtual")
    (COMPILED / "snippet.mjs").write_text(code)
    run("node", COMPILED / "snippet.mjs")


@pytest.mark.parametrize("code", snippets("rust"))
def test_a_rust_snippet_is_part_of_an_example_that_runs(code):
    def words(text):
        return " ".join(text.split())

    assert any(words(code) in words(path.read_text()) for path in (EXAMPLES / "rust").glob("*.rs"))


def test_the_index_for_models_links_every_page_and_nothing_else():
    linked = {ROOT / path for path in re.findall(r"\]\((.*?)\)", (ROOT / "llms.txt").read_text())}
    assert set((ROOT / "docs").glob("*.md")) <= linked and all(path.exists() for path in linked)
