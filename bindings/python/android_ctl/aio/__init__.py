"""android-ctl for asyncio. Its classes and functions match the blocking ones, and what reaches a device is awaited.

    async with await android_ctl.aio.connect() as device:
        await device.find("Sign in").tap(expect="Welcome")

Cancelling a task stops its call. Errors, results and options are those of `android_ctl`.
"""

from .._assertions import expect
from .._options import AsyncApprover as Approver
from ._device import Device, Session, connect, lease, lease_several
from ._link import Stream
from ._locator import Locator

__all__ = ["Approver", "Device", "Locator", "Session", "Stream", "connect", "expect", "lease", "lease_several"]
