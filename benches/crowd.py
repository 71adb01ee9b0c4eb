"""50 HTTP clients on 8 devices for a minute: replies, input and memory. `benches/run` starts this on the rig."""

import itertools
import json
import subprocess
import sys
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack
from http.client import HTTPConnection
from pathlib import Path
from typing import Any

from bulk import lease

CLIENTS, DEVICES, SECONDS = 50, 8, 60
# Until then, connections, shells and the 10 s of replies that are kept for resuming are still building up.
WARM_UP = 20
READS_PER_FILL = 4
STATELESS = "2026-07-28"
INPUTS = "data/local/tmp/inputs"


class Client:
    """Half have a session and half are stateless. All count their ids from the same number."""

    def __init__(self, address: str, token: str, serial: str, is_stateless: bool) -> None:
        self.link, self.path, self.ids = HTTPConnection(address), f"/mcp?device={serial}", itertools.count()
        self.headers = {"Authorization": f"Bearer {token}", "Content-Type": "application/json"}
        self.headers["Accept"] = "application/json, text/event-stream"
        self.meta: dict[str, object] = {}
        if is_stateless:
            self.headers["MCP-Protocol-Version"] = STATELESS
            self.meta["io.modelcontextprotocol/protocolVersion"] = STATELESS
            self.meta["io.modelcontextprotocol/clientCapabilities"] = {}
        else:
            about = {"name": "bench", "version": "1"}
            self.request("initialize", {"protocolVersion": "2025-11-25", "capabilities": {}, "clientInfo": about})

    def request(self, method: str, params: dict[str, Any]) -> Any:
        message = {"jsonrpc": "2.0", "id": next(self.ids), "method": method, "params": {**params, "_meta": self.meta}}
        routing = {"Mcp-Method": method, "Mcp-Name": params["name"]} if self.meta else {}
        self.link.request("POST", self.path, json.dumps(message).encode(), self.headers | routing)
        response = self.link.getresponse()
        if session := response.getheader("Mcp-Session-Id"):
            self.headers["Mcp-Session-Id"] = session
        [reply] = [json.loads(line[6:]) for line in response.read().splitlines() if line.startswith(b"data: {")]
        assert reply["id"] == message["id"], reply
        return reply["result"]

    def call(self, tool: str, **arguments: str) -> str:
        return str(self.request("tools/call", {"name": tool, "arguments": arguments})["content"][0]["text"])


def work(client: Client, number: int, hardware: str, until: float) -> tuple[list[str], list[str]]:
    """The texts that it typed, and the replies that were not what it asked for."""
    typed: list[str] = []
    wrong = []
    while time.monotonic() < until:
        typed.append(text := f"client{number:02}round{len(typed):04}")
        reply = client.call("fill", target="id=email", text=text)
        if not (reply.startswith("verified (text-read-back)") and f'"{text}"' in reply):
            wrong.append(reply)
        for read in range(READS_PER_FILL):
            reply = client.call("shell", command=f"echo {text}.{read}; cat /data/serialno")
            if f"{text}.{read}\n" not in reply or hardware not in reply:
                wrong.append(reply)
    return typed, wrong


def record_input(root: Path) -> None:
    program = root / "system/bin/input"
    program.unlink()
    program.write_text(f'#!/system/bin/sh\necho "$*" >> /{INPUTS}\nexec -a input phone-command "$@"\n')
    program.chmod(0o755)


def is_in_order(root: Path, typed: list[str]) -> bool:
    """Whether the device got these texts and no others, each after a clearing of its own."""
    inputs = (root / INPUTS).read_text().splitlines()
    clearings, texts = inputs[0::2], inputs[1::2]
    alternates = len(clearings) == len(texts) and all(line.startswith("keyevent ") for line in clearings)
    return alternates and sorted(texts) == sorted(f"text {text}" for text in typed)


def resident_mb(pid: int) -> float:
    return int(Path(f"/proc/{pid}/status").read_text().split("VmRSS:")[1].split()[0]) * 1024 / 1e6


def main(ours: str) -> int:
    with ExitStack() as stack:
        serials, roots = zip(*(lease(stack) for _ in range(DEVICES)), strict=True)
        command = [ours, "--device", ",".join(serials), "--timeout", "60s", "--route", "shell"]
        for words in [["launch", "com.example.shop"], ["fill", "id=email", "somebody"]]:
            subprocess.run([*command, *words], check=True, stdout=subprocess.DEVNULL)
        for root in roots:
            record_input(root)
        server = subprocess.Popen([*command, "mcp", "--http", "0", "--allow-shell"], stderr=subprocess.PIPE, text=True)
        stack.enter_context(server)
        stack.callback(server.terminate)
        assert server.stderr
        address = server.stderr.readline().split("/")[2]
        token = subprocess.check_output([ours, "serve", "token"], text=True).strip()

        until, memory, jobs = time.monotonic() + SECONDS, [], []
        with ThreadPoolExecutor(CLIENTS) as pool:
            for number in range(CLIENTS):
                client = Client(address, token, serials[number % DEVICES], is_stateless=number >= CLIENTS // 2)
                hardware = (roots[number % DEVICES] / "data/serialno").read_text()
                jobs.append(pool.submit(work, client, number, hardware, until))
            while time.monotonic() < until:
                memory.append(resident_mb(server.pid))
                time.sleep(1)
        typed, wrong = zip(*(job.result() for job in jobs), strict=True)
        whole = sum(is_in_order(root, [*itertools.chain(*typed[at::DEVICES])]) for at, root in enumerate(roots))

    fills, faults = sum(map(len, typed)), [*itertools.chain(*wrong)]
    early, late = max(memory[:WARM_UP]), max(memory[WARM_UP:])
    results = [
        (not faults, f"{fills} fills and {fills * READS_PER_FILL} reads: {len(faults)} wrong replies {faults[:1]}"),
        (whole == DEVICES, f"{whole} of {DEVICES} devices got exactly their own input, with none interleaved"),
        (late < early * 1.1, f"{early:.1f} MB in the first {WARM_UP} s, {late:.1f} MB after (target: within 10%)"),
    ]
    for is_met, text in results:
        print("met   " if is_met else "MISSED", text)
    return 0 if all(is_met for is_met, _ in results) else 1


if __name__ == "__main__":
    sys.exit(main(sys.argv[1]))
