"""Memory and disk for a session of a million events, while it is written and read. `benches/run` starts this."""

import os
import subprocess
import sys
import tempfile
import time
from pathlib import Path

COUNTS = [200_000, 1_000_000]
READS = [["sessions", "events", "--tail"], ["sessions", "show"], ["context"], ["sessions", "trace"]]


def peak_mb(command: list[str], home: str) -> float:
    """Its own, without that of the programs that it starts."""
    variables = {**os.environ, "ANDROID_CTL_HOME": home, "ANDROID_CTL_DEVICE": "virtual"}
    quiet, peak = subprocess.DEVNULL, 0
    with subprocess.Popen(command, env=variables, cwd=home, stdout=quiet, stderr=quiet) as process:
        while process.poll() is None:
            status = Path(f"/proc/{process.pid}/status").read_text().partition("VmHWM:")[2].split()
            peak = int(status[0]) if status else peak
            time.sleep(0.002)
    return peak * 1024 / 1e6


def measure(ours: str, count: int) -> tuple[float, float]:
    with tempfile.TemporaryDirectory() as home:
        # It fails, so that the session ends with it.
        lines = f"seq -f 'line %.0f of a bundler that has a great deal to say about each module' {count}; exit 1"
        start = time.perf_counter()
        writing = peak_mb([ours, "dev", "com.example.shop", "--", "sh", "-c", lines], home)
        seconds = time.perf_counter() - start
        last = subprocess.check_output([ours, *READS[0], "--kind", "output"], env={"ANDROID_CTL_HOME": home}, text=True)
        assert f"line {count} " in last, last
        disk = sum(path.stat().st_size for path in Path(home, "sessions").rglob("*")) / 1e6
        reading = max(peak_mb([ours, *words], home) for words in READS)
    print(f"       {count:,} events: {seconds:.1f} s, {writing:.1f} MB; read in {reading:.1f} MB; {disk:.0f} MB kept")
    return writing, reading


def main(ours: str) -> int:
    few, many = (measure(ours, count) for count in COUNTS)
    is_met = all(large < small * 1.1 for small, large in zip(few, many, strict=True))
    print("met   " if is_met else "MISSED", "five times the events take no more memory (target: within 10%)")
    return 0 if is_met else 1


if __name__ == "__main__":
    sys.exit(main(sys.argv[1]))
