"""The least that an MCP client on stdio needs, so that it adds little to a time."""

import json
import os
import subprocess
from collections.abc import Mapping
from typing import Any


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
