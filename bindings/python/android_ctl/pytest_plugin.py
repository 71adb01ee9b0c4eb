"""Fixtures for pytest: `device`, `app`, and a record of the device whenever a test fails."""

import contextlib
import hashlib
import re
import shutil
import warnings
from collections.abc import Callable, Generator, Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import Any, Unpack

import pytest

from . import AndroidCtlError, Device, Locator, Terms, errors, lease
from ._selector import Target

__all__ = ["App"]

LOG_LINES = 200

_OPTIONS = {
    "device": "a serial, profile or group, or `virtual`; default: the configured one, or any that is ready",
    "server": "an adb server to lease devices from, as HOST:PORT",
    "install": "an APK to install on each device before its first test; several are one app's splits",
}


class _Keeper:
    """This process's lease, which lasts from one test to the next."""

    def __init__(self) -> None:
        self.device: Device | None = None
        self.is_in_use = False

    def release(self) -> None:
        device, self.device = self.device, None
        if device:
            device.close()


_KEEPER = pytest.StashKey[_Keeper]()


@dataclass(frozen=True)
class App:
    """The app under test: in front, with fresh data and its permissions, and with animations off."""

    package: str
    device: Device

    def find(self, selector: Target | None = None, /, **terms: Unpack[Terms]) -> Locator:
        """The same as `device.find`."""
        return self.device.find(selector, **terms)


def pytest_addoption(parser: pytest.Parser) -> None:
    group = parser.getgroup("android-ctl")
    for name, meaning in _OPTIONS.items():
        group.addoption(f"--android-{name}", action="append", default=[], help=f"{meaning} (can be repeated)")
    group.addoption("--android-app", metavar="PACKAGE", help="the app under test; default: the project's")
    group.addoption("--android-output", default="android-ctl-output", help="the folder for records of failures")


def pytest_configure(config: pytest.Config) -> None:
    config.stash[_KEEPER] = keeper = _Keeper()
    config.add_cleanup(keeper.release)


@pytest.fixture(scope="session")
def android_options() -> dict[str, Any]:
    """Keyword arguments for `android_ctl.lease`. Override it to set a policy, an approver or a timeout."""
    return {}


@pytest.fixture
def device(pytestconfig: pytest.Config, android_options: dict[str, Any]) -> Iterator[Device]:
    """A device that no other test is using. One that has stopped answering is exchanged before the next test."""
    keeper = pytestconfig.stash[_KEEPER]
    if not (keeper.device and keeper.device.can_keep()):
        keeper.release()
        keeper.device = _prepared(pytestconfig, android_options)
    keeper.is_in_use = True
    yield keeper.device
    keeper.is_in_use = False
    # The test may have closed it.
    with contextlib.suppress(errors.InvalidInputError):
        keeper.device.clear_popup_handlers()


def _prepared(config: pytest.Config, options: dict[str, Any]) -> Device:
    chosen = {f"{name}s": names for name in ("device", "server") if (names := config.getoption(f"android_{name}"))}
    leased = lease(**{**options, **chosen})
    try:
        if paths := config.getoption("android_install"):
            leased.install([config.invocation_params.dir / path for path in paths])
    except BaseException:
        leased.close()
        raise
    return leased


@pytest.fixture
def app_package(pytestconfig: pytest.Config, device: Device) -> str:
    """The package that `app` starts: `--android-app`, or else the project's. Override it to test another."""
    package: str | None = pytestconfig.getoption("android_app")
    return package or device.project_app().data.package


@pytest.fixture
def app(request: pytest.FixtureRequest, device: Device, app_package: str) -> App:
    """The app, started afresh. Its data is erased first; it is stopped and animations are restored afterwards."""
    device.clear_data(app_package)
    try:
        device.grant(app_package, "all")
    except errors.NotAppliedError as error:
        warnings.warn(error.message, stacklevel=1)
    if scale := device.set_animations("off").data.before:
        request.addfinalizer(
            lambda: _tidy(f"restore the animation scale {scale}", lambda: device.set_animations(scale))
        )
    request.addfinalizer(lambda: _tidy(f"stop {app_package}", lambda: device.stop_app(app_package)))
    if not (launched := device.launch_app(app_package)).verified:
        pytest.fail(f"the app did not come to the front: {launched}", pytrace=False)
    return App(app_package, device)


def _tidy(what: str, step: Callable[[], object]) -> None:
    """A device that has died has failed its test already."""
    try:
        step()
    except AndroidCtlError as error:
        warnings.warn(f"could not {what}: {error.message}", stacklevel=1)


@pytest.hookimpl(wrapper=True)
def pytest_runtest_teardown(item: pytest.Item, nextitem: pytest.Item | None) -> Generator[None]:
    try:
        return (yield)
    finally:
        # Another worker may be waiting for it.
        if "device" not in getattr(nextitem, "fixturenames", ()):
            item.config.stash[_KEEPER].release()


@pytest.hookimpl(wrapper=True, tryfirst=True)
def pytest_runtest_makereport(item: pytest.Item) -> Generator[None, pytest.TestReport, pytest.TestReport]:
    report = yield
    keeper = item.config.stash[_KEEPER]
    if report.failed and keeper.device and keeper.is_in_use:
        found = [("device", keeper.device.serial), *_record(keeper.device, _folder_for(item))]
        report.sections.append(("android-ctl", "\n".join(f"{name}: {value}" for name, value in found)))
        # A JUnit file takes its properties from the last report of a test.
        item.user_properties.extend((f"android_{name}", value) for name, value in found)
    return report


def _folder_for(item: pytest.Item) -> Path:
    # The hash keeps tests apart whose names differ only in what a file name cannot hold.
    name = re.sub(r"[^A-Za-z0-9_]+", "-", item.name).strip("-")[:80]
    digest = hashlib.sha256(item.nodeid.encode(errors="replace")).hexdigest()[:8]
    return item.config.invocation_params.dir / str(item.config.getoption("android_output")) / f"{name}-{digest}"


def _record(device: Device, folder: Path) -> Iterator[tuple[str, str]]:
    """Saves what can be had, and gives each part's file or the reason why there is none."""
    parts: dict[str, Callable[[], bytes]] = {
        "screenshot.png": lambda: device.screenshot(image_format="png").bytes,
        "outline.txt": lambda: f"{device.screen()}\n".encode(),
        "log.txt": lambda: f"{device.logs(limit=LOG_LINES)}\n".encode(),
    }
    shutil.rmtree(folder, ignore_errors=True)
    for name, read in parts.items():
        path = folder / name
        try:
            content = read()
            folder.mkdir(parents=True, exist_ok=True)
            path.write_bytes(content)
            yield path.stem, str(path)
        except (AndroidCtlError, OSError) as error:
            yield path.stem, f"not saved: {getattr(error, 'message', error)}"
