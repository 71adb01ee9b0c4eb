"""Three hosts share six phones behind two adb servers, while a host, a link and a phone are lost.

`scripts/farm` runs it.
"""

import fcntl
import itertools
import os
import signal
import subprocess
import sys
import time
from pathlib import Path
from xml.etree import ElementTree

import pytest

from conftest import run

TESTS = 200
WORKERS_ON_A_HOST = 3
# Only the rig's own network has these.
SERVERS = "10.99.0.1"
PORTS = ["5101", "5102"]
OWN_FOLDER = "data/local/tmp/android-ctl"
SUITE = f"""
import os, pytest, time, uuid

@pytest.mark.parametrize("number", range({TESTS}))
def test_it(device, number):
    own, host = uuid.uuid4().hex, os.environ["FARM_HOST"]
    while os.path.exists(f"{{host}}.stall"):
        open(f"{{host}}.stalled", "w").close()
        time.sleep(0.05)
    assert device.get_setting("global", "farm").data.value is None
    for _ in range(2):
        device.shell(f"echo {{own}} >> /data/local/tmp/uses")
        device.put_setting("global", "farm", own)
        device.press_key("home")
        assert device.get_setting("global", "farm").data.value == own
    with open("done", "a") as done:
        print(number, host, file=done)
"""


class Host:
    def __init__(self, number):
        self.name, self.link = f"host{number}", f"farm{number}"
        self.namespace = subprocess.Popen(
            ["unshare", "--net", "sh", "-c", "echo; exec sleep infinity"], stdout=subprocess.PIPE
        )
        self.namespace.stdout.readline()
        inside = ["nsenter", f"--target={self.namespace.pid}", "--net"]
        run("ip", "link", "add", self.link, "type", "veth", "peer", "eth0", "netns", str(self.namespace.pid))
        run("ip", "link", "set", self.link, "master", "farm", "up")
        run(*inside, "ip", "address", "add", f"10.99.0.{10 + number}/24", "dev", "eth0")
        run(*inside, "ip", "link", "set", "eth0", "up")
        self.python = Path(self.name).absolute()
        variables = f"FARM_HOST={self.name} ANDROID_CTL_HOME={self.python}.state"
        self.python.write_text(
            f'#!/bin/sh\necho $$ >> {self.python}.pids\n{variables} exec {" ".join(inside)} {sys.executable} "$@"\n'
        )
        self.python.chmod(0o755)

    def pids(self):
        return Path(f"{self.python}.pids").read_text().split()

    def set_reachable(self, is_reachable):
        # Out of the bridge, its packets vanish and neither end is told.
        run("ip", "link", "set", self.link, *(["master", "farm"] if is_reachable else ["nomaster"]))


@pytest.fixture
def hosts():
    # Left alone, a bridge takes one port's address, and that port then still accepts packets when it is cut off.
    run("ip", "link", "add", "farm", "address", "02:00:00:00:00:01", "type", "bridge")
    run("ip", "address", "add", f"{SERVERS}/24", "dev", "farm")
    run("ip", "link", "set", "farm", "up")
    made = [Host(number) for number in range(3)]
    yield made
    for host in made:
        host.namespace.kill()
    for port in PORTS:
        run("adb", "-P", port, "kill-server")


def holder_of(root):
    """As the phone has it: the line of whoever has the lock now."""
    with open(root / OWN_FOLDER / "lease") as lease:
        try:
            fcntl.flock(lease, fcntl.LOCK_SH | fcntl.LOCK_NB)
        except BlockingIOError:
            return lease.read().strip() or None
    return None


def wait_until(holds, limit=120):
    began = time.monotonic()
    while not holds():
        assert time.monotonic() - began < limit
        time.sleep(0.05)
    return time.monotonic() - began


def test_the_farm(attach, hosts):
    phones = attach(6)
    roots = [Path(phone.ask("root")) for phone in phones.values()]
    for port in PORTS:
        run("adb", "-a", "-P", port, "start-server")
    for serial, port in zip(phones, itertools.cycle(PORTS)):
        run("adb", "disconnect", serial)
        run("adb", "-P", port, "connect", serial)
        run("adb", "-P", port, "-s", serial, "wait-for-device")

    Path("test_it.py").write_text(SUITE)
    Path("done").touch()
    workers = [f"--tx={WORKERS_ON_A_HOST}*popen//python={host.python}" for host in hosts]
    servers = [f"--android-server={SERVERS}:{port}" for port in PORTS]
    flags = ["-q", "--dist=load", "-pno:rerunfailures", "--android-trace=off", *workers, *servers]
    began = time.monotonic()
    with open("report.txt", "w") as report:
        suite = subprocess.Popen(
            [sys.executable, "-m", "pytest", "--junit-xml=junit.xml", *flags], stdout=report, stderr=subprocess.STDOUT
        )

    def done():
        assert suite.poll() is None or freed.keys() >= {"phone"}, Path("report.txt").read_text()[-4000:]
        return [line.split() for line in Path("done").read_text().splitlines()]

    def break_when_it_holds(host, fault, after):
        """Gives the seconds until no phone has a lease that this host had at the fault."""
        wait_until(lambda: len(done()) >= after)

        def held():
            return {line for root in roots if (line := holder_of(root)) and line.split()[-1] in host.pids()}

        # So that the fault meets a test, and not the moment between two.
        Path(f"{host.name}.stall").touch()
        wait_until(Path(f"{host.name}.stalled").exists)
        fault()
        lost = held()
        Path(f"{host.name}.stall").unlink()
        assert lost
        return wait_until(lambda: not lost & held(), limit=30), len(lost)

    def kill(host):
        # As a power cut, which closes no connection.
        host.set_reachable(False)
        for pid in host.pids():
            os.kill(int(pid), signal.SIGKILL)

    freed = {}
    freed["host"] = break_when_it_holds(hosts[0], lambda: kill(hosts[0]), after=20)
    hosts[0].set_reachable(True)
    freed["link"] = break_when_it_holds(hosts[1], lambda: hosts[1].set_reachable(False), after=len(done()) + 10)
    hosts[1].set_reachable(True)
    wait_until(lambda: holder_of(roots[0]))
    assert len(done()) < TESTS - 5, "the suite ended before its faults"
    next(iter(phones.values())).ask("unplug")
    freed["phone"] = (wait_until(lambda: not holder_of(roots[0]), limit=30), 1)

    suite.wait(timeout=300)
    report = Path("report.txt").read_text()
    print(f"\n{report.splitlines()[-1]}, in all {time.monotonic() - began:.0f} s")
    for fault, (seconds, count) in freed.items():
        print(f"a lost {fault} freed its {count} phones in {seconds:.1f} s")
    results = list(ElementTree.parse("junit.xml").iter("testcase"))
    failed = {
        case.get("name") for case in results if case.find("failure") is not None or case.find("error") is not None
    }
    assert len({case.get("name") for case in results}) == TESTS
    # Only a test that a fault has hit can fail: one for each worker that was killed, restarted or cut off, plus one.
    assert len(failed) <= 3 * WORKERS_ON_A_HOST + 1 and "AssertionError" not in report, report[-8000:]
    print("then", run(sys.executable, "-m", "pytest", "--last-failed", *flags).stdout.splitlines()[-1])
    assert {int(number) for number, _ in done()} == set(range(TESTS)) and len({host for _, host in done()}) == 3
    for root in roots:
        # Had a phone been shared, one attempt's marks would stand on both sides of another's.
        turns = [mark for mark, _ in itertools.groupby((root / "data/local/tmp/uses").read_text().split())]
        assert len(turns) == len(set(turns))
        # A fair share is a sixth. Far less means that a free phone was kept from its waiters.
        assert len(turns) >= (TESTS / 12 if root != roots[0] else 1)
