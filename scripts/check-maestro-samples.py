#!/usr/bin/env python3
"""Count the Android sample flows in a checkout of Maestro that pass `android-ctl run --dry-run`."""

import argparse
import re
import subprocess
import sys
from pathlib import Path

SAMPLES = ["e2e/demo_app/.maestro", "e2e/workspaces"]


def content(flow: Path) -> str:
    return re.sub(r"(?m)^\s*#.*", "", flow.read_text())


def is_for_android(flow: Path, checkout: Path) -> bool:
    text = content(flow)
    tags = re.findall(r"(?m)^\s+- (ios|android)\b", text)
    is_named_otherwise = re.search(r"web_flows|ios|config\.yaml", str(flow.relative_to(checkout)))
    return not (is_named_otherwise or re.search(r"(?m)^url:|^appId: com\.apple", text) or tags == ["ios"])


def uses_javascript_or_ai(flow: Path) -> bool:
    """Anything in `${...}` but a variable's name counts, and so do its sub-flows."""
    text = content(flow)
    others = (flow.parent / name for name in re.findall(r"[\w./-]+\.ya?ml", text))
    is_own = re.search(r"runScript|evalScript|WithAI|\$\{(?!\s*[A-Za-z_]\w*\s*\})", text)
    return bool(is_own) or any(other.is_file() and other != flow and uses_javascript_or_ai(other) for other in others)


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("checkout", type=Path)
    parser.add_argument("--command", default="target/debug/android-ctl")
    options = parser.parse_args()
    flows = sorted(flow for folder in SAMPLES for flow in (options.checkout / folder).rglob("*.y*ml"))
    for_android = [flow for flow in flows if is_for_android(flow, options.checkout)]
    counted = [flow for flow in for_android if not uses_javascript_or_ai(flow)]
    runs = [
        subprocess.run([options.command, "run", "--dry-run", flow], stdout=subprocess.DEVNULL, check=False)
        for flow in counted
    ]
    passed = sum(run.returncode == 0 for run in runs)
    print(f"{passed} of {len(counted)} pass; {len(for_android) - len(counted)} more use JavaScript or AI")
    return 0 if counted and passed >= 0.9 * len(counted) else 1


if __name__ == "__main__":
    sys.exit(main())
