"""Sessions and devices."""

from collections.abc import Mapping, Sequence
from typing import Any, Self, Unpack

from . import _protocol
from ._link import Link
from ._locator import Locator
from ._operations import DeviceOperations, SessionOperations
from ._options import Approver, Options
from ._outcome import Outcome
from ._selector import Target, Terms, selector_of
from .results import Plan

__tracebackhide__ = True


class Session(SessionOperations):
    """The operations that need no device attached, such as `devices`, `doctor` and `wait_until_ready`."""

    def __init__(
        self, device: str | None = None, *, approver: Approver | None = None, **options: Unpack[Options]
    ) -> None:
        self._link = Link(_protocol.open_connection(device, options, approver is not None), approver)

    def call(
        self,
        name: str,
        arguments: Mapping[str, object] | None = None,
        *,
        timeout: float | None = None,
        reason: str | None = None,
    ) -> Outcome[dict[str, Any]]:
        """Run any operation by name. Its data is plain JSON."""
        return self._link.call(name, None, dict(arguments or {}), timeout, reason)

    def plan(
        self, name: str, arguments: Mapping[str, object] | None = None, *, timeout: float | None = None
    ) -> Outcome[Plan]:
        """An operation's risk, the policy's decision and the exact commands. It changes nothing and asks nobody."""
        return self._link.call(name, Plan, dict(arguments or {}), timeout, dry_run=True)

    def start_session(self, name: str = "python", *, trace: bool = False) -> None:
        """Save the calls from now on as a session, and end any earlier one. `trace` also keeps screens and logs."""
        self._link.request({"start_session": {"name": name, "trace": trace}})

    def end_session(self, *, failure: str | None = None, discard: bool = False) -> str | None:
        """End it, and return its id for `save_trace` or `export_session`. `None` if nothing was kept."""
        session: str | None = self._link.request({"end_session": {"failure": failure, "discard": discard}})["value"]
        return session

    def close(self) -> None:
        """End its calls and tasks, tidy the device and end any lease. The interpreter's exit does this too."""
        self._link.request("close")

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()


class Device(DeviceOperations, Session):
    """One device, from `connect` or `lease`. Threads can share it: their input is sent in order of arrival."""

    serial: str = ""
    """As `adb devices` shows it."""

    def find(self, selector: Target | None = None, /, **terms: Unpack[Terms]) -> Locator:
        """A locator for a label such as "Sign in", a selector, or terms such as `role="switch", text="Offers"`."""
        return Locator(self._link, selector_of(selector, terms))

    def add_popup_handler(self, when: Target, tap: Target) -> None:
        """From now on, when a call misses what it is looking for and `when` is on the screen, tap `tap` and look again.

        The tap passes the gate, and is listed in the call's `evidence.popups`. Nothing runs between calls.
        """
        self._link.request({"add_popup_handler": {"when": when, "tap": tap}})

    def clear_popup_handlers(self) -> None:
        """Remove every pop-up handler."""
        self._link.request("clear_popup_handlers")

    def can_keep(self) -> bool:
        """Whether it is leased, still answers, and nobody is waiting for it. If not, close it and lease again."""
        return bool(self._link.request("can_keep")["value"])

    def __repr__(self) -> str:
        return f"Device({self.serial!r})"


def connect(device: str | None = None, *, approver: Approver | None = None, **options: Unpack[Options]) -> Device:
    """Connect to a serial or a profile, or else to the configured or only device.

    "virtual" is a new simulated phone, in memory.
    """
    connected = Device(device, approver=approver, **options)
    connected.serial = connected._link.request("connect")["value"]
    return connected


def lease(
    devices: str | Sequence[str] = (),
    *,
    servers: str | Sequence[str] = (),
    wait: float | None = None,
    wait_for_devices: float | None = None,
    approver: Approver | None = None,
    **options: Unpack[Options],
) -> Device:
    """Take a device that no other lease has, until it is closed or this process ends.

    Args:
        devices: Serials, profiles and groups. Default: the configured ones, or else all that are ready.
        servers: adb servers to look on, each HOST:PORT.
        wait: Seconds to wait while others hold every device. Default: 600.
        wait_for_devices: Seconds to wait while no device answers at all. Default: 0.
    """
    leased = Device(approver=approver, **options)
    leased.serial = leased._link.request({"lease": _protocol.pool(devices, servers, wait, wait_for_devices)})["value"]
    return leased


def lease_several(
    count: int,
    devices: str | Sequence[str] = (),
    *,
    servers: str | Sequence[str] = (),
    wait: float | None = None,
    wait_for_devices: float | None = None,
    approver: Approver | None = None,
    **options: Unpack[Options],
) -> list[Device]:
    """As `lease`, for so many devices together. Processes that took them one by one could wait for each other."""
    leased = [Device(approver=approver, **options) for _ in range(max(count, 1))]
    pool = _protocol.pool(devices, servers, wait, wait_for_devices)
    for device, ticket in zip(
        leased[1:], leased[0]._link.request({"lease_several": [pool, count]})["value"], strict=True
    ):
        device._link.request({"adopt": ticket})
    for device in leased:
        device.serial = device._link.request("connect")["value"]
    return leased
