"""The tools that are MCP servers."""

import json
import os
import re
import subprocess
from collections.abc import Mapping
from pathlib import Path
from typing import Any

from tools import Blind, Tool


class Client:
    def __init__(self, command: list[str], environment: Mapping[str, str]) -> None:
        pipe, variables = subprocess.PIPE, {**os.environ, **environment}
        self.server = subprocess.Popen(command, stdin=pipe, stdout=pipe, stderr=subprocess.DEVNULL, env=variables)
        client = {"name": "bench", "version": "1"}
        self.request("initialize", {"protocolVersion": "2025-06-18", "capabilities": {}, "clientInfo": client})
        self.send({"method": "notifications/initialized"})

    def send(self, message: Mapping[str, object]) -> None:
        assert self.server.stdin
        self.server.stdin.write(json.dumps({"jsonrpc": "2.0", **message}).encode() + b"\n")
        self.server.stdin.flush()

    def request(self, method: str, parameters: Mapping[str, object]) -> dict[str, Any]:
        assert self.server.stdout
        self.send({"id": 1, "method": method, "params": parameters})
        return dict(json.loads(self.server.stdout.readline())["result"])

    def call(self, name: str, **arguments: object) -> str:
        result = self.request("tools/call", {"name": name, "arguments": arguments})
        text = "\n".join(part["text"] for part in result["content"] if part["type"] == "text")
        assert not result.get("isError"), text
        return text

    def close(self) -> None:
        self.server.terminate()
        self.server.communicate()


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
