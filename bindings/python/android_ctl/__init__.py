"""Operate an Android device, and know whether each action worked.

    device = android_ctl.connect()  # or connect("virtual")
    device.launch_app("com.example.shop")
    device.find(id="email").fill("a@example.com")

`android_ctl.aio` is the same for asyncio. `errors` has an exception for each problem, and `results` each result's type.
"""

from . import errors, results
from ._assertions import Assertions, expect
from ._device import Device, Session, connect, lease, lease_several
from ._error import AndroidCtlError
from ._link import Stream
from ._locator import Locator
from ._native import VERSION as __version__
from ._options import Answer, Approver, Options, Policy
from ._outcome import Outcome, Screenshot
from ._selector import Terms
from .results import ApprovalRequest

__all__ = [
    "AndroidCtlError",
    "Answer",
    "ApprovalRequest",
    "Approver",
    "Assertions",
    "Device",
    "Locator",
    "Options",
    "Outcome",
    "Policy",
    "Screenshot",
    "Session",
    "Stream",
    "Terms",
    "__version__",
    "connect",
    "errors",
    "expect",
    "lease",
    "lease_several",
    "results",
]
