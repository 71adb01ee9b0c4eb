#!/usr/bin/env python3
"""Write the parts of the Python and Node packages that come from the catalog.

It needs ruff, and the bridge's `describe` example: cargo build --workspace --all-targets
"""

import argparse
import json
import os
import subprocess
import sys
from pathlib import Path

import python
import typescript
from awaited import awaited
from catalog import Catalog

ROOT = Path(__file__).parents[2]
PYTHON = ROOT / "bindings/python/android_ctl"
TYPESCRIPT = ROOT / "bindings/node/src/generated"
NOTICE = "Written by bindings/generator. Do not edit."


def tidy_python(path: Path, source: str) -> str:
    source = f"# {NOTICE}\n{source}"
    for step in (["check", "--select", "I,F401", "--fix-only"], ["format"]):
        ruff = [sys.executable, "-m", "ruff", *step, "--quiet", "--stdin-filename", str(path)]
        source = subprocess.check_output(ruff, input=source, encoding="utf-8", cwd=ROOT)
    return source


def files_of(catalog: Catalog) -> dict[Path, str]:
    sources = {PYTHON / name: source for name, source in python.modules(catalog).items()}
    sources[PYTHON / "aio/_operations.py"] = awaited(sources[PYTHON / "_operations.py"])
    for name in ("_device.py", "_locator.py"):
        sources[PYTHON / "aio" / name] = awaited((PYTHON / name).read_text("utf-8"))
    files = {path: tidy_python(path, source) for path, source in sources.items()}
    return files | {TYPESCRIPT / name: f"// {NOTICE}\n\n{text}\n" for name, text in typescript.modules(catalog).items()}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--check", action="store_true", help="write nothing, and fail if a file is out of date")
    check = parser.parse_args().check
    describe = Path(os.environ.get("CARGO_TARGET_DIR", ROOT / "target"), "debug/examples/describe")
    for path, text in files_of(Catalog(json.loads(subprocess.check_output([describe])))).items():
        if not check:
            path.write_text(text, "utf-8", newline="\n")
        elif not path.exists() or path.read_text("utf-8") != text:
            sys.exit(f"{path.relative_to(ROOT)} is out of date: run bindings/generator/generate.py")


if __name__ == "__main__":
    main()
