"""The same five things, done with each tool. Each method returns the text that a model would have to read."""

import re
import subprocess
from abc import ABC, abstractmethod
from xml.etree import ElementTree

import adbutils
import uiautomator2


class CannotError(Exception):
    """The tool has no way to do that here."""


class Tool(ABC):
    def command(self) -> str:
        raise CannotError("it has no shell")

    @abstractmethod
    def read(self) -> str: ...

    @abstractmethod
    def screenshot(self) -> str: ...

    @abstractmethod
    def tap(self, label: str) -> str:
        """With whatever it takes to see the result."""

    @abstractmethod
    def fill(self, label: str, text: str) -> str: ...

    @abstractmethod
    def press(self, key: str) -> str: ...

    def verified_tap(self, label: str) -> str:
        return self.tap(label)

    def close(self) -> None:  # noqa: B027
        """Most have nothing to end."""


class Blind(Tool):
    """A tool that acts on points and reports nothing, so that its caller reads the screen after each action."""

    seen = ""

    @abstractmethod
    def dump(self) -> str: ...

    @abstractmethod
    def touch(self, x: int, y: int) -> str: ...

    @abstractmethod
    def type(self, text: str) -> str: ...

    @abstractmethod
    def key(self, key: str) -> str: ...

    def locate(self, label: str) -> tuple[int, int]:
        root = ElementTree.fromstring(self.seen[: self.seen.rindex("</hierarchy>")] + "</hierarchy>")
        node = next(node for node in root.iter("node") if node.get("text") == label)
        left, top, right, bottom = map(int, re.findall(r"\d+", node.attrib["bounds"]))
        return (left + right) // 2, (top + bottom) // 2

    def read(self) -> str:
        self.seen = self.dump()
        return self.seen

    def tap(self, label: str) -> str:
        return self.touch(*self.locate(label)) + self.read()

    def verified_tap(self, label: str) -> str:
        return self.read() + self.tap(label)

    def fill(self, label: str, text: str) -> str:
        return self.touch(*self.locate(label)) + self.type(text) + self.read()

    def press(self, key: str) -> str:
        return self.key(key.upper()) + self.read()


class Adb(Blind):
    def __init__(self, serial: str) -> None:
        self.serial = serial

    def run(self, *arguments: str) -> bytes:
        return subprocess.check_output(["adb", "-s", self.serial, *arguments], stdin=subprocess.DEVNULL)

    def shell(self, *words: str) -> str:
        return self.run("shell", *words).decode()

    def command(self) -> str:
        return self.shell("/system/bin/echo", "hi")

    def dump(self) -> str:
        return self.run("exec-out", "uiautomator", "dump", "/dev/tty").decode()

    def screenshot(self) -> str:
        assert self.run("exec-out", "screencap", "-p").startswith(b"\x89PNG")
        return ""

    def touch(self, x: int, y: int) -> str:
        return self.shell("input", "tap", str(x), str(y))

    def type(self, text: str) -> str:
        return self.shell("input", "text", text)

    def key(self, key: str) -> str:
        return self.shell("input", "keyevent", key)


class Adbutils(Adb):
    def __init__(self, serial: str) -> None:
        self.device = adbutils.adb.device(serial)

    def shell(self, *words: str) -> str:
        return str(self.device.shell(list(words)))

    def dump(self) -> str:
        return str(self.device.dump_hierarchy())

    def screenshot(self) -> str:
        self.device.screenshot(error_ok=False)
        return ""


class Uiautomator2(Blind):
    def __init__(self, serial: str) -> None:
        self.device = uiautomator2.connect(serial)

    def command(self) -> str:
        return str(self.device.shell(["/system/bin/echo", "hi"]).output)

    def dump(self) -> str:
        return str(self.device.dump_hierarchy())

    def screenshot(self) -> str:
        self.device.screenshot()
        return ""

    def touch(self, x: int, y: int) -> str:
        self.device.click(x, y)
        return ""

    def type(self, text: str) -> str:
        self.device.send_keys(text)
        return ""

    def key(self, key: str) -> str:
        self.device.press(key.lower())
        return ""

    def close(self) -> None:
        self.device.stop_uiautomator()
