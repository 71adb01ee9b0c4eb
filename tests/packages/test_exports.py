"""An MCP client signs in on the virtual phone, and each export of its session runs on a fresh one behind the rig."""

import asyncio
import json
import os
import re
import subprocess
import sys
from pathlib import Path

import pytest
from mcp import Client, StdioServerParameters

import android_ctl
from conftest import LAB, ROOT, SHOP, TARGET, run

CANARY = "canary-7731"
BINARY = TARGET / "debug/android-ctl"


async def sign_in_as_an_agent(*flags):
    server = StdioServerParameters(command=str(BINARY), args=["mcp", "-s", "virtual", *flags], env=dict(os.environ))
    async with Client(server) as client:

        async def call(tool, **arguments):
            return (await client.call_tool(tool, arguments)).content[0].text

        def ref(label, screen):
            return re.search(rf'(e\d+) \w+ "{label}"', screen)[1]

        form = await call("launch_app", package=SHOP)
        assert "stale_ref" in await call("fill", target="e999", text=CANARY)
        await call("fill", target=ref("Email", form), text="ann@example.com")
        await call("fill", target=ref("Password", form), text=CANARY)
        assert "NOT verified" in await call("tap", target=ref("Forgot password", form))
        assert "Welcome" in await call("tap", target=ref("Sign in", form))
        switch = await call("read_element", target="Dark mode")
        top = int(re.search(r"bounds=\D*\d+,(\d+)", switch)[1])
        assert '"Dark mode" on' in await call("tap", target=f"540,{top + 20}")


def rust_libraries():
    built = run("cargo", "build", "--locked", "--workspace", "--all-targets", "--message-format=json", cwd=ROOT).stdout
    for message in map(json.loads, built.splitlines()):
        for file in message.get("filenames", ()):
            if message["target"]["name"] in ("android_ctl_core", "tokio") and file.endswith(".rlib"):
                yield f"--extern={message['target']['name']}={file}"


def export(language):
    """The test's source, and the command that runs it."""
    file = {"flow": "a.yaml", "pytest": "test_a.py", "node": "a.test.mjs", "rust": "a.rs"}[language]
    run(BINARY, "sessions", "export", "--to", language, "--out", file)
    if language == "node":
        Path("node_modules").mkdir()
        Path("node_modules/android-ctl").symlink_to(ROOT)
    elif language == "rust":
        flags = ["--edition=2024", "--test", "-Dwarnings", f"-L{TARGET}/debug/deps", *rust_libraries()]
        run("rustc", *flags, file, "-o", "rust")
    commands = {
        "flow": [BINARY, "run", file],
        "pytest": [sys.executable, "-m", "pytest", "-p", "no:cacheprovider", "--tb=short", file],
        "node": ["node", "--test", file],
        "rust": ["./rust"],
    }
    return Path(file).read_text(), commands[language]


def stored(text):
    return [path for path in Path().rglob("*") if path.is_file() and text.encode() in path.read_bytes()]


@pytest.mark.rig
@pytest.mark.parametrize("language", ["flow", "pytest", "node", "rust"])
def test_an_export_passes_also_when_the_layout_shifts_and_fails_where_the_app_is_broken(language, attach):
    asyncio.run(sign_in_as_an_agent(*["--trace"] * (language == "flow")))
    source, command = export(language)
    assert not re.search(r"\be\d+\b|540|Forgot|forgot", source), source

    def with_fault(*faults):
        ((serial, device),) = attach(1).items()
        variables = {"ANDROID_CTL_DEVICE": serial, "ANDROID_CTL_SECRET_PASSWORD": CANARY, "ANDROID_CTL_TIMEOUT": "3s"}
        phone = Path(device.ask("root"), "data/phone.json")
        run("adb", "-s", serial, "shell", "wm", "size")
        saved = json.loads(phone.read_text())
        saved["phone"]["faults"] = faults
        phone.write_text(json.dumps(saved))
        ended = subprocess.run(command, env=os.environ | variables, capture_output=True, text=True, timeout=120)
        is_dark = json.loads(phone.read_text())["phone"]["numbers"].get("dark_mode") == 1
        return ended.returncode == 0, is_dark, ended.stdout + ended.stderr

    for passed, is_dark, said in (with_fault(), with_fault("shop_advertises")):
        assert passed and is_dark, said
    passed, is_dark, said = with_fault("shop_is_broken")
    assert not passed and not is_dark and re.search(r'expected \\?"Welcome\\?" to be visible', said), said
    assert stored(CANARY) == []
    if language == "pytest":
        (trace,) = Path("android-ctl-output").glob("*/trace.html")
        assert "Wrong email or password" in trace.read_text()
        assert len(list(Path("state/sessions").iterdir())) == 2


@pytest.mark.rig
@pytest.mark.parametrize("language", ["flow", "pytest", "node", "rust"])
def test_every_kind_of_argument_is_written_in_a_form_that_runs(language, attach):
    value = '"it\'s" \\ ${x} `é`'
    with android_ctl.connect("virtual") as phone:
        phone.start_session()
        phone.set_rotation("portrait")
        phone.set_dark_mode("on")
        phone.set_wifi(False)
        phone.put_setting("global", "a", value)
        phone.set_app_op(SHOP, "CAMERA", "allow")
        phone.grant(SHOP, "CAMERA")
        phone.start_activity(f"{LAB}/.GesturesActivity", extras=["a=1", "b:int=2"])
        phone.swipe("left", "Card")
        phone.pinch(2, "Map")
        phone.long_press("Card", duration_ms=900)
        phone.expect_element("id=seen", text="Held", timeout=2)
        phone.expect_element("Card", "enabled")
        phone.open_url("shop://products")
        with pytest.raises(android_ctl.errors.NotFoundError):
            phone.scroll(until="Item 200")
        phone.scroll("up")
        phone.press_key("back", times=2)
        phone.end_session()
    source, command = export(language)
    assert len(re.findall(r"set_?app_?op|pinch|scroll[(:]", source, re.IGNORECASE)) == 4, source
    (serial,) = attach(1)
    if language == "pytest":
        # The fixture puts the setting back, so only the test itself sees it.
        (file,) = Path().glob("test_*.py")
        file.write_text(f"{source}    assert device.get_setting('global', 'a').data.value == {value!r}\n")
    run(*command, env=os.environ | {"ANDROID_CTL_DEVICE": serial})
    left = android_ctl.connect(serial).get_setting("global", "a").data.value
    assert left == (None if language == "pytest" else value)


def test_a_flow_runs_as_a_call_under_the_callers_policy(phone):
    Path("a.yaml").write_text("- launch_app: com.example.shop\n- assertVisible: ${TITLE}")
    assert phone.run_flow("a.yaml", env=["TITLE=Email"]).data.flows[0].steps == 2
    with pytest.raises(android_ctl.errors.TestsFailedError, match="0 of 1"):
        phone.run_flow("a.yaml", env=["TITLE=Nothing"], timeout=0.1)
    reader = android_ctl.connect("virtual", policy={"safety": "read-only"})
    with reader, pytest.raises(android_ctl.errors.DeniedError):
        reader.run_flow("a.yaml", env=["TITLE=Email"])
