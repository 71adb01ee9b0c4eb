"""Each installed copy signs in and serves MCP. `scripts/test-installs` adds the ways that build from source."""

import json
import os
import signal
import subprocess
from pathlib import Path

import pytest

import installs
from conftest import SHOP, TARGET, run

PREPARED = os.environ.get("ANDROID_CTL_TEST_INSTALLS")
COMMANDS = ["wheel", "tarball", *(["pip-git", "npm-git", "cargo-git"] if PREPARED else [])]

PYTHON = """import android_ctl, json, sys
device = android_ctl.connect()
for step in json.loads(sys.argv[1]):
    device.call(*step)
print(device.screen())"""
NODE = """require("android-ctl").connect().then(async (device) => {
    for (const step of JSON.parse(process.argv[1])) await device.call(...step);
    console.log((await device.screen()).text);
})"""
STEPS = [
    ["launch_app", {"package": SHOP}],
    ["fill", {"target": "id=email", "text": "a@example.com"}],
    ["fill", {"target": "id=password", "text": "opensesame"}],
    ["tap", {"target": "Sign in", "expect": "Welcome"}],
]


@pytest.fixture(scope="module")
def home(tmp_path_factory):
    if PREPARED:
        return Path(PREPARED)
    home = tmp_path_factory.mktemp("installs")
    installs.packed(home, TARGET / "packages")
    return home


def command_in(folder):
    return next(
        path for path in (folder / "bin/android-ctl", folder / "node_modules/.bin/android-ctl") if path.exists()
    )


def sign_in(folder):
    if (folder / "bin/python").exists():
        return run(folder / "bin/python", "-c", PYTHON, json.dumps(STEPS))
    if (folder / "node_modules").exists():
        return run("node", "-e", NODE, json.dumps(STEPS), cwd=folder)
    if (folder / "bin/sign-in").exists():
        return run(folder / "bin/sign-in")
    return run(command_in(folder), "batch", *(f"{name} {json.dumps(arguments)}" for name, arguments in STEPS))


@pytest.mark.rig
@pytest.mark.parametrize("way", COMMANDS + ["rust-git"] * bool(PREPARED))
def test_it_signs_in_on_the_virtual_phone_and_on_the_rig(way, home, attach, monkeypatch):
    for device in ("virtual", *attach(1)):
        monkeypatch.setenv("ANDROID_CTL_DEVICE", device)
        assert 'switch "Offers" on' in sign_in(home / way).stdout


@pytest.mark.rig
@pytest.mark.parametrize("way", COMMANDS)
def test_the_config_that_it_writes_for_an_agent_starts_the_server_with_no_path(way, home):
    Path("android_ctl.py").write_text("raise SystemExit('the project was imported')")
    run(command_in(home / way), "agent", "setup", "claude-code", "--device", "virtual", "--project", ".")
    server = json.loads(Path(".mcp.json").read_text())["mcpServers"]["android"]
    hello = {"protocolVersion": "2025-06-18", "capabilities": {}, "clientInfo": {"name": "test", "version": "1"}}
    command, pipes = [server["command"], *server["args"]], {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE}
    with subprocess.Popen(command, env={**os.environ, "PATH": ""}, text=True, **pipes) as process:
        for number, method, params in [(1, "initialize", hello), (2, "tools/call", {"name": "screen"})]:
            request = {"jsonrpc": "2.0", "id": number, "method": method, "params": params}
            print(json.dumps(request), file=process.stdin, flush=True)
            result = json.loads(process.stdout.readline())["result"]
    assert '"Shop"' in result["content"][0]["text"] and process.returncode == 0


@pytest.mark.rig
@pytest.mark.parametrize("way", COMMANDS)
def test_the_command_starts_itself_for_a_task_and_handles_ctrl_c(way, home):
    command = [command_in(home / way), "--device", "virtual"]
    task = json.loads(run(*command, "--json", "--background", "battery").stdout)["data"]["id"]
    assert json.loads(run(*command, "--json", "task-status", task, "--wait-ms", "60000").stdout)["data"]["result"]["ok"]
    assert subprocess.run([*command, "tpa"], capture_output=True).returncode == 2

    run(*command, "launch", SHOP)
    following = [*command, "follow-logs", "--since", "1h"]
    with subprocess.Popen(following, stdout=subprocess.PIPE, stderr=subprocess.PIPE, text=True) as process:
        process.stdout.readline()
        process.send_signal(signal.SIGINT)
        assert "Traceback" not in process.communicate(timeout=60)[1] and process.returncode == 0


@pytest.mark.rig
@pytest.mark.parametrize("way", [way for way in COMMANDS if way != "cargo-git"])
def test_it_ships_types_and_the_tool_schemas(way, home):
    names = {path.name for path in (home / way).rglob("*")}
    assert "mcp-tools.json" in names and names & {"py.typed", "index.d.ts"}
