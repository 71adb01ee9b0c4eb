"""Signals, forks and the interpreter's exit."""

import signal
import subprocess
import sys

import pytest

from conftest import run

START = "import android_ctl, asyncio, os, threading\nphone = android_ctl.connect('virtual')\n"


def test_ctrl_c_stops_a_call_and_the_device_works_afterwards():
    program = """
threading.Timer(0.2, print, ["another thread runs"], {"flush": True}).start()
try:
    phone.tap("Sign in", timeout=600)
except KeyboardInterrupt:
    phone.launch_app("com.example.shop")
    print(phone.find(id="error").exists())
"""
    with subprocess.Popen([sys.executable, "-c", START + program], stdout=subprocess.PIPE, text=True) as python:
        assert python.stdout.readline() == "another thread runs\n"
        python.send_signal(signal.SIGINT)
        assert (python.communicate(timeout=60)[0], python.returncode) == ("False\n", 0)


@pytest.mark.parametrize(
    "unfinished",
    [
        "logs = phone.stream_logs()",
        "phone.submit_task('wait_for', arguments={'selector': 'Nothing', 'timeout_ms': 600000})",
        """
def busy():
    try:
        while True:
            phone.battery()
    except android_ctl.AndroidCtlError:
        pass
for _ in range(4):
    threading.Thread(target=busy, daemon=True).start()
""",
        """
from android_ctl import aio
async def main():
    device = await aio.connect("virtual")
    waits = [asyncio.create_task(device.wait_for("Nothing", timeout=600)) for _ in range(20)]
    await asyncio.sleep(0.05)
asyncio.run(main())
""",
    ],
    ids=["stream", "task", "threads", "asyncio"],
)
def test_the_interpreter_exits_cleanly_with_work_unfinished(unfinished):
    assert run(sys.executable, "-X", "dev", "-c", START + unfinished).stderr == ""


def test_a_forked_child_connects_anew_and_leaves_its_parents_device_alone():
    program = """
logs = phone.stream_logs()
if os.fork() == 0:
    for use in (phone.battery, lambda: next(logs)):
        try:
            use()
        except android_ctl.errors.InvalidInputError as error:
            print(error.hint)
    print(android_ctl.connect("virtual").tap("Shop").verified)
else:
    print(os.wait()[1], phone.tap("Shop").verified)
"""
    assert run(sys.executable, "-c", START + program).stdout == "connect again after a fork\n" * 2 + "True\n0 True\n"


def test_importing_leaves_out_what_is_slow_to_import():
    program = "import sys, android_ctl; print({'asyncio', 'dataclasses', 'PIL', 'pytest'} & set(sys.modules))"
    assert run(sys.executable, "-c", program).stdout == "set()\n"
