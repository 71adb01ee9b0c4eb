"""Checked by mypy, and never run. Each ignored error shows that a type is not `Any`."""

from typing import assert_type

import android_ctl
from android_ctl import Outcome, aio, expect, results


def blocking(device: android_ctl.Device) -> None:
    assert_type(device.find(role="switch").first.read_element().data.checked, bool | None)
    assert_type(device.find("OK").count(), int)
    assert_type(expect(device.find("OK")).not_.to_be_checked(), Outcome[results.Found])
    assert_type(next(device.stream_logs()), results.LogEntry)
    assert_type([row.bounds() for row in device.find(id="row").filter(has_text="Tea")], list[results.Rect])
    device.set_rotation(device.set_rotation("landscape").data.before)
    device.drag(device.find("Dot").center(), (540, 600))
    device.swipe("sideways")  # type: ignore[arg-type]
    device.find(txet="OK")  # type: ignore[call-arg]
    android_ctl.connect(policy={"safety": "lax"})  # type: ignore[arg-type]


async def awaited(device: aio.Device) -> None:
    assert_type(await device.find("OK").exists(), bool)
    assert_type([await row.text() async for row in device.find(id="row")], list[str])
    assert_type((await device.screenshot()).bytes, bytes)
    expect(device.find("OK")).to_be_checked()  # type: ignore[unused-coroutine]
