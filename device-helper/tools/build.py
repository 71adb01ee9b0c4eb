#!/usr/bin/env python3
"""Build and check the helper. It needs Java 21 or later, as `java` or ANDROID_CTL_TEST_JAVA."""

import argparse
import os
import shutil
import subprocess
import sys
from collections.abc import Iterable
from pathlib import Path

from jars import BUILD, FOLDER, HOME, for_use

JAVA = os.environ.get("ANDROID_CTL_TEST_JAVA", "java")
DEX = HOME.parent / "crates/android-ctl-core/src/helper/helper.dex"
DEXDUMP = shutil.which("dexdump", path="/opt/android-ctl-rig") or "dexdump"
LEVELS = range(26, 37)
JAVAC_PARTS = ["api", "code", "file", "main", "parser", "tree", "util"]
# Robolectric reaches into these.
OPENED = ["java.io", "java.lang", "jdk.internal.access"]


def java(path: Iterable[Path], *arguments: str | Path) -> None:
    run(JAVA, "-XX:TieredStopAtLevel=1", "-cp", joined(path), *arguments)


def run(*command: str | Path, quietly: bool = False) -> None:
    if code := subprocess.call(command, stdout=subprocess.DEVNULL if quietly else None):
        sys.exit(code)


def joined(path: Iterable[Path]) -> str:
    return os.pathsep.join(map(str, path))


def sources(*folders: str) -> list[Path]:
    return sorted(file for folder in folders for file in (HOME / folder).rglob("*.java"))


def new_folder(name: str) -> Path:
    shutil.rmtree(BUILD / name, ignore_errors=True)
    return BUILD / name


def compile_helper() -> Path:
    """With Eclipse's compiler, whose version is pinned, so that the dex does not depend on the JDK."""
    classes = new_folder("helper")
    lints = ["-warn:+unused,allOver-ann,fallthrough", "-warn:-deprecation,unusedExceptionParam", "-failOnWarning"]
    options = ["--release", "8", "-encoding", "UTF-8", "-proc:none", "-g:source", "-cp", joined(for_use("api36"))]
    compiler = "org.eclipse.jdt.internal.compiler.batch.Main"
    java(for_use("compiler"), compiler, *options, *lints, "-d", classes, *sources("src"))
    return classes


def compile_tests(folder: str, against: list[Path]) -> Path:
    classes = new_folder(folder)
    options = ["-encoding", "UTF-8", "-proc:none", "-Xlint:all,-classfile,-path", "-Werror", "-cp", joined(against)]
    run(JAVA, "--module", "jdk.compiler/com.sun.tools.javac.Main", *options, "-d", classes, *sources(folder))
    return classes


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
    java(for_use("formatter"), *exports, formatter, "--palantir", *options, *sources("src", "check", "views"))


def ready() -> None:
    """Say whether this computer has what the checks need."""
    if not shutil.which(DEXDUMP):
        sys.exit("dexdump is missing; on Debian 12, run tests/rig/install as root")
    said = subprocess.check_output([JAVA, "--version"], text=True) if shutil.which(JAVA) else "none 0"
    if int(said.split()[1].split(".")[0].split("-")[0]) < 21:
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


def views() -> None:
    """Compile the test apps of real views, and write the arguments with which the tests start them."""
    path = [compile_helper(), *for_use("robolectric"), *for_use("api36")]
    for_use("instrumented")
    arguments = [
        *(f"--add-opens=java.base/{package}=ALL-UNNAMED" for package in OPENED),
        "-XX:TieredStopAtLevel=1",
        "-XX:+UseSerialGC",
        "--enable-native-access=ALL-UNNAMED",
        "-Drobolectric.offline=true",
        f"-Drobolectric.dependency.dir={FOLDER}",
        f"--class-path={joined([compile_tests('views', path), *path])}",
    ]
    (BUILD / "views.arguments").write_text("".join(f'"{argument}"\n' for argument in arguments))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    commands = parser.add_subparsers(required=True)
    for command in [ready, update, check, views]:
        commands.add_parser(command.__name__, help=command.__doc__).set_defaults(command=command)
    parser.parse_args().command()


if __name__ == "__main__":
    main()
