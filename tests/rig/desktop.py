"""The desktop Androids that devices of the rig can have as their screens."""

import os
import shutil
import socket
import subprocess
import tempfile
import threading
from collections import defaultdict
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from device import Device, adb, wait_until

JAVA = os.environ.get("ANDROID_CTL_TEST_JAVA", "java")
BUILD = Path(os.environ.get("CARGO_TARGET_DIR", Path(__file__).resolve().parents[2] / "target")) / "device-helper"
APK = "data/local/tmp/ApiDemos.apk"


class Desktop:
    """One Java process, which ends when this process does."""

    def __init__(self, api: int, home: Path) -> None:
        arguments = BUILD / "desktop.arguments"
        if not arguments.exists():
            raise SystemExit("run `device-helper/tools/build.py desktop` first")
        self.api = api
        # Robolectric unpacks 200 MB, which a JVM that is killed would leave in the system's temporary folder.
        scratch = tempfile.mkdtemp(prefix="java-", dir=home)
        # In a session of its own, so that Ctrl-C reaches only the command.
        self.process = subprocess.Popen(
            [JAVA, f"-Djava.io.tmpdir={scratch}", f"@{arguments}", str(api)],
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            text=True,
            start_new_session=True,
        )
        lines = self.process.stdout or iter(())
        port = next((line.split()[1] for line in lines if line.startswith("port ")), None)
        if port is None:
            raise SystemExit("the desktop Android did not start")
        self.port = int(port)
        # Apps print, and would stall on a full pipe.
        threading.Thread(target=lambda: sum(1 for _ in lines), daemon=True).start()

    def ask(self, *words: str) -> str:
        with socket.create_connection(("127.0.0.1", self.port)) as link:
            link.sendall("\t".join(["test", *words]).encode() + b"\n")
            return link.makefile().read()

    def attach_to(self, device: Device) -> None:
        wait_until(lambda: "helpers 0" in self.ask("state"), "a helper of the last device has not ended")
        self.ask("reset", str(device.root))
        shutil.copyfile(BUILD / "ApiDemos.apk", device.root / APK)
        said = adb("-s", device.serial, "shell", f"attach-desktop {self.port} {self.api} /{APK} 2>&1; rm /{APK}")
        if said:
            raise SystemExit(f"the desktop Android could not be attached: {said}")


# Starting one takes seconds, so those that no device is using are kept.
IDLE: defaultdict[int, list[Desktop]] = defaultdict(list)


@contextmanager
def desktop_behind(device: Device, api: int, home: Path) -> Iterator[Desktop]:
    try:
        desktop = IDLE[api].pop()
    except IndexError:
        desktop = Desktop(api, home)
    desktop.attach_to(device)
    yield desktop
    if desktop.process.poll() is None:
        IDLE[api].append(desktop)
