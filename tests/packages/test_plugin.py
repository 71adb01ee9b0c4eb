"""The pytest plugin, in a pytest of its own."""

import itertools
import json
import re
import socket
import subprocess
import sys
import time
from pathlib import Path
from xml.etree import ElementTree

import pytest

import android_ctl
from conftest import SHOP, run


def start_pytest(tests, *flags):
    Path("test_it.py").write_text(tests)
    command = [sys.executable, "-m", "pytest", "-q", "--junit-xml", "junit.xml", *flags]
    return subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.STDOUT, text=True)


def report_of(tests, *flags):
    return start_pytest(tests, *flags).communicate(timeout=300)[0]


def test_a_failure_leaves_a_screenshot_an_outline_and_the_log():
    tests = """
import android_ctl, pytest
from android_ctl import expect

def test_passes(app):
    assert app.device.get_setting("global", "window_animation_scale").data.value == "0"
    assert "CAMERA" in [p.name.split(".")[-1] for p in app.device.app_info(app.package).data.permissions if p.granted]

@pytest.mark.parametrize("name", ["../a", "../a?"])
def test_fails(app, name):
    expect(app.find("Welcome")).to_be_visible(timeout=0)

def sign_in_and_crash(app):
    app.find(id="email").fill("a@b")
    app.find(id="password").fill("x")
    app.find("Sign in").tap()
    with pytest.raises(android_ctl.errors.AppFailedError):
        app.find("Check out").tap()

@pytest.mark.android_may_crash
def test_may_crash(android_app):
    sign_in_and_crash(android_app)

def test_secret(device):
    device.type_text("hunter" + "2", timeout=float("inf"))

def test_crashes(app):
    sign_in_and_crash(app)

def test_needs_no_device():
    assert False
"""
    Path("android-ctl.toml").write_text(f'package = "{SHOP}"\n')
    report = report_of(tests, "--android-device", "virtual", "-n", "1")
    assert "5 failed, 2 passed" in report and "warning" not in report
    assert "_protocol.py" not in report and "hunter2" not in report
    assert re.search(rf"during the test: .* java_crash in {SHOP}\n.*IllegalStateException.*\n +at ", report)
    assert "caused by java.lang.NullPointerException" in report
    assert "the screen was:" in report and "--device" not in report
    named = [Path(path) for path in re.findall(r"^(?:screenshot|outline|log): (.*)$", report, re.MULTILINE)]
    assert len(set(named)) == 12 and {path.parents[1] for path in named} == {Path.cwd() / "android-ctl-output"}
    screenshot, outline, log = (path.read_bytes() for path in named[:3])
    assert screenshot.startswith(b"\x89PNG") and b'button "Sign in"' in outline and SHOP.encode() in log
    properties = ElementTree.parse("junit.xml").iterfind(".//property[@name='android_screenshot']")
    assert [Path(each.get("value")) for each in properties] == named[::3]


VIRTUAL = ["--android-device", "virtual", "--android-app", SHOP]
SIGN_IN = """
import android_ctl, contextlib, pytest
from android_ctl import expect

def sign_in(device):
    device.launch_app("com.example.shop")
    device.fill("id=email", "a@b")
    device.fill("id=password", "canary" + "-7731")
    device.tap("Sign in")

def crash(device):
    with contextlib.suppress(android_ctl.errors.AppFailedError):
        device.tap("Check out")
"""


def test_evidence_reaches_each_report_for_each_rerun():
    tests = "def test_it(app): app.find('Welcome').tap(timeout=0)"
    reports = ["--html=out/report.html", "--alluredir=allure", "--reruns=1", "-n=1"]
    assert "1 failed, 1 rerun" in report_of(tests, *VIRTUAL, *reports)
    traces = sorted(path.as_posix() for path in Path("android-ctl-output").glob("*/trace.html"))
    assert len(traces) == 2 and all("test_it.py:1" in Path(path).read_text() for path in traces)
    junit, page = Path("junit.xml").read_text(), Path("out/report.html").read_text()
    assert all(f"[[ATTACHMENT|{path}]]" in junit and f"../{path}" in page for path in traces)
    assert len(list(Path("out/assets").glob("*.png"))) == 2
    for result in (json.loads(path.read_text()) for path in Path("allure").glob("*-result.json")):
        files = {each["name"]: Path("allure", each["source"]) for each in result["attachments"]}
        assert files["screenshot"].read_bytes().startswith(b"\x89PNG") and files["trace"].suffix == ".html"
    assert len(list(Path("allure").glob("*-attachment.html"))) == 2


def test_a_run_goes_on_when_tests_are_sent_to_a_worker_that_has_just_died():
    Path("conftest.py").write_text("""
def pytest_xdist_node_collection_finished(node):
    if node.gateway.id == "gw0":
        node.gateway._io.popen.kill()
        node.gateway._io.popen.wait()
""")
    tests = "import pytest\n@pytest.mark.parametrize('n', range(9))\ndef test_it(n): pass"
    report = report_of(tests, "-n=1", "-pno:rerunfailures")
    assert "1 failed, 8 passed" in report and "INTERNALERROR" not in report, report


def test_problems_are_reported_from_every_phase_and_every_fixture():
    tests = """
@pytest.fixture
def leaves_badly(device):
    yield sign_in(device)
    crash(device)

def test_teardown(leaves_badly): pass

def test_next_step(device):
    sign_in(device)
    crash(device)
    assert 1 == 2

def test_react(device):
    device.open_url("lab://error/react")

def test_dead_button(app):
    app.find("Forgot password").tap()
"""
    report = report_of(SIGN_IN + tests, *VIRTUAL)
    assert "1 failed, 3 passed, 1 warning, 1 error" in report, report
    # In CI the summary repeats whole messages.
    failures = report.split("short test summary")[0]
    assert len(re.findall(r"^(E +)?during the test: .* java_crash", failures, re.MULTILINE)) == 2
    assert re.search(r"AppErrorWarning: .* react_native.*\n.*TypeError.*\n +at ", report)
    assert re.search(r"test_it.py:\d+: NOT verified .*Forgot password", report)
    assert len(list(Path("android-ctl-output").glob("*/problems.txt"))) == 2
    assert "2 failed" in report_of(SIGN_IN + tests, *VIRTUAL, "--android-strict", "-k", "react or dead")


def test_wider_scopes_markers_several_devices_and_asyncio():
    tests = """
@pytest.mark.android_app(grant=False)
def test_not_granted(app):
    assert not any(each.granted for each in app.device.app_info(app.package).data.permissions if each.runtime)

@pytest.mark.android_devices(3)
def test_several(app, devices):
    devices[1].put_setting("global", "own", "1")
    assert [each.get_setting("global", "own").data.value for each in devices] == [None, "1", None]
    assert app.device is devices[0]

@pytest.mark.anyio
@pytest.mark.parametrize("anyio_backend", ["asyncio"])
async def test_asyncio(aio_app):
    await expect(aio_app.find("Sign in")).to_be_visible()
    assert [await field.text() async for field in aio_app.find(role="field")] == ["", ""]

@pytest.fixture(scope="module")
def signed_in(android_module_device):
    sign_in(android_module_device)
    android_module_device.put_setting("global", "own", "module")
    return android_module_device

@pytest.mark.parametrize("value", ["a", "b"])
def test_shared(signed_in, value):
    assert signed_in.put_setting("global", "own", value).data.before == "module"
    expect(signed_in.find("Welcome")).to_be_visible()

@pytest.mark.android_app(clear=False)
def test_kept(signed_in, app):
    assert app.find(id="email").text() == "a@b"

@pytest.mark.parametrize("android_options", [{"policy": {"safety": "read-only"}}])
@pytest.mark.xfail(strict=True, reason="a policy that cannot apply must not be ignored")
def test_other_policy(device): pass

def test_fails(signed_in):
    signed_in.open_url("https://example.com/canary" + "-7731")
    assert False
"""
    report = report_of(SIGN_IN + tests, *VIRTUAL)
    assert "1 failed, 6 passed, 1 xfailed" in report, report
    (trace,) = Path("android-ctl-output").glob("test-fails*/trace.html")
    assert "example.com" in trace.read_text() and "canary-7731" not in trace.read_text()


def test_fixtures_that_begin_within_a_narrower_scope_keep_their_own_settings():
    tests = """
import pytest

def put(device, owner, *names):
    for name in names:
        device.put_setting("global", name, owner)

def values(device):
    return " ".join(str(device.get_setting("global", name).data.value) for name in "abcd")

@pytest.fixture(scope="class")
def narrow(android_class_device):
    put(android_class_device, "class", *"ab")

@pytest.fixture(scope="module")
def wide(android_module_device):
    put(android_module_device, "module", *"bc")

@pytest.fixture(scope="module")
def also_wide(android_module_device):
    put(android_module_device, "module", "d")

class TestFirst:
    def test_1(self, android_session_device, narrow): pass
    def test_2(self, narrow, wide, device):
        assert values(device) == "class module module None"

def test_3(wide, device):
    assert values(device) == "None module module None"

class TestSecond:
    def test_4(self, narrow): pass
    def test_5(self, narrow, also_wide): pass

def test_6(device):
    assert values(device) == "None module module module"
"""
    Path("test_later.py").write_text(
        tests.split("@pytest")[0] + 'def test_7(device):\n    assert values(device) == "None None None None"\n'
    )
    report = report_of(tests, *VIRTUAL, "test_it.py", "test_later.py")
    assert "7 passed" in report and "warning" not in report, report


@pytest.mark.rig
def test_every_device_several_at_once_and_no_wait_for_oneself(attach):
    serials = attach(2)
    tests = """
import android_ctl, pytest

@pytest.mark.parametrize("number", range(3))
def test_both(devices, number):
    assert devices[0].serial != devices[1].serial
    with pytest.raises(android_ctl.errors.BusyError, match="leased already"):
        android_ctl.lease()

@pytest.fixture(scope="session")
def serial(android_session_device):
    return android_session_device.serial

def test_each(serial, device, request):
    assert device.serial == serial and serial in request.node.name
"""
    assert "3 passed" in report_of(tests, "-n=2", "-k=both")
    report = report_of(tests, "--android-every-device", "-k=each", "-rp")
    assert "2 passed" in report and all(f"test_each[{serial}]" in report for serial in serials), report


@pytest.mark.rig
def test_the_next_run_puts_back_what_a_killed_one_changed(attach, monkeypatch):
    attach(1)
    tests = "import os\ndef test_it(app):\n    app.device.set_rotation('landscape')\n    os.kill(os.getpid(), 9)"
    report_of(tests, "--android-app", SHOP)
    with android_ctl.connect() as device:

        def state():
            return device.shell(
                "settings get system accelerometer_rotation; settings get global window_animation_scale"
            )

        assert state().data.stdout.split() == ["0", "0"]
        monkeypatch.setenv("ANDROID_CTL_HOME", "of-another-computer")
        assert "1 passed" in report_of("def test_it(device): pass")
        assert state().data.stdout.split() == ["1", "1"]


@pytest.mark.rig
def test_with_no_device_a_test_is_an_error_and_not_a_skip():
    report = report_of("def test_it(device): pass")
    assert (
        "1 error" in report and "NoDeviceError: no device is ready" in report and "`--android-device virtual`" in report
    )


@pytest.mark.rig
def test_each_test_starts_afresh_and_animations_are_restored(attach):
    attach(1)
    with android_ctl.connect() as device:
        device.set_animations("0.5")
        tests = """
import android_ctl, pytest

@pytest.mark.parametrize("leave", ["lock", "close", "wake"])
def test_it(app, leave):
    assert app.find(id="email").text() == ""
    app.find(id="email").fill("a@b")
    if leave == "close":
        app.device.set_animations("0.5")
    getattr(app.device, leave)()

@pytest.mark.parametrize("android_options", [{"policy": {"only_apps": ["com.example.shop"]}}])
def test_other_options_apply_at_once(app):
    with pytest.raises(android_ctl.errors.DeniedError):
        app.device.shell("true")
"""
        assert "4 passed" in report_of(tests, "--android-app", SHOP)
        assert device.get_setting("global", "window_animation_scale").data.value == "0.5"


@pytest.fixture
def other_server():
    with socket.create_server(("127.0.0.1", 0)) as free:
        port = str(free.getsockname()[1])
    yield port
    run("adb", "-P", port, "kill-server")


FARM = """
import json, os, pytest, time

@pytest.mark.parametrize("number", range(40))
def test_it(device, number):
    start = time.monotonic()
    device.put_setting("global", "farm", str(number))
    device.press_key("home")
    assert device.get_setting("global", "farm").data.value == str(number)
    with open("uses", "a") as uses:
        print(json.dumps([device.serial, start, time.monotonic(), os.getpid()]), file=uses)
"""


@pytest.mark.rig
def test_four_workers_never_share_a_device_and_survive_one_dying(attach, other_server):
    devices = attach(4)
    doomed, _, *remote = devices
    for serial in remote:
        run("adb", "disconnect", serial)
        run("adb", "-P", other_server, "connect", serial)
        run("adb", "-P", other_server, "-s", serial, "wait-for-device")

    def uses():
        return sorted(map(json.loads, Path("uses").read_text().splitlines()))

    Path("uses").touch()
    suite = start_pytest(FARM, "-n", "4", *(f"--android-server=127.0.0.1:{port}" for port in (5037, other_server)))
    while {serial for serial, *_ in uses()} != set(devices) and suite.poll() is None:
        time.sleep(0.02)
    devices[doomed].ask("unplug")
    died, report = time.monotonic(), suite.communicate(timeout=300)[0]

    # At most the test that was using it fails.
    assert re.search(r"^(40 passed|1 (failed|error), 39 passed|39 passed, 1 error)", report, re.MULTILINE), report
    assert {serial for serial, *_ in uses()} == set(devices)
    for (serial, _, end, _), (next_serial, next_start, *_) in itertools.pairwise(uses()):
        assert serial != next_serial or end < next_start
    assert any(start > died for _, start, *_ in uses())


@pytest.mark.rig
def test_a_lease_dies_with_its_process(attach):
    (serial,) = attach(1)
    holding = "import android_ctl; device = android_ctl.lease(); print(device.serial, flush=True); input()"
    with subprocess.Popen([sys.executable, "-c", holding], stdin=subprocess.PIPE, stdout=subprocess.PIPE) as holder:
        assert holder.stdout.readline().decode().strip() == serial
        with pytest.raises(android_ctl.errors.BusyError):
            android_ctl.lease(wait=0)
        holder.kill()
    with android_ctl.lease(wait=0) as device:
        assert device.can_keep()
    android_ctl.lease(wait=0).close()


@pytest.mark.rig
def test_closing_ends_a_lease_that_a_forked_child_has_too(attach):
    attach(1)
    program = """
import android_ctl, multiprocessing, time
device = android_ctl.lease()
multiprocessing.get_context("fork").Process(target=time.sleep, args=[600], daemon=True).start()
device.close()
print(android_ctl.lease(wait=0).can_keep())
"""
    assert run(sys.executable, "-c", program).stdout == "True\n"


@pytest.mark.rig
def test_an_app_on_a_phone_is_erased_only_if_it_was_named_for_pytest(attach):
    (serial,) = attach(1)
    Path("android-ctl.toml").write_text(f'package = "{SHOP}"\n')
    with android_ctl.connect() as device:
        device.launch_app(SHOP)
        device.fill("id=email", "kept")
        report = report_of("def test_health(app): pass")
        assert f"android-ctl: device {serial}, app {SHOP}" in report
        assert "1 error" in report and f"--android-app {SHOP}" in report
        assert device.find(id="email").text() == "kept"
    override = f"import pytest\n@pytest.fixture\ndef android_package(): return {SHOP!r}\n"
    report = report_of(f"{override}def test_it(app): pass")
    assert "1 passed" in report and "app as the fixture `android_package` says" in report
    assert "android-ctl: device" not in report_of("def test_nothing(): pass")
