"""Every way to install android-ctl, each into an empty folder. As a program, it does them all in the given folder."""

import json
import subprocess
import sys
from pathlib import Path

ROOT = Path(__file__).parents[2]
GIT = ROOT.as_uri()

RUST_PROGRAM = """
[package]
name = "sign-in"
edition = "2024"

[dependencies]
android-ctl-core = {{ git = "{git}" }}
android-ctl-virtual = {{ git = "{git}" }}
tokio = {{ version = "1", features = ["macros", "rt"] }}
"""


def run(folder, *command):
    folder.mkdir(parents=True, exist_ok=True)
    subprocess.run(command, cwd=folder, check=True)


def pip(folder, source):
    run(folder, sys.executable, "-m", "venv", "--without-pip", ".")
    run(folder, sys.executable, "-m", "pip", "--python", "bin/python", "install", "-q", "--no-cache-dir", source)


def npm(folder, source):
    folder.mkdir(parents=True)
    (folder / "package.json").write_text(json.dumps({"private": True}))
    run(folder, "npm", "install", "--no-audit", "--no-fund", source)


def packed(home, packages):
    pip(home / "wheel", next(packages.glob("*.whl")))
    npm(home / "tarball", next(packages.glob("*.tgz")))


def rust_program(folder):
    (folder / "src").mkdir(parents=True)
    (folder / "Cargo.toml").write_text(RUST_PROGRAM.format(git=GIT))
    example = (ROOT / "examples/rust/sign_in.rs").read_text()
    virtual = "Device::new(VirtualPhone::default(), Options::default())"
    is_virtual = 'std::env::var("ANDROID_CTL_DEVICE").unwrap() == "virtual"'
    either = f"if {is_virtual} {{ {virtual} }} else {{ Device::connect().await? }}"
    (folder / "src/main.rs").write_text(example.replace(virtual, either))
    run(folder, "cargo", "install", "--path", ".", "--root", ".")


def everything(home):
    packages = home / "packages"
    run(ROOT, "maturin", "build", "--release", "--out", packages)
    run(ROOT, "npm", "pack", "--pack-destination", packages)
    packed(home, packages)
    pip(home / "pip-git", f"git+{GIT}")
    npm(home / "npm-git", f"git+{GIT}")
    run(home / "cargo-git", "cargo", "install", "--locked", "--git", GIT, "--root", ".", "android-ctl")
    rust_program(home / "rust-git")


if __name__ == "__main__":
    everything(Path(sys.argv[1]))
