#!/usr/bin/env python3
"""Run a command beside a real adb server that can be lent devices, with no phone.

A device is AOSP's adbd with mksh and toybox in a sandbox; a virtual phone answers its
framework commands. Each connection to ANDROID_CTL_RIG_PORT gets a device of its own for
as long as it stays open. That adbd takes any key, so all of it runs in private namespaces.
"""

import argparse
import itertools
import os
import shutil
import signal
import socketserver
import subprocess
import sys
import tempfile
import threading
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from pathlib import Path

from desktop import desktop_behind
from device import ADBD, Device
from extras import install_rish, install_su, install_termux
from pairing import PairingPeer
from publish import forward_published_port, publish_port

INSIDE = "ANDROID_CTL_RIG_INSIDE"
# The port below each is left free for an emulator's console.
PORTS = itertools.count(6001, 2)


class DeviceServer(socketserver.ThreadingTCPServer):
    daemon_threads = True

    def __init__(self, home: Path, phone_command: Path) -> None:
        super().__init__(("127.0.0.1", 0), DeviceRequests)
        self.home = home
        self.phone_command = phone_command

    def new_device(self) -> Device:
        port = next(PORTS)
        return Device(self.home / str(port), port, self.phone_command)


class DeviceRequests(socketserver.StreamRequestHandler):
    server: DeviceServer

    def handle(self) -> None:
        peer: PairingPeer | None = None
        with ExitStack() as screen, self.server.new_device() as device, ExitStack() as dialog:
            for line in self.rfile:
                answer: object = None
                match line.decode().split():
                    case ["root"]:
                        answer = device.root
                    case ["desktop", api]:
                        answer = screen.enter_context(desktop_behind(device, int(api), self.server.home)).port
                    case ["unplug"]:
                        device.unplug()
                    case ["plug", *uid]:
                        device.plug_in(*uid)
                    case ["move"]:
                        device.move_to(next(PORTS))
                    case ["su", maker, reply]:
                        install_su(device.root, maker, reply)
                    case ["termux"]:
                        install_termux(device.root)
                    case ["rish"]:
                        install_rish(device.root)
                    case ["pairing", code]:
                        # A phone shows one code at a time.
                        dialog.close()
                        peer = PairingPeer(code, guid=f"adb-RIG{device.root.name}-paired")
                        dialog.callback(peer.close)
                        answer = peer.address
                    case ["paired"]:
                        answer = "yes" if peer and peer.host_key else "no"
                self.wfile.write(f"{answer or device.serial}\n".encode())


def missing_parts() -> list[str]:
    programs = ["adb", "bwrap", "ip", "mksh", "toybox", "unshare"]
    missing = [name for name in programs if not shutil.which(name)]
    return missing if ADBD.exists() else [*missing, "adbd"]


def enter_namespaces() -> None:
    isolation = ["--net", "--pid", "--fork", "--kill-child", "--mount-proc"]
    if os.geteuid() != 0:
        isolation.append("--map-root-user")
    os.execvpe("unshare", ["unshare", *isolation, sys.executable, *sys.argv], {**os.environ, INSIDE: "1"})


@contextmanager
def new_home(in_memory: bool) -> Iterator[str]:
    with tempfile.TemporaryDirectory(prefix="android-ctl-rig-", ignore_cleanup_errors=True) as home:
        if in_memory:
            subprocess.run(["mount", "-t", "tmpfs", "-o", "mode=700", "rig", home], check=True)
        try:
            yield home
        finally:
            if in_memory:
                subprocess.run(["umount", "--lazy", home], check=True)


def serve(options: argparse.Namespace) -> int:
    subprocess.run(["ip", "link", "set", "lo", "up"], check=True)
    for name in [name for name in os.environ if name.startswith(("ADB_", "ANDROID_ADB_", "ANDROID_SERIAL"))]:
        del os.environ[name]
    # Without these the server would claim the USB devices of this computer.
    os.environ.update(ADB_USB="0", ADB_MDNS="0", ADB_EMU="0")
    with new_home(options.in_memory) as home, ExitStack() as attached:
        # A home of its own, since it notes there each device that it pairs with.
        subprocess.run(["adb", "start-server"], env={**os.environ, "HOME": home}, capture_output=True, check=True)
        server = DeviceServer(Path(home), options.phone_command.resolve())
        threading.Thread(target=server.serve_forever, daemon=True).start()
        os.environ.update(ANDROID_CTL_RIG_PORT=str(server.server_address[1]), ANDROID_CTL_HOME=f"{home}/state")
        if options.with_device or options.desktop:
            device = attached.enter_context(server.new_device())
        if options.desktop:
            attached.enter_context(desktop_behind(device, options.desktop, server.home))
        forward_published_port()
        with subprocess.Popen(options.command) as command:
            # Ctrl-C is the command's to answer, and it may need the device for that.
            signal.signal(signal.SIGINT, signal.SIG_IGN)
            return command.wait()


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--check", action="store_true", help="only say whether the rig can run here")
    parser.add_argument("--with-device", action="store_true", help="start with one device attached")
    parser.add_argument("--desktop", type=int, metavar="API", help="the same, with the desktop Android as its screen")
    parser.add_argument("--publish", type=int, metavar="PORT", help="let this computer reach a port of the command")
    parser.add_argument("--in-memory", action="store_true", help="keep the devices' files off the disk, for speed")
    parser.add_argument("--phone-command", type=Path, default=Path("target/debug/phone-command"))
    parser.add_argument("command", nargs=argparse.REMAINDER)
    options = parser.parse_args()
    if missing := missing_parts():
        sys.exit(f"the rig lacks {', '.join(missing)}; on Debian 12, run tests/rig/install as root")
    if options.check:
        return 0
    if not options.command or not options.phone_command.is_file():
        parser.error(f"give a command, and build {options.phone_command} first: cargo build --workspace")
    if INSIDE not in os.environ:
        if options.publish:
            publish_port(options.publish)
        enter_namespaces()
    return serve(options)


if __name__ == "__main__":
    sys.exit(main())
