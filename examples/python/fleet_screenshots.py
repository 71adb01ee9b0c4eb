"""Save a screenshot of every attached device, all at once, in the current folder."""

import asyncio

from android_ctl import AndroidCtlError, aio


async def save(serial: str) -> None:
    file = f"{serial.replace(':', '-')}.png"
    try:
        async with await aio.connect(serial) as device:
            await device.screenshot(out=file)
        print("saved", file)
    except AndroidCtlError as error:
        print(f"{serial}: {error}")


async def main() -> None:
    listed = await aio.Session().devices()
    await asyncio.gather(*(save(entry.serial) for entry in listed.data.devices if entry.state == "device"))


asyncio.run(main())
