"""Measure android-ctl beside its peers, on the rig's one device or on a real one. `benches/run` starts this."""

import argparse
import os
import statistics
import subprocess
import time
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path

from link import Link
from servers import AndroidCtl, MobileMcp
from tools import Adb, Adbutils, CannotError, Tool, Uiautomator2

WI_FI_MS = 20
MOST_RUNS = 41
# A slow tool gets fewer runs.
SECONDS_FOR_ONE_FIGURE = 6
# The rig's phone keeps a journal, which would slow each tool more than the one before.
NEW_PHONE = "rm -f /data/phone.json"


@dataclass
class Task:
    name: str
    work: Callable[[Tool], str]
    prepare: str
    """A script for the device, which runs before each run and is not timed."""


def sign_in(tool: Tool) -> str:
    said = [tool.read(), tool.tap("Shop"), tool.fill("Email", "ann@example.com"), tool.fill("Password", "secret")]
    said += [tool.press("enter"), tool.tap("Dark mode"), tool.tap("Products"), tool.press("back")]
    assert "Welcome" in said[-1], said[-1]
    said += [tool.tap("Sign out"), tool.tap("Cancel")]
    return "\n".join(said)


def tasks(activity: str, label: str, is_real: bool) -> list[Task]:
    reset = f"am force-stop {activity.split('/')[0]}" if is_real else NEW_PHONE
    afresh = f"{reset}; am start -W -n {activity}"
    listed = [
        Task("command", lambda tool: tool.command(), "true"),
        Task("screen read", lambda tool: tool.read(), afresh),
        Task("verified tap", lambda tool: tool.verified_tap(label), afresh),
        Task("screenshot", lambda tool: tool.screenshot(), afresh),
    ]
    return listed + ([] if is_real else [Task("sign-in", sign_in, NEW_PHONE)])


def tools(target: Path, serial: str, is_real: bool) -> dict[str, Callable[[], Tool]]:
    listed: dict[str, Callable[[], Tool]] = {
        "android-ctl, helper route": lambda: AndroidCtl(target, serial, "helper"),
        "android-ctl, shell route": lambda: AndroidCtl(target, serial, "shell"),
        "adb": lambda: Adb(serial),
        "adbutils": lambda: Adbutils(serial),
        "mobile-mcp, legacy mode": lambda: MobileMcp(target, serial, is_legacy=True),
    }
    # These have programs of their own for Android, which the rig cannot run.
    if is_real:
        listed["mobile-mcp"] = lambda: MobileMcp(target, serial, is_legacy=False)
        listed["uiautomator2"] = lambda: Uiautomator2(serial)
    return listed


def prepare(task: Task, device: Adb) -> None:
    device.shell(task.prepare)
    # To android-ctl, the last task's app would seem to have died, and it would look for the cause.
    if "ANDROID_CTL_RIG_PORT" in os.environ:
        for record in Path(os.environ["ANDROID_CTL_HOME"]).glob("devices/*/driven.json"):
            record.unlink()


def median_ms(task: Task, tool: Tool, device: Adb) -> float:
    times: list[float] = []
    while len(times) < MOST_RUNS and sum(times) < SECONDS_FOR_ONE_FIGURE:
        prepare(task, device)
        start = time.perf_counter()
        task.work(tool)
        times.append(time.perf_counter() - start)
    return statistics.median(times) * 1000


def started_during(device: Adb, work: Callable[[], object]) -> tuple[int, int]:
    """Processes and threads on the device, and elsewhere. Each has process ids of its own, given out in order."""

    def count(work: Callable[[], object]) -> tuple[int, int]:
        def last_ids() -> tuple[int, int]:
            return int(device.shell("echo $$")), int(Path("/proc/sys/kernel/ns_last_pid").read_text())

        before = last_ids()
        work()
        after = last_ids()
        return after[0] - before[0], after[1] - before[1]

    (own_inside, own_total), (inside, total) = count(lambda: None), count(work)
    return inside - own_inside, total - own_total - (inside - own_inside)


def measure(task: Task, tool: Tool, device: Adb, link: Link | None, target: Path) -> list[str]:
    prepare(task, device)
    tokens = subprocess.check_output([target / "release/tokens"], input=task.work(tool), text=True).strip()
    plain = median_ms(task, tool, device)
    if link is None:
        return [f"{plain:.1f}", tokens]
    prepare(task, device)
    before = link.bytes
    task.work(tool)
    kilobytes = (link.bytes - before) / 1000
    prepare(task, device)
    inside, outside = started_during(device, lambda: task.work(tool))
    link.round_trip_ms = WI_FI_MS
    delayed = median_ms(task, tool, device)
    link.round_trip_ms = 0
    trips = f"{(delayed - plain) / WI_FI_MS:.1f}"
    return [f"{plain:.1f}", tokens, f"{delayed:.0f}", trips, f"{inside} + {outside}", f"{kilobytes:.1f}"]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("target", type=Path, help="cargo's target folder")
    parser.add_argument("--tap", default="Battery", help="on a real device, a row of Settings that opens a page")
    parser.add_argument("--only", default="", help="only the tools whose names contain this")
    options = parser.parse_args()
    real = None if "ANDROID_CTL_RIG_PORT" in os.environ else os.environ["ANDROID_CTL_TEST_DEVICE"]
    link = None if real else Link(int(subprocess.check_output(["adb", "get-serialno"]).split(b":")[1]))
    device = Adb(real or subprocess.check_output(["adb", "get-serialno"], text=True).strip())
    if link:
        subprocess.run(["adb", "connect", link.serial], check=True, capture_output=True)
        Adb(link.serial).run("wait-for-device")
    activity = "com.android.settings/.Settings" if real else "com.example.lab/.LabActivity"
    columns = ["ms", "Tokens", f"ms with {WI_FI_MS} ms of delay", "Round trips", "Started: device + computer", "kB"]
    print("| Task | Tool |", " | ".join(columns[:2] if real else columns), "|")
    for name, make in tools(options.target, link.serial if link else device.serial, bool(real)).items():
        if options.only not in name:
            continue
        tool = make()
        for task in tasks(activity, options.tap if real else "Gestures", bool(real)):
            try:
                figures = measure(task, tool, device, link, options.target)
            except CannotError:
                continue
            print(f"| {task.name} | {name} |", " | ".join(figures), "|", flush=True)
        tool.close()


if __name__ == "__main__":
    main()
