"""The files in jars.txt, fetched from Maven Central or npm once and checked against their digests."""

import hashlib
import os
import urllib.request
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

HOME = Path(__file__).resolve().parent.parent
BUILD = Path(os.environ.get("CARGO_TARGET_DIR", HOME.parent / "target")).resolve() / "device-helper"
FOLDER = BUILD / "jars"
CENTRAL = "https://repo.maven.apache.org/maven2"
NPM = "https://registry.npmjs.org"


def fetch(coordinates: str, digest: str) -> Path:
    group, artifact, version, extension = [*coordinates.split(":"), "jar"][:4]
    file = FOLDER / f"{artifact}-{version}.{extension}"
    if not file.exists():
        FOLDER.mkdir(parents=True, exist_ok=True)
        folder = (
            f"{NPM}/{artifact}/-" if group == "npm" else f"{CENTRAL}/{group.replace('.', '/')}/{artifact}/{version}"
        )
        address = f"{folder}/{file.name}"
        partial, _ = urllib.request.urlretrieve(address, file.with_suffix(f".{os.getpid()}.part"))
        with open(partial, "rb") as content:
            if hashlib.file_digest(content, "sha256").hexdigest() != digest:
                raise SystemExit(f"{address} does not have the digest in jars.txt")
        Path(partial).replace(file)
    return file


def for_use(use: str) -> list[Path]:
    lines = (line.split() for line in (HOME / "jars.txt").read_text().splitlines() if line and line[0] != "#")
    wanted = [(coordinates, digest) for uses, coordinates, digest in lines if use in uses.split(",")]
    if not wanted:
        raise SystemExit(f"jars.txt lists nothing for {use}")
    with ThreadPoolExecutor(4) as pool:
        return list(pool.map(lambda jar: fetch(*jar), wanted))
