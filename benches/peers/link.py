"""A relay between the adb server and a device's adbd, which counts traffic and can delay them as Wi-Fi does."""

import socket
import struct
import subprocess
import threading
import time
from queue import SimpleQueue

# Not a loopback address, so that tools which adapt to a network do. It exists only in the rig's own namespace.
ADDRESS = "192.0.2.1"
# An adb packet's command, and the length of its data.
HEADER = struct.Struct("<4s8xI8x")
# One byte for a shell's input, which only carries TCP's acknowledgement.
LARGEST_FILLER = 6


class Link:
    def __init__(self, device_port: int) -> None:
        subprocess.run(["ip", "address", "add", f"{ADDRESS}/32", "dev", "lo"], check=True)
        self.round_trip_ms = 0.0
        self.bytes = 0
        # Channels opened, and writes to them.
        self.requests = 0
        self.device_port = device_port
        self.listener = socket.create_server((ADDRESS, 0))
        self.serial = f"{ADDRESS}:{self.listener.getsockname()[1]}"
        threading.Thread(target=self.accept, daemon=True).start()

    def accept(self) -> None:
        while True:
            server, _ = self.listener.accept()
            device = socket.create_connection(("127.0.0.1", self.device_port))
            for source, sink in [(server, device), (device, server)]:
                sink.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
                under_way: SimpleQueue[tuple[float, bytes]] = SimpleQueue()
                threading.Thread(target=self.take, args=(source, sink is device, under_way), daemon=True).start()
                threading.Thread(target=self.give, args=(sink, under_way), daemon=True).start()

    def take(self, source: socket.socket, is_to_device: bool, under_way: SimpleQueue[tuple[float, bytes]]) -> None:
        packets = source.makefile("rb")
        while header := packets.read(HEADER.size):
            kind, length = HEADER.unpack(header)
            packet = header + packets.read(length)
            self.bytes += len(packet)
            self.requests += is_to_device and (kind == b"OPEN" or (kind == b"WRTE" and length > LARGEST_FILLER))
            under_way.put((time.perf_counter() + self.round_trip_ms / 2000, packet))

    @staticmethod
    def give(sink: socket.socket, under_way: SimpleQueue[tuple[float, bytes]]) -> None:
        while True:
            due, block = under_way.get()
            if (left := due - time.perf_counter()) > 0:
                time.sleep(left)
            sink.sendall(block)
