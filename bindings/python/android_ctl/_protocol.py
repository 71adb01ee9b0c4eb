"""The JSON that goes to the native module, and what comes back. Blocking and asyncio calls share it."""

import atexit
import datetime
import json
import os
import sys
import threading
from collections.abc import Coroutine, Mapping, Sequence
from types import FrameType
from typing import Any, TypeAlias, TypeVar

from . import _native
from ._error import AndroidCtlError
from ._options import Options
from ._outcome import Outcome, Screenshot
from ._record import Record
from ._selector import Selection
from .errors import _BY_CODE
from .results import ApprovalRequest, Evidence, Picture, Point

__tracebackhide__ = True

Message: TypeAlias = dict[str, Any]
R = TypeVar("R", bound=Record)

atexit.register(_native.shut_down)


class Runner:
    """The test runner that this process is, as its plugin says."""

    name: str | None = None


def _line_of_caller() -> str | None:
    frame: FrameType | None = sys._getframe()
    while frame and frame.f_globals.get("__name__", "").partition(".")[0] == "android_ctl":
        frame = frame.f_back
    return f"{os.path.basename(frame.f_code.co_filename)}:{frame.f_lineno}" if frame else None


def _as_json(value: object) -> object:
    if isinstance(value, Selection):
        return str(value)
    if isinstance(value, os.PathLike):
        return os.fsdecode(value)
    if isinstance(value, Point):
        return [value.x, value.y]
    if isinstance(value, datetime.date | datetime.time):
        return value.isoformat()
    # The value itself could be a password.
    raise TypeError(f"an argument cannot be of the type {type(value).__name__}")


_ENCODER = json.JSONEncoder(default=_as_json, allow_nan=False, check_circular=False)


def encode(request: object) -> str:
    try:
        return _ENCODER.encode(request)
    except (TypeError, ValueError) as error:
        # pytest would show the encoder's frames, with every argument, and one could be a password.
        raise error.with_traceback(None) from None


def _milliseconds(seconds: float | None) -> float | None:
    return None if seconds is None else seconds * 1000.0


def open_connection(device: str | None, options: Options, has_approver: bool) -> _native.Connection:
    if unknown := options.keys() - Options.__optional_keys__:
        raise TypeError(f"unexpected keyword argument {min(unknown)!r}")
    wishes = {**options, "device": device, "has_approver": has_approver, "reader": Runner.name or "program"}
    wishes.pop("timeout", None)
    return _native.Connection(encode({**wishes, "timeout_ms": _milliseconds(options.get("timeout"))}))


def call(name: str, arguments: Mapping[str, object], timeout: float | None, reason: str | None, **how: bool) -> object:
    about = {"timeout_ms": _milliseconds(timeout), "reason": reason, "line": Runner.name and _line_of_caller()}
    return {"call": {"name": name, "arguments": arguments, **about, **how}}


def _lease_owner() -> str | None:
    """A name for the caller, if nothing else in this process could end a lease while it waits for another."""
    asyncio = sys.modules.get("asyncio")
    if asyncio and asyncio._get_running_loop():
        return None
    is_a_runners = Runner.name and threading.current_thread() is threading.main_thread()
    return "python" if is_a_runners or threading.active_count() == 1 else None


def pool(
    devices: str | Sequence[str], servers: str | Sequence[str], wait: float | None, wait_for_devices: float | None
) -> object:
    devices, servers = ([names] if isinstance(names, str) else list(names) for names in (devices, servers))
    waits = {"wait_ms": _milliseconds(wait), "wait_for_devices_ms": _milliseconds(wait_for_devices)}
    return {"devices": devices, "servers": servers, **waits, "owner": _lease_owner()}


def decode(raw: tuple[str, bytes | None]) -> Message:
    """The message, unless it is a failure, which is raised."""
    message: Message = json.loads(raw[0])
    if message["kind"] == "done":
        if not message["envelope"]["ok"]:
            raise _error(message["envelope"], message["text"])
        message["image"] = raw[1]
    return message


def _error(envelope: Message, text: str) -> AndroidCtlError:
    details = envelope["problem"]
    code = details.pop("code")
    error = _BY_CODE[code](text.removeprefix(f"error ({code}): "))
    error.message, error.details = details.pop("message"), details
    error.hint, error.risk, error.evidence = envelope["hint"], envelope["risk"], Evidence._read(envelope["evidence"])
    return error


def outcome(message: Message, result: type[R] | None) -> Outcome[Any]:
    envelope, text = message["envelope"], message["text"]
    data = envelope["data"] if result is None else result._read(envelope["data"])
    if isinstance(data, Picture):
        return Screenshot(envelope, data, text, message["image"])
    return Outcome(envelope, data, text)


def question(message: Message) -> ApprovalRequest:
    return ApprovalRequest._read(message["request"], message["text"])


def answer(job: _native.Job, request: ApprovalRequest, said: object) -> None:
    if isinstance(said, Coroutine):
        said.close()
        raise TypeError("an async approver needs android_ctl.aio")
    # Not any truthy value: a typed "no" is one.
    job.answer(request.id, "approve" if said is True else said if isinstance(said, str) else "decline")
