"""android-ctl for asyncio. It has the same names and arguments, and every call that reaches a device is awaited.

    async with await android_ctl.aio.connect() as device:
        await device.find("Sign in").tap(expect="Welcome")

Cancelling a task stops its call.
"""

from .._assertions import expect
from .._options import AsyncApprover as Approver
from ._device import Device, Session, connect, lease
from ._link import Stream
from ._locator import Locator

__all__ = ["Approver", "Device", "Locator", "Session", "Stream", "connect", "expect", "lease"]
