"""Measure android-ctl beside its peers and check each target. `benches/run` starts this on the rig."""

import json
import os
import statistics
import subprocess
import sys
import time
from pathlib import Path

import adbutils

MCP_STARTS = 15
COMMAND_RUNS = 101


def adbutils_ms() -> float:
    device = adbutils.adb.device()
    times = []
    for _ in range(COMMAND_RUNS):
        start = time.perf_counter()
        output = device.shell(["/system/bin/echo", "hi"])
        times.append((time.perf_counter() - start) * 1000)
        assert output == "hi"
    return statistics.median(times)


def start_to_tool_list(command: list[str]) -> tuple[float, float]:
    """Milliseconds from starting a server to its tool list, and its peak memory by then in MB."""
    hello = {"protocolVersion": "2025-06-18", "capabilities": {}, "clientInfo": {"name": "bench", "version": "1"}}
    rounds: list[list[dict[str, object]]] = [
        [{"id": 1, "method": "initialize", "params": hello}],
        [{"method": "notifications/initialized"}, {"id": 2, "method": "tools/list"}],
    ]
    environment = {**os.environ, "MOBILEMCP_DISABLE_TELEMETRY": "1"}
    start = time.perf_counter()
    pipe = subprocess.PIPE
    with subprocess.Popen(command, stdin=pipe, stdout=pipe, stderr=subprocess.DEVNULL, env=environment) as server:
        assert server.stdin and server.stdout
        for messages in rounds:
            server.stdin.writelines(json.dumps({"jsonrpc": "2.0", **message}).encode() + b"\n" for message in messages)
            server.stdin.flush()
            reply = server.stdout.readline()
        elapsed = (time.perf_counter() - start) * 1000
        assert json.loads(reply)["result"]["tools"]
        peak_kib = Path(f"/proc/{server.pid}/status").read_text().split("VmHWM:")[1].split()[0]
        server.kill()
    return elapsed, int(peak_kib) * 1024 / 1e6


def mcp_medians(command: list[str]) -> tuple[float, float]:
    times, memory = zip(*(start_to_tool_list(command) for _ in range(MCP_STARTS)), strict=True)
    return statistics.median(times), statistics.median(memory)


def main(target: Path) -> int:
    ours = json.loads(subprocess.check_output([target / "release/android-ctl-benches"]))
    resident, connection, small, large = (ours[name] for name in ["resident", "connection", "small", "large"])
    peer = adbutils_ms()
    start, memory = mcp_medians([str(target / "release/android-ctl"), "mcp"])
    mobile_mcp = target / "peers/node_modules/@mobilenext/mobile-mcp/lib/index.js"
    peer_start, peer_memory = mcp_medians(["node", str(mobile_mcp)])
    results = [
        (peer / resident >= 5, f"echo: {resident:.2f} ms; adbutils {peer:.2f} ms, {peer / resident:.1f}x (target: 5x)"),
        (resident < connection, f"echo on a new connection: {connection:.2f} ms (target: slower than the above)"),
        (
            peer_start / start >= 20,
            f"MCP start: {start:.1f} ms; mobile-mcp {peer_start:.0f} ms, {peer_start / start:.0f}x (target: 20x)",
        ),
        (memory < 20, f"MCP memory: {memory:.1f} MB; mobile-mcp {peer_memory:.0f} MB (target: under 20 MB)"),
        (small < 5, f"2,000 nodes parsed and outlined: {small:.2f} ms (target: under 5 ms)"),
        (large / small < 13, f"20,000 nodes: {large:.1f} ms, {large / small:.1f}x that (target: about 10x)"),
        (ours["jpeg"] < 25, f"a raw frame as a 1024 px JPEG: {ours['jpeg']:.1f} ms (target: under 25 ms)"),
    ]
    for is_met, text in results:
        print("met   " if is_met else "MISSED", text)
    return 0 if all(is_met for is_met, _ in results) else 1


if __name__ == "__main__":
    sys.exit(main(Path(sys.argv[1])))
