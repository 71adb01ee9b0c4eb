"""These run against the installed wheel, and the Node package that `scripts/package-debug` builds."""

import json
import os
import socket
import subprocess
from pathlib import Path

import pytest

import android_ctl

ROOT = Path(__file__).parents[2]
TARGET = Path(os.environ.get("CARGO_TARGET_DIR", ROOT / "target"))
SHOP = "com.example.shop"
LAB = "com.example.lab"


def pytest_configure(config):
    config.addinivalue_line("markers", "rig: runs only under tests/rig/rig.py")


@pytest.fixture(autouse=True)
def own_folders(tmp_path, monkeypatch):
    for name in [name for name in os.environ if name.startswith("ANDROID_CTL_")]:
        if not name.startswith(("ANDROID_CTL_RIG", "ANDROID_CTL_TEST")):
            monkeypatch.delenv(name)
    monkeypatch.setenv("ANDROID_CTL_HOME", str(tmp_path / "state"))
    monkeypatch.chdir(tmp_path)


@pytest.fixture(scope="session")
def catalog():
    return json.loads(subprocess.check_output([TARGET / "debug/examples/describe"]))["operations"]


@pytest.fixture
def phone():
    with android_ctl.connect("virtual") as device:
        yield device


def sign_in(device):
    device.launch_app(SHOP)
    device.find(id="email").fill("a@example.com")
    device.find(id="password").fill("opensesame")
    return device.find("Sign in").tap(expect="Welcome")


class RigDevice:
    def __init__(self):
        with socket.create_connection(("127.0.0.1", int(os.environ["ANDROID_CTL_RIG_PORT"]))) as link:
            self.control = link.makefile("rw")

    def ask(self, request):
        print(request, file=self.control, flush=True)
        return self.control.readline().strip()


@pytest.fixture
def attach():
    """Attaches so many rig devices, for the length of the test."""
    attached = []

    def some(count):
        attached.extend(new := [RigDevice() for _ in range(count)])
        return {device.ask("serial"): device for device in new}

    yield some
    for device in attached:
        device.ask("unplug")
        device.control.close()


def run(*command, **how):
    ended = subprocess.run(command, capture_output=True, text=True, timeout=300, **how)
    assert ended.returncode == 0, ended.stdout + ended.stderr
    return ended
