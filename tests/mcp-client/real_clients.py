"""Claude Code and Codex themselves, set up by `agent setup` alone. `scripts/test-real-clients` runs it."""

import json
import os
import pty
import subprocess
import threading
import time

import pytest
from scripted_model import ScriptedModel

BINARY = os.environ["ANDROID_CTL_TEST_BINARY"]
DARK = "call_tool", {"name": "set_dark_mode", "arguments": '{"mode": "on"}'}


class Computer:
    def __init__(self, folder):
        self.home, self.project = folder / "home", folder / "shop"
        (self.home / ".codex").mkdir(parents=True)
        self.project.mkdir()
        # Codex does not pass this folder's variable on, and `halt` has to reach the server all the same.
        self.variables = {"PATH": os.environ["PATH"], "HOME": str(self.home), "XDG_DATA_HOME": str(folder / "data")}
        self.variables["ANDROID_CTL_DEVICE"] = "virtual"
        self.run("git", "init", "--quiet")

    def run(self, *words, **variables):
        how = {"cwd": self.project, "env": self.variables | variables, "stdin": subprocess.DEVNULL, "timeout": 180}
        done = subprocess.run(words, capture_output=True, text=True, **how)
        assert done.returncode == 0, done
        return done.stdout

    def is_dark(self):
        return "yes" in self.run(BINARY, "shell", "cmd uimode night", "--allow-destructive")

    def approve_in_a_second_terminal(self):
        ours, theirs = pty.openpty()
        desk = subprocess.Popen([BINARY, "approvals"], env=self.variables, stdin=theirs, stdout=theirs, stderr=theirs)
        shown = os.read(ours, 4096)

        def answer(shown):
            while b"Allow this?" not in shown:
                shown += os.read(ours, 4096)
            assert b"dark mode" in shown
            os.write(ours, b"yes\n")

        threading.Thread(target=answer, args=[shown], daemon=True).start()
        return desk

    def claude_code(self, url):
        variables = {"ANTHROPIC_BASE_URL": url, "ANTHROPIC_API_KEY": "made-up"}
        self.run("claude", "-p", "Sign in", "--allowedTools", "mcp__android", **variables)

    def codex(self, url):
        (self.home / ".codex/config.toml").write_text(
            f'model = "scripted"\nmodel_provider = "scripted"\n[model_providers.scripted]\nname = "scripted"\n'
            f'base_url = "{url}/v1"\n[projects.{json.dumps(str(self.project))}]\ntrust_level = "trusted"\n'
        )
        self.run("codex", "exec", "Sign in")

    def converse(self, client, script, *flags):
        self.run(BINARY, "agent", "setup", client, *flags)
        model = ScriptedModel(script)
        getattr(self, client.replace("-", "_"))(model.url)
        model.shutdown()
        if not isinstance(model.ending, StopIteration):
            raise model.ending or AssertionError(f"the client stopped after {model.calls} calls")


@pytest.mark.parametrize("client", ["claude-code", "codex"])
def test_it_signs_in_is_refused_is_approved_and_is_halted(client, tmp_path):
    computer = Computer(tmp_path)

    def script():
        assert "verified" in (yield "launch_app", {"package": "Shop"})
        yield "fill", {"target": "Email", "text": "ann@example.com"}
        yield "fill", {"target": "Password", "text": "opensesame"}
        assert "verified (expectation-met)" in (yield "tap", {"target": "Sign in", "expect": "Welcome"})

        refusal = yield DARK
        print(f"\n{client}: {refusal}")
        assert "android-ctl approvals" in refusal and "person declined" not in refusal and not computer.is_dark()
        assert "declined" not in computer.run(BINARY, "audit")

        desk = computer.approve_in_a_second_terminal()
        try:
            assert "verified (state-read-back)" in (yield DARK) and computer.is_dark()
        finally:
            desk.terminate()

        computer.run(BINARY, "halt")
        assert "halted" in (yield "tap", {"target": "Products"})
        assert "Welcome" in computer.run(BINARY, "screen")

    computer.converse(client, script())


@pytest.mark.parametrize("client", ["claude-code", "codex"])
def test_in_develop_a_setting_comes_back_however_the_client_ends_its_server(client, tmp_path):
    computer = Computer(tmp_path)

    def script():
        assert "verified (state-read-back)" in (yield DARK) and computer.is_dark()

    computer.converse(client, script(), "--safety", "develop")
    assert any(not computer.is_dark() or time.sleep(0.1) for _ in range(100))
