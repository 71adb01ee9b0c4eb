"""One sandboxed adbd."""

import errno
import platform
import shutil
import socket
import struct
import subprocess
import tempfile
import time
from collections.abc import Callable
from pathlib import Path
from typing import Self

from extras import PROGRAMS, PROGRAMS_INSIDE

ADBD = Path("/opt/android-ctl-rig/adbd")
FRAMEWORK = ["am", "cmd", "dumpsys", "getprop", "input", "logcat", "pm", "screencap", "uiautomator", "wm"]
FRAMEWORK += ["app_process", "bugreportz", "date", "df", "ip", "log", "ps", "reboot", "run-as", "screenrecord"]
FRAMEWORK += ["attach-desktop", "device_config", "restorecon", "rish-client", "setprop", "settings"]
FRAMEWORK += ["content", "perfetto", "shizuku_server", "svc"]
FOLDERS = ["data/data", "data/local/tmp", "data/user/0", "etc", "storage/emulated/0/Download", "system/bin"]
FOLDERS += ["data/misc/perfetto-traces"]
SOCKET_CALL = {"x86_64": 41, "aarch64": 198}
SHELL_UID = "2000"


def adb(*arguments: str) -> str:
    done = subprocess.run(["adb", *arguments], stdin=subprocess.DEVNULL, capture_output=True, text=True, check=False)
    return done.stdout.strip()


def wait_until(holds: Callable[[], bool], what: str) -> None:
    give_up = time.monotonic() + 30
    while not holds():
        if time.monotonic() > give_up:
            raise TimeoutError(what)
        time.sleep(0.01)


def filter_without_vsock() -> bytes:
    """A seccomp program. adbd also listens on vsock, which a network namespace does not contain."""

    def instruction(code: int, operand: int, skip_unless_equal: int = 0) -> bytes:
        return struct.pack("=HBBI", code, 0, skip_unless_equal, operand)

    read_word, compare, finish = 0x20, 0x15, 0x06
    call_number, first_argument = 0, 16
    return (
        instruction(read_word, first_argument)
        + instruction(compare, socket.AF_VSOCK, skip_unless_equal=3)
        + instruction(read_word, call_number)
        + instruction(compare, SOCKET_CALL[platform.machine()], skip_unless_equal=1)
        + instruction(finish, 0x0005_0000 + errno.EAFNOSUPPORT)
        + instruction(finish, 0x7FFF_0000)
    )


class Device:
    def __init__(self, root: Path, port: int, phone_command: Path) -> None:
        self.root = root
        self.port = port
        self.serial = f"127.0.0.1:{port}"
        self.programs = {"adbd": ADBD, "phone-command": phone_command}
        borrowed = {"sh": "mksh", "toybox": "toybox", "unshare": "unshare"}
        self.programs |= {name: Path(shutil.which(program) or "") for name, program in borrowed.items()}
        self.daemon: subprocess.Popen[bytes] | None = None

    def __enter__(self) -> Self:
        self.make_files()
        self.plug_in()
        adb("connect", self.serial)
        wait_until(self.is_online, f"adb did not connect to {self.serial}")
        return self

    def __exit__(self, *_: object) -> None:
        adb("disconnect", self.serial)
        self.unplug()
        shutil.rmtree(self.root, ignore_errors=True)

    def make_files(self) -> None:
        for folder in FOLDERS:
            (self.root / folder).mkdir(parents=True)
        (self.root / "bin").symlink_to("system/bin")
        (self.root / "sdcard").symlink_to("/storage/emulated/0")
        (self.root / "system/build.prop").write_text("ro.build.type=user\n")
        (self.root / "data/serialno").write_text(f"RIG{self.port}")
        # The shell user owns the whole tree, so it is the owner who must not read these.
        (self.root / "data/data").chmod(0o000)
        (self.root / "data").chmod(0o311)
        # /system is read-only inside, so the sandbox cannot make these mount points itself.
        for name in self.programs:
            (self.root / "system/bin" / name).touch()
        (self.root / "etc/passwd").write_text(f"root::0:0::/:\nshell::{SHELL_UID}:{SHELL_UID}::/:/system/bin/sh\n")
        (self.root / "etc/group").write_text("root::0:\n")
        toys = subprocess.check_output(["toybox"], text=True).split()
        links = dict.fromkeys(toys, "toybox") | dict.fromkeys(FRAMEWORK, "phone-command")
        for name in links.keys() - self.programs.keys() - {"su"}:
            (self.root / "system/bin" / name).symlink_to(links[name])

    def is_online(self) -> bool:
        return adb("-s", self.serial, "get-state") == "device"

    def is_listening(self) -> bool:
        with socket.socket() as probe:
            return probe.connect_ex(("127.0.0.1", self.port)) == 0

    def plug_in(self, uid: str = SHELL_UID) -> None:
        environment = {
            "PATH": "/system/bin",
            "TMPDIR": "/data/local/tmp",
            "ADBD_PORT": str(self.port),
            "LD_LIBRARY_PATH": f"/usr/lib/{platform.machine()}-linux-gnu/android",
        }
        # What was built can run on the phone, by the path that it has outside.
        build = self.programs["phone-command"].parent
        mounts = {"/system": self.root / "system", str(PROGRAMS_INSIDE): PROGRAMS, str(build): build}
        mounts |= {f"/system/bin/{name}": path for name, path in self.programs.items()}
        mounts |= {folder: Path(folder) for folder in ["/lib", "/lib64", "/usr/lib"] if Path(folder).exists()}
        sandbox = [shutil.which("bwrap") or "", "--unshare-user", "--unshare-pid", "--die-with-parent"]
        sandbox += ["--uid", uid, "--gid", uid, "--bind", str(self.root), "/"]
        sandbox += ["--dev", "/dev", "--proc", "/proc"]
        for inside, outside in mounts.items():
            sandbox += ["--ro-bind", str(outside), inside]
        with tempfile.TemporaryFile() as rules:
            rules.write(filter_without_vsock())
            rules.seek(0)
            self.daemon = subprocess.Popen(
                [*sandbox, "--seccomp", str(rules.fileno()), "/system/bin/adbd"],
                env=environment,
                pass_fds=[rules.fileno()],
                stdin=subprocess.DEVNULL,
                stdout=subprocess.DEVNULL,
                stderr=subprocess.DEVNULL,
            )
        wait_until(self.is_listening, f"adbd did not start on {self.serial}")

    def move_to(self, port: int) -> None:
        """As wireless debugging does each time that it starts."""
        self.unplug()
        self.port, self.serial = port, f"127.0.0.1:{port}"
        self.plug_in()

    def unplug(self) -> None:
        if self.daemon:
            self.daemon.kill()
            self.daemon.wait()
            wait_until(lambda: not self.is_listening() and not self.is_online(), f"{self.serial} did not go")
