"""The tools that are MCP servers."""

import re
from pathlib import Path

from mcp_client import Client
from tools import Blind, Tool


class AndroidCtl(Tool):
    def __init__(self, target: Path, serial: str, route: str) -> None:
        options = ["--device", serial, "--route", route, "--safety", "permissive", "--allow-shell"]
        self.client = Client([str(target / "release/android-ctl"), "mcp", *options], {})

    def command(self) -> str:
        return self.client.call("shell", command="echo hi")

    def read(self) -> str:
        return self.client.call("screen")

    def screenshot(self) -> str:
        return self.client.call("screenshot")

    def tap(self, label: str) -> str:
        text = self.client.call("tap", target=label)
        assert text.startswith("verified"), text
        return text

    def fill(self, label: str, text: str) -> str:
        return self.client.call("fill", target=label, text=text)

    def press(self, key: str) -> str:
        return self.client.call("press_key", key=key)

    def close(self) -> None:
        self.client.close()


class MobileMcp(Blind):
    def __init__(self, target: Path, serial: str, is_legacy: bool) -> None:
        program = target / "peers/node_modules/@mobilenext/mobile-mcp/lib/index.js"
        environment = {"MOBILEMCP_DISABLE_TELEMETRY": "1", "MOBILEMCP_LEGACY_ROBOT": str(int(is_legacy))}
        self.client, self.serial = Client(["node", str(program)], environment), serial

    def call(self, name: str, **arguments: object) -> str:
        return self.client.call(f"mobile_{name}", device=self.serial, **arguments)

    def dump(self) -> str:
        return self.call("list_elements_on_screen")

    def locate(self, label: str) -> tuple[int, int]:
        found = re.search(rf'text="{re.escape(label)}".* at=(\d+),(\d+) size=(\d+)x(\d+)', self.seen)
        assert found, self.seen
        x, y, width, height = map(int, found.groups())
        return x + width // 2, y + height // 2

    def screenshot(self) -> str:
        return self.call("take_screenshot")

    def touch(self, x: int, y: int) -> str:
        return self.call("click_on_screen_at_coordinates", x=x, y=y)

    def type(self, text: str) -> str:
        return self.call("type_keys", text=text, submit=False)

    def key(self, key: str) -> str:
        return self.call("press_button", button=key)

    def close(self) -> None:
        self.client.close()
