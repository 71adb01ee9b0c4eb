"""What asyncio adds. The rest is derived from the blocking API."""

import asyncio
from pathlib import Path

import pytest

from android_ctl import aio, errors
from conftest import SHOP


async def sign_in(device):
    await device.launch_app(SHOP)
    await device.find(id="email").fill("a@example.com")
    await device.find(id="password").fill("opensesame")
    await device.find("Sign in").tap(expect="Welcome")


def test_devices_run_side_by_side():
    async def one():
        async with await aio.connect("virtual") as device:
            await sign_in(device)
            await aio.expect(device.find(role="switch", text="Offers")).to_be_checked()
            async with await device.stream_events() as events:
                with pytest.raises(errors.AppFailedError):
                    await device.tap("Check out")
                async for event in events:
                    if event.kind == "crash":
                        return event.package, await device.find("Welcome").exists()

    async def several():
        return await asyncio.gather(*(one() for _ in range(4)))

    assert asyncio.run(several()) == [(SHOP, False)] * 4


def test_a_cancelled_tap_is_never_made():
    async def main():
        device = await aio.connect("virtual")
        with pytest.raises(TimeoutError):
            await asyncio.wait_for(device.find("Products").tap(timeout=600), 0.2)
        await sign_in(device)
        await asyncio.sleep(0.5)
        await aio.expect(device.find("Welcome")).to_be_visible(timeout=0)

    asyncio.run(main())


def test_an_approver_is_awaited_and_is_cancelled_when_the_question_lapses():
    async def main():
        answers, lapsed = [True, False], asyncio.Event()

        async def approver(request):
            if request.operation == "uninstall":
                raise LookupError
            try:
                return answers.pop(0) if answers else await asyncio.Event().wait()
            except asyncio.CancelledError:
                lapsed.set()
                raise

        device = await aio.connect("virtual", policy={"safety": "confirm"}, approver=approver)
        await device.clear_data(SHOP)
        with pytest.raises(errors.DeniedError):
            await device.clear_data(SHOP)
        with pytest.raises(LookupError):
            await device.uninstall(SHOP)
        with pytest.raises(errors.ApprovalRequiredError):
            await device.clear_data(SHOP)
        await asyncio.wait_for(lapsed.wait(), 60)

    Path("state").mkdir()
    Path("state/android-ctl.toml").write_text('approval_timeout = "1s"\n')
    asyncio.run(main())


def test_a_read_that_times_out_loses_nothing():
    async def main():
        device = await aio.connect("virtual")
        events = await device.stream_events()
        with pytest.raises(TimeoutError):
            await asyncio.wait_for(anext(events), 0.1)
        await device.launch_app(SHOP)
        events.finish()
        return [event.package async for event in events]

    assert asyncio.run(main()) == [SHOP]
