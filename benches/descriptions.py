"""How often `resolve_element` touches the right thing, on real screens of the corpus, with the model that is set.

usage: descriptions.py ANDROID_CTL CORPUS

The model is the one that ANDROID_CTL_MODEL and its companions name. The cases in descriptions.tsv are model-labelled;
one with no selector describes nothing on its screen. The virtual phone shows each screen.
"""

import csv
import json
import os
import subprocess
import sys
import tempfile
from collections import Counter
from pathlib import Path
from typing import Any


def outcome_of(program: str, dump: Path, description: str, selector: str) -> str:
    with tempfile.TemporaryDirectory() as home:

        def run(*words: str) -> Any:
            command = [program, *words, "--json", "--device=virtual", "--route=shell", "--timeout=100ms"]
            return json.loads(
                subprocess.run(command, env=os.environ | {"ANDROID_CTL_HOME": home}, capture_output=True).stdout
            )

        size = run("screen", "--file", str(dump))["data"]["size"]
        run("set-display-size", f"{size['width']}x{size['height']}")
        phone = Path(home, "virtual-phone.json")
        saved = json.loads(phone.read_text())
        saved["phone"]["faults"] = [{"dump": dump.read_text(errors="replace")}]
        phone.write_text(json.dumps(saved))
        wanted = run("read-element", selector)["data"]["ref"] if selector else None
        found = run("resolve-element", description, "--tap")
    if found["ok"]:
        return "touched the right thing" if found["data"]["element"]["ref"] == wanted else "touched the wrong thing"
    return "abstained" if "confidence" in found["problem"] else f"touched nothing: {found['problem']['code']}"


def main(program: str, corpus: str) -> None:
    counts: Counter[tuple[str, str]] = Counter()
    with Path(__file__).with_suffix(".tsv").open(encoding="utf-8") as file:
        for case in csv.DictReader(file, delimiter="\t", quoting=csv.QUOTE_NONE):
            dump = Path(corpus, "ui", case["screen"]).with_suffix(".xml")
            outcome = outcome_of(program, dump, case["description"], case["selector"])
            counts["something fits" if case["selector"] else "nothing fits", outcome] += 1
            print(f"{case['screen']}: {case['description']}: {outcome}", file=sys.stderr)
    for (kind, outcome), count in sorted(counts.items()):
        print(f"{kind}: {outcome}: {count}")


if __name__ == "__main__":
    main(*sys.argv[1:])
