"""An errand in ApiDemos, and each way of doing its steps."""

import os
import socket
import subprocess
from abc import ABC, abstractmethod
from dataclasses import dataclass
from pathlib import Path

from mcp_client import Client

import android_ctl

APP = "io.appium.android.apis"
LIST = "id=android:id/list"


@dataclass(frozen=True)
class Step:
    verb: str
    target: str = ""
    result: str = ""
    """The label that should appear, or for a fill its text. A `check` should turn its target on."""

    def call(self) -> tuple[str, dict[str, str], dict[str, str]]:
        """The operation, its required parameters and its optional ones."""
        expect = {"expect": self.result}
        return {
            "launch": ("launch_app", {"package": self.target}, expect),
            "read": ("screen", {}, {}),
            "tap": ("tap", {"target": self.target}, expect),
            "check": ("tap", {"target": self.target}, {}),
            "back": ("press_key", {"key": "back"}, expect),
            "scroll": ("scroll", {}, {}),
            "fill": ("fill", {"target": self.target, "text": self.result}, {}),
        }[self.verb]


ERRAND = [
    Step("launch", APP, "Accessibility"),
    Step("read"),
    Step("tap", "Views", "Auto Complete"),
    Step("tap", "Controls", "1. Light Theme"),
    Step("tap", "1. Light Theme", "Checkbox 1"),
    Step("read"),
    Step("check", "Checkbox 1"),
    Step("check", "RadioButton 2"),
    Step("check", "Star"),
    Step("check", f"id={APP}:id/toggle1"),
    Step("tap", "Mercury", "Earth"),
    Step("tap", "Earth", "Checkbox 1"),
    Step("back", "", "1. Light Theme"),
    Step("back", "", "Auto Complete"),
    Step("scroll", LIST, "Layouts"),
    Step("scroll", LIST, "Rating Bar"),
    Step("scroll", LIST, "Spinner"),
    Step("scroll", LIST, "TextFields"),
    Step("tap", "TextFields", "hint text"),
    Step("fill", f"id={APP}:id/edit", "Ann Example"),
    Step("fill", f"id={APP}:id/edit2", "4711"),
    Step("read"),
]


class Desktop:
    """A device of the rig whose screen is the desktop Android. It is attached until this process ends."""

    def __init__(self, api: int) -> None:
        self.rig = socket.create_connection(("127.0.0.1", int(os.environ["ANDROID_CTL_RIG_PORT"]))).makefile("rw")
        self.serial = self.ask_rig("serial")
        self.port = int(self.ask_rig(f"desktop {api}"))

    def ask_rig(self, request: str) -> str:
        print(request, file=self.rig, flush=True)
        return self.rig.readline().strip()

    def ask(self, *words: str) -> str:
        with socket.create_connection(("127.0.0.1", self.port)) as link:
            link.sendall("\t".join(["test", *words]).encode() + b"\n")
            code, _, answer = link.makefile().read().partition("\n")
        assert code == "0", answer
        return answer


class Driver(ABC):
    @abstractmethod
    def do(self, step: Step) -> str:
        """Fails unless the step had its effect. Returns the text that a model would have to read."""

    @abstractmethod
    def close(self) -> None:
        """Frees UiAutomation for the next."""


def checked(step: Step, text: str) -> str:
    assert step.verb == "read" or text.startswith("verified"), f"{step}: {text}"
    return text


class OverMcp(Driver):
    def __init__(self, binary: Path, serial: str) -> None:
        self.client = Client([str(binary), "mcp", "--device", serial, "--route", "helper"], {})

    def do(self, step: Step) -> str:
        name, required, optional = step.call()
        return checked(step, self.client.call(name, **required, **optional))

    def close(self) -> None:
        self.client.close()


class FromPython(Driver):
    def __init__(self, serial: str) -> None:
        self.device = android_ctl.connect(serial, route="helper")

    def do(self, step: Step) -> str:
        name, required, optional = step.call()
        return checked(step, str(getattr(self.device, name)(*required.values(), **optional)))

    def close(self) -> None:
        self.device.close()


class FromCommandLine(Driver):
    def __init__(self, binary: Path, serial: str) -> None:
        self.command = [str(binary), "--device", serial, "--route", "helper"]

    def do(self, step: Step) -> str:
        name, required, optional = step.call()
        flags = [f"--{flag}={value}" for flag, value in optional.items()]
        return checked(step, subprocess.check_output([*self.command, name, *required.values(), *flags], text=True))

    def close(self) -> None:
        subprocess.run([*self.command, "release_ui"], check=True, capture_output=True)


class Watched(FromCommandLine):
    """Meanwhile another process takes frames as the dashboard does."""

    def __init__(self, binary: Path, serial: str, watched_serial: str) -> None:
        super().__init__(binary, serial)
        follow = ["--device", watched_serial, "--no-warm", "follow-screen", "--rate=20", "--format=ndjson"]
        self.watcher = subprocess.Popen([binary, *follow], stdout=subprocess.DEVNULL)

    def close(self) -> None:
        assert self.watcher.poll() is None, "the frames have stopped"
        self.watcher.terminate()
        self.watcher.wait()
        super().close()


class UiAutomator(Driver):
    """It runs inside the desktop Android, so it pays for no link."""

    def __init__(self, desktop: Desktop) -> None:
        self.desktop = desktop
        desktop.ask("androidx-connect")

    def do(self, step: Step) -> str:
        return self.desktop.ask("androidx-step", step.verb, step.target, step.result)

    def close(self) -> None:
        self.desktop.ask("androidx-close")
