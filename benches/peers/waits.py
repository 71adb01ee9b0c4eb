"""Measure what a user waits for, on the desktop Android. `benches/run` starts this on the rig."""

import argparse
import json
import subprocess
import sys
import time
from collections import defaultdict
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path
from statistics import median

from errand import APP, ERRAND, Desktop, Driver, FromCommandLine, FromPython, OverMcp, Step, UiAutomator, Watched
from link import Link

WI_FI_MS = 20
MCP, PYTHON, COMMAND_LINE, PEER = "MCP", "Python", "command line", "UiAutomator"
KINDS = {
    "Launch": ["launch"],
    "Read": ["read"],
    "Tap": ["tap", "check"],
    "Back": ["back"],
    "Fill": ["fill"],
    "Scroll": ["scroll"],
}
MOST_OVER_THE_FLOOR_MS = 120
LEAST_TIMES_AS_FAST = 3
MOST_TIMES_MCP = 1.2


@dataclass
class Cost:
    ms: float
    requests: int
    app_calls: int
    text: str


# For each run of the errand, the cost of each step.
Runs = list[list[Cost]]


class Bench:
    def __init__(self, api: int) -> None:
        self.desktop = Desktop(api)
        self.link = Link(int(self.desktop.serial.split(":")[1]))
        subprocess.run(["adb", "connect", self.link.serial], check=True, capture_output=True)
        subprocess.run(["adb", "-s", self.link.serial, "wait-for-device"], check=True)

    def go_home(self) -> None:
        subprocess.run(["adb", "-s", self.desktop.serial, "shell", "am", "force-stop", APP], check=True)
        time.sleep(1)

    def app_calls(self) -> int:
        return int(json.loads(self.desktop.ask("truth"))["app_calls"])

    def floors(self) -> list[float]:
        self.go_home()
        finder = UiAutomator(self.desktop)
        floors = [float(self.desktop.ask("floor", step.verb, step.target, step.result)) for step in ERRAND]
        finder.close()
        return floors

    def errand(self, driver: Driver, delay_ms: int) -> list[Cost]:
        self.go_home()
        # The first call starts the helper.
        driver.do(Step("read"))
        self.link.round_trip_ms = delay_ms
        costs = []
        for step in ERRAND:
            app_calls, requests, start = self.app_calls(), self.link.requests, time.perf_counter()
            text = driver.do(step)
            ms = (time.perf_counter() - start) * 1000
            costs.append(Cost(ms, self.link.requests - requests, self.app_calls() - app_calls, text))
        self.link.round_trip_ms = 0
        views = "\n".join(json.loads(self.desktop.ask("truth"))["views"])
        assert all(f'"{step.result}"' in views for step in ERRAND if step.verb == "fill"), views
        driver.close()
        return costs


def summary(runs: Runs, kind: str, figure: Callable[[int, Cost], float]) -> float:
    """The median over the steps of a kind in all runs, or for the whole errand that of each run's sum."""
    if kind not in KINDS:
        return median(sum(figure(at, cost) for at, cost in enumerate(run)) for run in runs)
    return median(figure(at, cost) for run in runs for at, cost in enumerate(run) if ERRAND[at].verb in KINDS[kind])


def time_of(runs: Runs, kind: str) -> float:
    return summary(runs, kind, lambda _, cost: cost.ms)


def share_of(runs: Runs, kind: str, floors: list[float]) -> float:
    return summary(runs, kind, lambda at, cost: cost.ms - floors[at])


def print_table(results: dict[tuple[str, int], Runs], floors: list[float], tokens: Path) -> None:
    def count(_: int, cost: Cost) -> float:
        return int(subprocess.check_output([tokens], input=cost.text, text=True))

    print("| Step | Floor | Tool | ms | Over the floor | With delay | Trips to the phone | To the app | Tokens |")
    for kind in [*KINDS, "Errand"]:
        for (name, delay), runs in results.items():
            if delay == 0:
                delayed = results.get((name, WI_FI_MS))
                figures = [
                    f"{summary(runs, kind, lambda at, _: floors[at]):.0f}",
                    name,
                    f"{time_of(runs, kind):.0f}",
                    f"{share_of(runs, kind, floors):.0f}",
                    f"{time_of(delayed, kind):.0f}" if delayed else "",
                    f"{summary(runs, kind, lambda _, cost: cost.requests):.0f}",
                    f"{summary(runs, kind, lambda _, cost: cost.app_calls):.0f}",
                    f"{summary(runs[:1], kind, count):.0f}",
                ]
                print(f"| {kind} |", " | ".join(figures), "|")


def print_steps(results: dict[tuple[str, int], Runs], floors: list[float]) -> None:
    print("| Step | Floor |", " | ".join(f"{name}, {delay} ms" for name, delay in results), "|")
    for at, step in enumerate(ERRAND):
        times = " | ".join(f"{median(run[at].ms for run in runs):.0f}" for runs in results.values())
        print(f"| {step.verb} {step.target.removeprefix(f'id={APP}:')} | {floors[at]:.0f} | {times} |")


def check_targets(results: dict[tuple[str, int], Runs], floors: list[float]) -> bool:
    ours, command_line = results[MCP, 0], results[COMMAND_LINE, 0]
    speed = time_of(results[PEER, 0], "Errand") / time_of(ours, "Errand")
    checks = [(speed >= LEAST_TIMES_AS_FAST, f"the errand is {speed:.2f} times as fast as with {PEER}")]
    for kind in ["Launch", "Tap", "Fill", "Scroll"]:
        share = share_of(ours, kind, floors)
        checks.append((share <= MOST_OVER_THE_FLOOR_MS, f"{kind}: {share:.0f} ms over the floor"))
    for kind in KINDS:
        ratio = time_of(command_line, kind) / time_of(ours, kind)
        checks.append((ratio <= MOST_TIMES_MCP, f"{kind}: the command line takes {ratio:.2f} times as long as MCP"))
    for is_met, what in checks:
        print("met   " if is_met else "MISSED", what)
    return all(is_met for is_met, _ in checks)


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("target", type=Path, help="cargo's target folder")
    parser.add_argument("--api", type=int, default=36)
    parser.add_argument("--runs", type=int, default=5)
    parser.add_argument("--without", nargs="+", default=[], metavar="TOOL", help="as named in the table")
    options = parser.parse_args()
    bench, binary = Bench(options.api), options.target / "release/android-ctl"
    drivers: dict[str, Callable[[], Driver]] = {
        MCP: lambda: OverMcp(binary, bench.link.serial),
        PYTHON: lambda: FromPython(bench.link.serial),
        COMMAND_LINE: lambda: FromCommandLine(binary, bench.link.serial),
        f"{COMMAND_LINE}, watched": lambda: Watched(binary, bench.link.serial, bench.desktop.serial),
        PEER: lambda: UiAutomator(bench.desktop),
    }
    ways = [(name, 0) for name in drivers] + [(name, WI_FI_MS) for name in [MCP, PYTHON, COMMAND_LINE]]
    ways = [(name, delay) for name, delay in ways if name not in options.without]
    # Java loads and compiles its classes during the first errand.
    bench.errand(drivers[MCP](), 0)
    floor_runs = []
    results: dict[tuple[str, int], Runs] = defaultdict(list)
    # In turn, so that a slow spell of the computer falls on all alike.
    for _ in range(options.runs):
        floor_runs.append(bench.floors())
        for name, delay in ways:
            results[name, delay].append(bench.errand(drivers[name](), delay))
    floors = [median(times) for times in zip(*floor_runs, strict=True)]
    print_steps(results, floors)
    print_table(results, floors, options.target / "release/tokens")
    return 0 if {MCP, COMMAND_LINE, PEER} & {*options.without} or check_targets(results, floors) else 1


if __name__ == "__main__":
    sys.exit(main())
