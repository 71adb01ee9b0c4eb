#!/usr/bin/env python3
"""Build and check the helper. It needs Java 21 or later, as `java` or ANDROID_CTL_TEST_JAVA."""

import argparse
import shutil
import sys
from pathlib import Path

from desktop_build import DESKTOP_LEVELS, build_desktop
from jars import BUILD, HOME, for_use
from jdk import compile_helper, compile_tests, has_java_21, java, run, sources

DEX = HOME.parent / "crates/android-ctl-core/src/engine/helper/helper.dex"
DEXDUMP = shutil.which("dexdump", path="/opt/android-ctl-rig") or "dexdump"
LEVELS = range(26, 37)
JAVAC_PARTS = ["api", "code", "file", "main", "parser", "tree", "util"]


def build_dex() -> Path:
    classes, dex = compile_helper(), BUILD / DEX.name
    # In a fixed order, which a folder does not have.
    files = sorted(file.as_posix() for file in classes.rglob("*.class"))
    options = ["--dex", "--no-strict", f"--min-sdk-version={LEVELS[0]}", f"--output={dex}"]
    java(for_use("dx"), "com.android.dx.command.Main", *options, *files)
    return dex


def format_sources(*options: str) -> None:
    exports = [f"--add-exports=jdk.compiler/com.sun.tools.javac.{part}=ALL-UNNAMED" for part in JAVAC_PARTS]
    formatter = "com.palantir.javaformat.java.Main"
    java(for_use("formatter"), *exports, formatter, "--palantir", *options, *sources("src", "check", "desktop"))


def ready() -> None:
    """Say whether this computer has what the checks need."""
    if not shutil.which(DEXDUMP):
        sys.exit("dexdump is missing; on Debian 12, run tests/rig/install as root")
    if not has_java_21():
        sys.exit("needs Java 21, as `java` or ANDROID_CTL_TEST_JAVA")


def update() -> None:
    """Format the sources, and write the dex that core embeds."""
    format_sources("--replace")
    shutil.copyfile(build_dex(), DEX)


def check() -> None:
    """Check the format, that the dex is the one that the source gives, and that it links at each API level."""
    format_sources("--dry-run", "--set-exit-if-changed")
    if build_dex().read_bytes() != DEX.read_bytes():
        sys.exit(f"{DEX} is not what its source builds: run device-helper/tools/build.py update")
    run(DEXDUMP, "-c", DEX, quietly=True)
    libraries = for_use("check")
    frameworks = [f"{level}={for_use(f'api{level}')[0]}" for level in LEVELS]
    checker = [compile_tests("check", libraries), *libraries]
    java(checker, "androidctl.check.LinkCheck", DEX, *for_use("java26"), *frameworks)


def desktop(levels: list[int]) -> None:
    """Build the desktop Android, unless it is up to date."""
    build_desktop(levels)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    commands = parser.add_subparsers(required=True)
    for command in [ready, update, check]:
        commands.add_parser(command.__name__, help=command.__doc__).set_defaults(command=command)
    building = commands.add_parser("desktop", help=desktop.__doc__)
    building.add_argument("levels", metavar="API", type=int, nargs="*", default=DESKTOP_LEVELS)
    building.set_defaults(command=desktop)
    options = vars(parser.parse_args())
    options.pop("command")(**options)


if __name__ == "__main__":
    main()
