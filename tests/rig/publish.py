"""Letting a browser outside the rig's network namespace reach one port of a command inside it."""

import os
import socket
import threading
from contextlib import suppress

LISTENER = "ANDROID_CTL_RIG_LISTENER"


def publish_port(port: int) -> None:
    """Call this outside. A socket stays in the namespace where it was made."""
    try:
        listener = socket.create_server(("127.0.0.1", port))
    except OSError as error:
        raise SystemExit(f"port {port} cannot be published: {error.strerror}") from None
    listener.set_inheritable(True)
    os.environ[LISTENER] = str(listener.detach())


def forward_published_port() -> None:
    """Call this inside."""
    if descriptor := os.environ.pop(LISTENER, None):
        threading.Thread(target=accept, args=[socket.socket(fileno=int(descriptor))], daemon=True).start()


def accept(listener: socket.socket) -> None:
    while True:
        outside, _ = listener.accept()
        try:
            inside = socket.create_connection(listener.getsockname())
        except OSError:
            outside.close()
            continue
        for ends in [(outside, inside), (inside, outside)]:
            threading.Thread(target=copy, args=ends, daemon=True).start()


def copy(source: socket.socket, sink: socket.socket) -> None:
    with suppress(OSError):
        sink.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
        while block := source.recv(1 << 16):
            sink.sendall(block)
    with suppress(OSError):
        sink.shutdown(socket.SHUT_WR)
