"""What `connect` and `lease` take."""

import os
from collections.abc import Awaitable, Callable, Sequence
from typing import Literal, TypeAlias, TypedDict

from .results import ApprovalRequest, Safety

Answer: TypeAlias = bool | Literal["approve", "approve_for_connection", "approve_always", "decline"]
"""What a person said. Anything but `True` and the three words of approval declines."""

Approver: TypeAlias = Callable[[ApprovalRequest], Answer]
"""Puts a request to a person; `str(request)` is the prompt. It runs on the thread that made the call."""

AsyncApprover: TypeAlias = Callable[[ApprovalRequest], Answer | Awaitable[Answer]]
"""The same for asyncio. It is cancelled if the question lapses, or is answered elsewhere."""


class Policy(TypedDict, total=False):
    """What the program may do. The configuration files can only tighten it."""

    safety: Safety
    """Which risks run, ask or are refused. Default: permissive."""
    allow_only: Sequence[str]
    """Refuse all but these operations and categories."""
    deny: Sequence[str]
    """Refuse these operations and categories."""
    ask_before: Sequence[str]
    """Ask before these operations and categories, where the mode would let them run."""
    only_apps: Sequence[str]
    """Read and touch only these packages."""


class Options(TypedDict, total=False):
    """How to reach a device. What is left out comes from the environment and from `android-ctl.toml`."""

    server: str | None
    """The adb server, as HOST:PORT."""
    backend: Literal["auto", "adb", "shizuku", "root"] | None
    """How commands reach the device. `auto` never takes root."""
    route: Literal["auto", "helper", "shell"] | None
    """How the screen is read and touched. `auto` uses the helper, or stock commands when that fails."""
    timeout: float | None
    """In seconds, for each wait and each command. Default: 5 for an element and 15 for a command."""
    project: str | os.PathLike[str] | None
    """The folder whose `android-ctl.toml` and app apply. Default: the one that the current folder is in."""
    policy: Policy | None
    """What the program may do."""
