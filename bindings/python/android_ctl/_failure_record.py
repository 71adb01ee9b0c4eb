"""What is saved of a device when a test fails."""

import hashlib
import re
from collections.abc import Callable, Iterator
from pathlib import Path

from ._device import Device
from ._error import AndroidCtlError

LOG_LINES = 200


def folder_for(name: str, full_name: str) -> str:
    # The hash keeps tests apart whose names differ only in what a file name cannot hold.
    digest = hashlib.sha256(full_name.encode(errors="replace")).hexdigest()[:8]
    return f"{re.sub(r'[^A-Za-z0-9_]+', '-', name).strip('-')[:80]}-{digest}"


def record(device: Device, folder: Path, failure: str) -> Iterator[tuple[str, str]]:
    """Save what can be had, and give each part's file or the reason why there is none."""

    def masked(result: object) -> bytes:
        text: str = device._link.request({"mask": f"{result}\n"})["value"]
        return text.encode()

    parts: dict[str, Callable[[], bytes]] = {
        "screenshot.png": lambda: device.screenshot(image_format="png").bytes,
        "outline.txt": lambda: masked(device.screen()),
        "log.txt": lambda: masked(device.logs(limit=LOG_LINES)),
    }
    for name, read in parts.items():
        path = folder / name
        try:
            path.unlink(missing_ok=True)
            content = read()
            folder.mkdir(parents=True, exist_ok=True)
            path.write_bytes(content)
            yield path.stem, str(path)
        except (AndroidCtlError, OSError) as error:
            yield path.stem, f"not saved: {getattr(error, 'message', error)}"
    try:
        # The reads above are its last steps, so it ends with the screen as the test left it.
        if session := device.end_session(failure=failure.encode(errors="replace").decode()):
            yield "trace", device.save_trace(session, out=folder / "trace.html", force=True).data.path
    except AndroidCtlError as error:
        yield "trace", f"not saved: {error.message}"
