"""Measure what the Python and Node packages add to a call, and the time to import. `benches/run` starts this."""

import asyncio
import json
import statistics
import subprocess
import sys
import time
from collections.abc import Callable
from pathlib import Path

import android_ctl
from android_ctl import aio

OPERATIONS = ["battery", "screen"]
CALLS = 2000
ROUNDS = 7
IMPORTS = 15

Medians = dict[str, float]


def blocking() -> Medians:
    def median_us(call: Callable[[], object]) -> float:
        times = []
        for _ in range(CALLS):
            start = time.perf_counter()
            call()
            times.append(time.perf_counter() - start)
        return statistics.median(times) * 1e6

    device = android_ctl.connect("virtual")
    device.launch_app("com.example.shop")
    return {name: median_us(getattr(device, name)) for name in OPERATIONS}


async def awaited() -> Medians:
    device = await aio.connect("virtual")
    await device.launch_app("com.example.shop")
    calls = {name: getattr(device, name) for name in OPERATIONS}
    calls["thread"] = lambda: asyncio.get_running_loop().run_in_executor(None, int)
    times: dict[str, list[float]] = {name: [] for name in calls}
    for name, call in calls.items():
        for _ in range(CALLS):
            start = time.perf_counter()
            await call()
            times[name].append(time.perf_counter() - start)
    return {name: statistics.median(each) * 1e6 for name, each in times.items()}


def printed_by(*command: str | Path) -> Medians:
    medians: Medians = json.loads(subprocess.check_output([*command, str(CALLS)]))
    return medians


def import_ms(module: str) -> float:
    program = f"import time; start = time.perf_counter(); import {module}; print(time.perf_counter() - start)"
    times = (float(subprocess.check_output([sys.executable, "-c", program])) for _ in range(IMPORTS))
    return statistics.median(times) * 1000


def main(target: Path) -> int:
    ways: dict[str, Callable[[], Medians]] = {
        "Rust": lambda: printed_by(target / "release/calls"),
        "Python": blocking,
        "asyncio": lambda: asyncio.run(awaited()),
        "Node": lambda: printed_by("node", Path(__file__).with_name("calls.mjs")),
    }
    # In turn, and the lowest of each: on a shared machine the speed halves for seconds at a time.
    rounds = [{way: measure() for way, measure in ways.items()} for _ in range(ROUNDS)]
    results = []
    for name in OPERATIONS:
        lowest = {way: min(each[way][name] for each in rounds) for way in ways}
        rust = lowest.pop("Rust")
        for way, total in lowest.items():
            added = total - rust
            results.append((added < 100, f"{name}: {way} adds {added:.0f} µs to Rust's {rust:.0f} (target: 100)"))
    ours, peer = import_ms("android_ctl"), import_ms("uiautomator2")
    results.append((peer / ours >= 5, f"import: {ours:.1f} ms; uiautomator2 {peer:.0f} ms (target: 5x)"))
    for is_met, text in results:
        print("met   " if is_met else "MISSED", text)
    for way in ("asyncio", "Node"):
        floor = min(each[way]["thread"] for each in rounds)
        print(f"       {way} takes {floor:.0f} µs for a trivial job on its own thread pool")
    return 0 if all(is_met for is_met, _ in results) else 1


if __name__ == "__main__":
    sys.exit(main(Path(sys.argv[1])))
