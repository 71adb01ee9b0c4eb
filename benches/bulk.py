"""Measure transfers, long logs and many devices, and check each target. `benches/run` starts this on the rig."""

import json
import os
import shutil
import socket
import statistics
import subprocess
import sys
import tempfile
import time
from contextlib import ExitStack
from pathlib import Path

sys.path.append(str(Path(__file__).parent / "peers"))
from link import Link

GIGABYTE = 10**9
RUNS = 7
# One transfer can take half as long again as the next.
TRANSFER_RUNS = 16
SMALL_FILES = 2000
FILES_PER_FOLDER = 20
ROUND_TRIP_MS = 20
Result = tuple[bool, str]


def lease(loans: ExitStack) -> tuple[str, Path]:
    """A rig device's serial and root folder."""
    desk = loans.enter_context(socket.create_connection(("127.0.0.1", int(os.environ["ANDROID_CTL_RIG_PORT"]))))
    desk.sendall(b"serial\nroot\n")
    answers = loans.enter_context(desk.makefile())
    return answers.readline().strip(), Path(answers.readline().strip())


def run(*command: str | Path) -> tuple[float, float, bytes]:
    """Seconds, peak resident MB and output. A child starts with its parent's peak, so toybox's `time` measures it."""
    start = time.perf_counter()
    done = subprocess.run(["toybox", "time", "-v", *command], capture_output=True, check=True)
    seconds = time.perf_counter() - start
    peak_kib = done.stderr.split(b"Max RSS (KiB): ")[1].split()[0]
    return seconds, int(peak_kib) * 1024 / 1e6, done.stdout


def transfers(ours: str, serial: str, root: Path, folder: Path) -> list[Result]:
    source, copy, there = folder / "source", folder / "copy", "/data/local/tmp/large"
    with source.open("wb") as file:
        for _ in range(1000):
            file.write(os.urandom(GIGABYTE // 1000))
    os.sync()
    results = []
    for verb, ends, target in [("push", (str(source), there), root / there[1:]), ("pull", (there, str(copy)), copy)]:
        times: dict[str, list[float]] = {ours: [], "adb": []}
        peak = 0.0
        for program in [ours, "adb", "adb", ours] * (TRANSFER_RUNS // 2):
            target.unlink(missing_ok=True)
            seconds, memory, _ = run(program, "-s", serial, verb, *ends)
            assert target.stat().st_size == GIGABYTE
            times[program].append(seconds)
            peak = max(peak, memory if program == ours else 0)
        speed, theirs = (1000 / statistics.median(times[program]) for program in [ours, "adb"])
        text = f"1 GB {verb}: {speed:.0f} MB/s in {peak:.1f} MB; adb {theirs:.0f} MB/s, {speed / theirs:.0%}"
        results.append((speed >= 0.9 * theirs and peak < 50, f"{text} (target: 90%, under 50 MB)"))
    return results


def make_tree(folder: Path, count: int) -> None:
    for number in range(count):
        path = folder / f"folder-{number // FILES_PER_FOLDER}" / f"file-{number}.bin"
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(os.urandom(1000))


def time_tree(programs: list[str], serial: str, root: Path, count: int) -> dict[tuple[str, str], float]:
    """The median seconds that each program takes to push and to pull a new folder. They run in the order given."""
    times: dict[tuple[str, str], list[float]] = {}
    with tempfile.TemporaryDirectory() as folder:
        source, copy, there = Path(folder, "source"), Path(folder, "copy"), "/data/local/tmp/small"
        make_tree(source, count)
        directions = [("push", (str(source), there), root / there[1:]), ("pull", (there, str(copy)), copy)]
        for verb, ends, target in directions:
            for program in programs:
                shutil.rmtree(target, ignore_errors=True)
                times.setdefault((verb, program), []).append(run(program, "-s", serial, verb, *ends)[0])
                assert sum(1 for _ in target.glob("*/*.bin")) == count
    return {key: statistics.median(seconds) for key, seconds in times.items()}


def small_files(ours: str, serial: str, root: Path) -> list[Result]:
    direct = time_tree([ours, "adb", "adb", ours] * (TRANSFER_RUNS // 2), serial, root, SMALL_FILES)
    tenfold = time_tree([ours] * RUNS, serial, root, 10 * SMALL_FILES)
    link = Link(int(serial.split(":")[1]))
    subprocess.run(["adb", "connect", link.serial], check=True, capture_output=True)
    subprocess.run(["adb", "-s", link.serial, "wait-for-device"], check=True)
    link.round_trip_ms = ROUND_TRIP_MS
    # `adb pull` waits for each file, so here one run takes it over a minute.
    delayed = time_tree([ours, "adb", "adb", ours], link.serial, root, SMALL_FILES)
    results = []
    for verb in ["push", "pull"]:
        for where, times in [("", direct), (f" with {ROUND_TRIP_MS} ms of delay", delayed)]:
            seconds, theirs = times[verb, ours], times[verb, "adb"]
            text = f"{SMALL_FILES} files of 1 kB, {verb}{where}: {seconds:.2f} s; adb {theirs:.2f} s"
            results.append((seconds <= 1.5 * theirs, f"{text}, {seconds / theirs:.2f}x (target: 1.5x)"))
        growth = tenfold[verb, ours] / direct[verb, ours]
        text = f"{10 * SMALL_FILES} files, {verb}: {tenfold[verb, ours]:.2f} s, {growth:.1f}x as long (target: 12x)"
        results.append((growth <= 12, text))
    return results


def logs(ours: str, serial: str, root: Path) -> list[Result]:
    block = "".join(
        f"2026-01-01 09:41:{at % 60:02}.{at:03} {10100 + at % 7} {4000 + at % 7:5} {4100 + at % 31:5} "
        f"{'VDIWE'[at % 5]} Tag{at % 13:<5}: request {at} for /api/items?page={at % 9} finished in {at * 7 % 500} ms "
        "with status 200\n"
        for at in range(1000)
    )
    logcat = root / "system/bin/logcat"
    logcat.unlink()
    logcat.write_text("#!/system/bin/sh\nexec cat /data/local/tmp/log\n")
    logcat.chmod(0o755)
    results = []
    for operation in ["logs", "problems"]:
        peaks = []
        for millions in [1, 5]:
            with (root / "data/local/tmp/log").open("w") as log:
                log.writelines([block] * 1000 * millions)
            runs = [run(ours, "-s", serial, operation, "--json") for _ in range(RUNS)]
            assert json.loads(runs[0][2])["data"]["total"] == (millions * 10**6 if operation == "logs" else 0)
            rate = millions / statistics.median(seconds for seconds, _, _ in runs)
            peaks.append(max(memory for _, memory, _ in runs))
        text = f"{operation}: {rate:.2f} million lines/s; {peaks[0]:.1f} MB for 1 million, {peaks[1]:.1f} MB for 5"
        results.append((rate >= 1 and peaks[1] < peaks[0] + 2, f"{text} (target: 1 million/s, constant memory)"))
    return results


def fleet(ours: str, serials: list[str]) -> Result:
    def median_ms(count: int) -> float:
        runs = [run(ours, "-s", ",".join(serials[:count]), "battery", "--json") for _ in range(RUNS)]
        assert len(json.loads(runs[0][2])["data"]["outcomes"]) == count
        return statistics.median(seconds for seconds, _, _ in runs) * 1000

    few, many = median_ms(4), median_ms(32)
    return (
        many <= 10 * few,
        f"battery on 4 devices: {few:.0f} ms; on 32: {many:.0f} ms, {many / few:.1f}x (target: 10x)",
    )


def main(ours: str) -> int:
    with ExitStack() as loans, tempfile.TemporaryDirectory() as folder:
        serial, root = lease(loans)
        results = [*transfers(ours, serial, root, Path(folder)), *logs(ours, serial, root)]
        results.extend(small_files(ours, *lease(loans)))
        results.append(fleet(ours, [lease(loans)[0] for _ in range(32)]))
    for is_met, text in results:
        print("met   " if is_met else "MISSED", text)
    return 0 if all(is_met for is_met, _ in results) else 1


if __name__ == "__main__":
    sys.exit(main(sys.argv[1]))
