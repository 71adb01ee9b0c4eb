"""The README's sign-in, and one screen case of each kind, through each adapter on the desktop Android."""

import json
import os
import socket
import subprocess
import sys
import threading
from concurrent.futures import ThreadPoolExecutor
from http.server import BaseHTTPRequestHandler, HTTPServer
from pathlib import Path

import anyio
import pytest
from mcp import Client, StdioServerParameters

import android_ctl
from android_ctl.errors import AndroidCtlError
from conftest import LAB, ROOT, SHOP, TARGET, run

BINARY = str(TARGET / "debug/android-ctl")
# Each has an operation, its required and its optional parameters, and its verification or its error's code.
STEPS = [
    ("launch_app", {"package": SHOP}, {}, "state-read-back"),
    ("fill", {"target": "id=email", "text": "a@example.com"}, {}, "text-read-back"),
    ("fill", {"target": "id=password", "text": "opensesame"}, {}, "length-read-back"),
    ("tap", {"target": "Sign in"}, {"expect": "Welcome"}, "expectation-met"),
    ("wait_for", {"selector": "role=switch text=Offers checked=true"}, {}, "observed"),
    ("tap", {"target": "Save"}, {}, "ui-changed"),
    ("tap", {"target": "Products"}, {}, "ui-changed"),
    ("scroll", {}, {"until": "Item 30"}, "state-read-back"),
    ("launch_app", {"package": LAB}, {}, "state-read-back"),
    ("tap", {"target": "Silent toggle"}, {}, "ui-unchanged"),
    ("tap", {"target": "Fully covered"}, {}, "covered"),
    ("tap", {"target": "Inbox"}, {}, "ui-changed"),
    ("tap", {"target": "Delete"}, {}, "ambiguous"),
    ("launch_app", {"package": "io.appium.android.apis"}, {}, "state-read-back"),
    ("tap", {"target": "App"}, {}, "ui-changed"),
    ("tap", {"target": "Alert Dialogs"}, {}, "ui-changed"),
    ("tap", {"target": "List dialog"}, {"expect": "Command two"}, "expectation-met"),
    ("press_key", {"key": "back"}, {}, "ui-changed"),
]
TAPS = ["email", "password", "sign_in", "save", "products", "silent", "inbox"]
FLOW = """appId: io.appium.android.apis
---
- launchApp
- tapOn: App
- tapOn: Alert Dialogs
- tapOn: List dialog
- tapOn: Command two
- assertVisible: "You selected: 1.*"
- back
- assertNotVisible: "You selected.*"
"""
WORKSPACE = {
    "config.yaml": """flows: [tests/*]
excludeTags: [wip]
executionOrder: {continueOnFailure: false, flowsOrder: [Dialogs, Again]}
""",
    "scripts/order.js": """const order = json(http.get(`${API}/order`).body);
output.path = order.path;
output.choice = order.choice;
output.report = (text) => http.post(`${API}/seen`, { body: text });
""",
    "parts/open.yaml": """appId: io.appium.android.apis
onFlowStart: [runScript: ../scripts/order.js]
---
- launchApp
- evalScript: ${output.at = 0}
- repeat:
    while: {true: "${output.at < output.path.length}"}
    commands:
      - tapOn: ${output.path[output.at++]}
- tapOn: ${CHOICE || output.choice}
- copyTextFrom: {id: "android:id/message"}
- evalScript: ${output.report(maestro.copiedText)}
""",
    "tests/a.yaml": """appId: io.appium.android.apis
name: Again
---
- runFlow: {file: ../parts/open.yaml, env: {CHOICE: Command three}}
- assertTrue: ${maestro.copiedText.endsWith("three")}
""",
    "tests/b.yaml": """appId: io.appium.android.apis
name: Dialogs
---
- runFlow: ../parts/open.yaml
- action: back
- assertNotVisible: You selected.*
""",
    "tests/c.yaml": "appId: io.appium.android.apis\ntags: [wip]\n---\n- assertVisible: Absent\n",
}


@pytest.fixture
def desktop(attach, monkeypatch):
    """Attaches it at an API level, and gives a function that says which views of our own apps have been tapped."""
    # A fallback would hide a helper that fails.
    monkeypatch.setenv("ANDROID_CTL_ROUTE", "helper")

    def at(api):
        (device,) = attach(1).values()
        port = int(device.ask(f"desktop {api}"))

        def taps():
            with socket.create_connection(("127.0.0.1", port)) as link:
                link.sendall(b"test\tinputs\n")
                inputs = link.makefile().read().splitlines()
            return [line[4:] for line in inputs if line.startswith("tap ") and line != "tap nothing"]

        return taps

    return at


def check(text, word):
    # A plain read has no verdict line.
    assert not text.startswith("error") if word == "observed" else f"({word})" in text.splitlines()[0], text


def test_the_command_line(desktop):
    taps = desktop(30)
    for name, required, optional, word in STEPS:
        flags = [f"--{flag}={value}" for flag, value in optional.items()]
        ended = subprocess.run([BINARY, name, *required.values(), *flags], capture_output=True, text=True)
        check(ended.stdout or ended.stderr, word)
    assert taps() == TAPS


def test_mcp(desktop):
    async def drive():
        async with Client(StdioServerParameters(command=BINARY, args=["mcp"], env=dict(os.environ))) as client:
            for name, required, optional, word in STEPS:
                check((await client.call_tool(name, required | optional)).content[0].text, word)

    taps = desktop(34)
    anyio.run(drive)
    assert taps() == TAPS


def test_python(desktop):
    taps = desktop(36)
    with android_ctl.connect() as device:
        for name, required, optional, word in STEPS:
            try:
                assert getattr(device, name)(*required.values(), **optional).verification == word
            except AndroidCtlError as error:
                assert error.code == word, error
    assert taps() == TAPS


def test_operations_as_flow_steps(desktop):
    taps = desktop(34)
    # A refusal ends a flow, so each one has a flow of its own, which goes on from the one before.
    files = [Path(f"{number}.yaml") for number in range(3)]
    for file, steps in zip(files, [STEPS[:11], STEPS[11:13], STEPS[13:]], strict=True):
        file.write_text(json.dumps([{name: required | optional} for name, required, optional, _ in steps]))
    ended = subprocess.run([BINARY, "run", "--json", "--timeout=3s", *files], capture_output=True, text=True)
    flows = json.loads(ended.stdout)["problem"]["flows"]
    outcomes = [(flow["steps"], flow["unverified"], flow["code"]) for flow in flows]
    assert outcomes == [(11, 1, "covered"), (2, 0, "ambiguous"), (5, 0, None)], ended.stderr
    assert taps() == TAPS


def test_flows(desktop, monkeypatch):
    taps = desktop(36)
    monkeypatch.setenv("ANDROID_CTL_SECRET_PASSWORD", "opensesame")
    Path("dialogs.yaml").write_text(FLOW)
    assert "2 of 2" in run(BINARY, "run", "--allow-destructive", ROOT / "examples/flows", "dialogs.yaml").stdout
    assert taps()[:4] == ["email", "password", "sign_in", "products"]


def test_a_workspace_with_scripts_and_a_server(desktop):
    seen = []

    class Fixture(BaseHTTPRequestHandler):
        def do_GET(self):
            self.send_response(200)
            self.end_headers()
            order = {"path": ["App", "Alert Dialogs", "List dialog"], "choice": "Command two"}
            self.wfile.write(json.dumps(order).encode())

        def do_POST(self):
            seen.append(self.rfile.read(int(self.headers["Content-Length"])).decode())
            self.send_response(204)
            self.end_headers()

    desktop(34)
    for name, text in WORKSPACE.items():
        Path(".maestro", name).parent.mkdir(parents=True, exist_ok=True)
        Path(".maestro", name).write_text(text)
    with HTTPServer(("127.0.0.1", 0), Fixture) as server:
        threading.Thread(target=server.serve_forever, daemon=True).start()
        said = run(BINARY, "test", ".maestro", "-e", f"API=http://127.0.0.1:{server.server_port}").stdout
        server.shutdown()
    assert "flows passed: 2 of 2" in said and 'left out: 1 (the tag "wip" is excluded)' in said, said
    assert seen == ["You selected: 1 , Command two", "You selected: 2 , Command three"]


def test_the_page_object_suites(attach):
    """Side by side, since they mostly wait. They lease a device each, from one adb server."""
    for device in attach(2).values():
        device.ask("desktop 36")
    suites = ROOT / "examples/api-demos"
    run("npx", "tsc", "--project", suites / "playwright", cwd=ROOT)
    commands = [
        [
            sys.executable,
            "-m",
            "pytest",
            "-p",
            "no:cacheprovider",
            suites / "pytest",
            "--android-app=io.appium.android.apis",
        ],
        [
            ROOT / "node_modules/.bin/playwright",
            "test",
            "--config",
            suites / "playwright",
            "--output",
            Path("out").absolute(),
        ],
    ]
    with ThreadPoolExecutor() as threads:
        assert all("20 passed" in ended.stdout for ended in threads.map(lambda command: run(*command), commands))
