#!/usr/bin/env python3
"""Count the flows of Maestro suites that pass `android-ctl run --dry-run`, and say which folders pass as a whole.

Every YAML file under a folder is tried by itself, with no variables, if it has a header with an `appId` or a `url`.
"""

import argparse
import re
import subprocess
import sys
from pathlib import Path

WANTED_SHARE = 0.98


def is_a_flow(file: Path) -> bool:
    text = file.read_text(encoding="utf-8-sig", errors="replace")
    return file.stem != "config" and re.search(r"(?ms)^(appId|url):.*^---", text) is not None


def refusal(command: str, path: Path) -> str | None:
    run = subprocess.run([command, "run", "--dry-run", path], capture_output=True, encoding="utf-8", check=False)
    errors = (line for line in run.stderr.splitlines() if not line.startswith("warning: "))
    return None if run.returncode == 0 else next(errors, f"exit code {run.returncode}")


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folders", nargs="+", type=Path, help="each as it is given to `maestro test`")
    parser.add_argument("--command", default="target/debug/android-ctl")
    options = parser.parse_args()
    passed = total = 0
    for folder in options.folders:
        flows = sorted(file for file in folder.rglob("*.y*ml") if is_a_flow(file))
        refusals = [why for flow in flows if (why := refusal(options.command, flow))]
        whole = "refused" if refusal(options.command, folder) else "accepted"
        print(f"{folder}: {len(flows) - len(refusals)} of {len(flows)} pass, and the folder is {whole}")
        for why in sorted(set(refusals)):
            print(f"  {refusals.count(why)} x {why}")
        passed += len(flows) - len(refusals)
        total += len(flows)
    print(f"{passed} of {total} pass")
    return 0 if total and passed >= WANTED_SHARE * total else 1


if __name__ == "__main__":
    sys.exit(main())
