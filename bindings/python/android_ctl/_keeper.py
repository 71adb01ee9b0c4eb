"""The devices of one pytest process, which last from one test to the next, and the tests that have begun on them."""

import contextlib
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, NotRequired, TypedDict

from . import _protocol, errors
from ._device import Device, Session, lease_several

__tracebackhide__ = True

# In seconds. A link that has just broken often comes back, and a worker with no device would fail test after test.
_RECOVERY = 30


class Attachment(TypedDict):
    name: str
    path: NotRequired[str]
    text: NotRequired[str]
    """In place of a file, such as why there is none."""
    content: NotRequired[str]
    """The file in Base64, on its way from a worker."""


@dataclass
class Findings:
    crashes: list[str] = field(default_factory=list)
    errors: list[str] = field(default_factory=list)
    unverified: list[str] = field(default_factory=list)
    warnings: list[str] = field(default_factory=list)


def _ask(device: Device, request: object) -> Any:
    """`None` if the test has closed the device."""
    with contextlib.suppress(errors.InvalidInputError):
        return device._link.request({"test": request})["value"]
    return None


class Scope:
    """A test, or a fixture that several tests share. It has its own trace, and puts back its own settings."""

    def __init__(self, owner: object, devices: Sequence[Device], options: dict[str, object]) -> None:
        self.owner = owner
        self.devices: list[Device] = []
        self.is_over = False
        try:
            for at, device in enumerate(devices):
                device._link.request({"test": {"begin": {**options, "device": at}}})
                self.devices.append(device)
        except BaseException:
            self.end()
            raise

    def check(self) -> Findings:
        """What has come up since the last check."""
        findings = Findings()
        for device in self.devices:
            for kind, texts in (_ask(device, "check") or {}).items():
                getattr(findings, kind).extend(texts)
        return findings

    def save_evidence(self, failure: str) -> Iterator[tuple[Device, list[Attachment]]]:
        for device in self.devices:
            yield device, _ask(device, {"save_evidence": {"failure": failure.encode(errors="replace").decode()}}) or []

    def end(self, later: int = 0) -> list[str]:
        """Give what could not be put back. `later` is how many that began after it go on."""
        # A scope that others outlive shares only the first device with them.
        ends = (_ask(device, {"end": {"later": 0 if at else later}}) for at, device in enumerate(self.devices))
        return [warning for warnings in ends for warning in warnings or ()]


class Keeper:
    def __init__(self, apks: Sequence[Path]) -> None:
        self.devices: list[Device] = []
        self.scopes: list[Scope] = []
        self.installed: str | None = None
        """The package that the APKs have put on the devices."""
        self._apks = apks
        self.options: dict[str, Any] = {}
        self._had_devices = False

    def acquire(self, count: int, options: dict[str, Any]) -> None:
        """Have so many devices. One that has stopped answering, or that another process waits for, is exchanged."""
        is_same = len(self.devices) == count and self.options == options
        if self.scopes or (is_same and all(device.can_keep() for device in self.devices)):
            return
        self.release()
        patience, self._had_devices = {"wait_for_devices": _RECOVERY if self._had_devices else 0}, False
        self.devices = lease_several(count, **{**patience, **options})
        self.options, self._had_devices = options, True
        try:
            for device in self.devices if self._apks else ():
                self.installed = device.install(self._apks).data.package
        except BaseException:
            self.release()
            raise

    def end_scopes_that_are_over(self) -> list[str]:
        """The innermost first, so that settings are put back in the opposite order to their changes."""
        warnings = []
        for at in reversed(range(len(self.scopes))):
            if self.scopes[at].is_over:
                warnings += self.scopes.pop(at).end(later=len(self.scopes) - at)
        return warnings

    def release(self) -> None:
        """Closing a device also ends its scopes."""
        devices, self.devices, self.scopes = self.devices, [], []
        for device in devices:
            device.close()


def pool_members(devices: Sequence[str], servers: Sequence[str]) -> list[dict[str, Any]]:
    """For each device that answers, the options that lease it alone."""
    with Session() as session:
        members = session._link.request({"pool_members": _protocol.pool(devices, servers, None, None)})["value"]
    return [{"devices": it["device"], **({"servers": it["server"]} if it["server"] else {})} for it in members]
