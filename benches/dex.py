"""Searching and disassembling beside androguard. `benches/run` starts this with our program, and then APKs."""

import json
import statistics
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import Any
from zipfile import ZipFile

from androguard.core.analysis.analysis import Analysis
from androguard.core.dex import DEX
from androguard.util import set_log

RUNS = 5
TARGET = 10


def dex_files(apk: Path) -> list[Any]:
    with ZipFile(apk) as archive:
        return [DEX(archive.read(name)) for name in archive.namelist() if name.endswith(".dex") and "/" not in name]


def their_definitions(apk: Path) -> int:
    return sum(method.get_name() == "toString" for dex in dex_files(apk) for method in dex.get_encoded_methods())


def their_callers(apk: Path) -> int:
    analysis = Analysis()
    for dex in dex_files(apk):
        analysis.add(dex)
    analysis.create_xref()
    methods = analysis.find_methods("Ljava/lang/StringBuilder;", "^toString$")
    return len({caller for method in methods for _, caller, _ in method.get_xref_from()})


def their_disassembly(apk: Path) -> int:
    """Only the instructions, and only into memory."""
    classes = [each for dex in dex_files(apk) for each in dex.get_classes()]
    methods = (method for each in classes for method in each.get_methods())
    lines = [f"{step.get_name()} {step.get_output()}" for method in methods for step in method.get_instructions()]
    return len(classes) if lines else 0


def ours(program: str, words: list[str], count: str, scratch: str, apk: Path) -> int:
    command = [program, *words, "--path", str(apk.resolve()), "--json"]
    return int(json.loads(subprocess.check_output(command, cwd=tempfile.mkdtemp(dir=scratch)))["data"][count])


def timed(work: Callable[[Path], int], apk: Path) -> tuple[float, int]:
    times = []
    for _ in range(RUNS):
        start = time.perf_counter()
        found = work(apk)
        times.append(time.perf_counter() - start)
    return statistics.median(times) * 1000, found


def main(program: str, apks: list[Path]) -> int:
    set_log("ERROR")
    search = ["dex-search", "--kind", "method", "--regex"]
    tasks = [
        ("finding methods", their_definitions, [*search, r"\.toString$"], "total"),
        (
            "finding callers",
            their_callers,
            [*search, r"^java\.lang\.StringBuilder\.toString$", "--references"],
            "total",
        ),
        ("disassembling", their_disassembly, ["smali-disassemble", "--out", "smali"], "classes"),
    ]
    is_all_met = True
    for apk in apks:
        for name, theirs, words, count in tasks:
            with tempfile.TemporaryDirectory(dir="/dev/shm") as scratch:
                our_ms, our_count = timed(partial(ours, str(Path(program).resolve()), words, count, scratch), apk)
            their_ms, their_count = timed(theirs, apk)
            is_met = our_count == their_count and their_ms >= TARGET * our_ms
            is_all_met &= is_met
            print(
                "met   " if is_met else "MISSED",
                f"{apk.name}, {name}: {our_count} in {our_ms:.0f} ms; androguard {their_count} in {their_ms:.0f} ms,",
                f"{their_ms / our_ms:.0f} times as long (target: {TARGET})",
            )
    return 0 if is_all_met else 1


if __name__ == "__main__":
    sys.exit(main(sys.argv[1], [Path(apk) for apk in sys.argv[2:]]))
