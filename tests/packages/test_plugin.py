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
    assert "5 failed, 2 passed" in report and "but android.permission.READ_SMS" in report
    assert "_protocol.py" not in report and "hunter2" not in report
    assert f"crash in {SHOP} during the test: java.lang.NullPointerException" in report
    named = [Path(path) for path in re.findall(r"^(?:screenshot|outline|log): (.*)$", report, re.MULTILINE)]
    assert len(set(named)) == 12 and {path.parents[1] for path in named} == {Path.cwd() / "android-ctl-output"}
    screenshot, outline, log = (path.read_bytes() for path in named[:3])
    assert screenshot.startswith(b"\x89PNG") and b'button "Sign in"' in outline and SHOP.encode() in log
    properties = ElementTree.parse("junit.xml").iterfind(".//property[@name='android_screenshot']")
    assert [Path(each.get("value")) for each in properties] == named[::3]


@pytest.mark.rig
def test_with_no_device_a_test_is_an_error_and_not_a_skip():
    report = report_of("def test_it(device): pass")
    assert "1 error" in report and "NoDeviceError: no device is ready" in report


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
