"""Fixtures for pytest: `device`, `app`, and a record of the device whenever a test fails."""

import contextlib
import warnings
from collections.abc import Callable, Container, Generator, Iterator, Sequence
from dataclasses import dataclass, field
from typing import Any, TypeVar, Unpack

import pytest

from . import AndroidCtlError, Device, Locator, Session, Terms, errors, lease
from ._failure_record import folder_for, record
from ._selector import Target

__all__ = ["App", "SetupWarning"]

T = TypeVar("T")

_OPTIONS = {
    "device": "a serial, profile or group, or `virtual`; default: the configured one, or any that is ready",
    "server": "an adb server to lease devices from, as HOST:PORT",
    "install": "an APK to install on each device before its first test; several are one app's splits",
}


class SetupWarning(UserWarning):
    """A step around a test could not be done, and the test ran without it."""


@dataclass(frozen=True)
class App:
    """The app under test: in front, with fresh data and its permissions, and with animations off."""

    package: str
    device: Device

    def find(self, selector: Target | None = None, /, **terms: Unpack[Terms]) -> Locator:
        """The same as `device.find`."""
        return self.device.find(selector, **terms)


@dataclass
class _Keeper:
    """This process's lease, which lasts from one test to the next."""

    device: Device | None = None
    options: dict[str, Any] = field(default_factory=dict)
    is_in_use: bool = False
    installed: str | None = None
    """The package that `--android-install` has put on this device."""

    def release(self) -> None:
        device, self.device = self.device, None
        if device:
            device.close()


_KEEPER = pytest.StashKey[_Keeper]()
# The app, and the cursor of its device's events from before it started.
_WATCHED = pytest.StashKey[tuple[App, int]]()
# The package that was taken from the project's files, since nobody named one for pytest.
_INFERRED = pytest.StashKey[str]()


def pytest_addoption(parser: pytest.Parser) -> None:
    group = parser.getgroup("android-ctl")
    for name, meaning in _OPTIONS.items():
        group.addoption(f"--android-{name}", action="append", default=[], help=f"{meaning} (can be repeated)")
    group.addoption("--android-app", metavar="PACKAGE", help="the app under test; default: the project's")
    group.addoption("--android-output", default="android-ctl-output", help="the folder for records of failures")
    group.addoption(
        "--android-trace",
        choices=["failures", "off"],
        default="failures",
        help="by default each test is traced, which costs two screenshots a step, and a failure's trace is kept",
    )


def pytest_configure(config: pytest.Config) -> None:
    config.addinivalue_line("markers", "android_may_crash: a crash or an ANR of the app does not fail this test")
    config.stash[_KEEPER] = keeper = _Keeper()
    config.add_cleanup(keeper.release)


def pytest_report_header(config: pytest.Config) -> str | None:
    # The controller of pytest-xdist collects no tests, so only the options tell that a device will be used.
    is_named = any(config.getoption(f"android_{name}") for name in (*_OPTIONS, "app"))
    return _header(config) if is_named and config.pluginmanager.has_plugin("dsession") else None


def pytest_report_collectionfinish(config: pytest.Config, items: Sequence[pytest.Item]) -> str | None:
    users = [item for item in items if isinstance(item, pytest.Function) and "android_device" in item.fixturenames]
    # pytest has no public way to tell, before a test runs, that a fixture is overridden.
    definitions = (pair for item in users for pair in item._fixtureinfo.name2fixturedefs.items())
    return _header(config, {name for name, found in definitions if len(found) > 1}) if users else None


def _header(config: pytest.Config, overridden: Container[str] = ()) -> str:
    devices = config.getoption("android_device") or [f"any on {at}" for at in config.getoption("android_server")]
    package = config.getoption("android_app")
    with contextlib.suppress(AndroidCtlError), Session("virtual" if devices else None) as session:
        with contextlib.suppress(AndroidCtlError):
            package = package or session.project_app().data.package
        if not devices:
            listed = session.devices().data
            devices = [listed.in_use] if listed.in_use else [it.serial for it in listed.devices if it.state == "device"]
    if "android_package" in overridden:
        package = "as the fixture `android_package` says"
    is_open = "android_options" in overridden and not config.getoption("android_device")
    unless = " unless `android_options` names another" if is_open else ""
    return f"android-ctl: device {' or '.join(devices) or 'none'}{unless}, app {package or 'not named'}"


@pytest.fixture(scope="session")
def android_options() -> dict[str, Any]:
    """Keyword arguments for `android_ctl.lease`. Override it to set a policy, an approver or a timeout."""
    return {}


@pytest.fixture
def android_device(
    request: pytest.FixtureRequest, pytestconfig: pytest.Config, android_options: dict[str, Any]
) -> Iterator[Device]:
    """A device that no other test is using. One that has stopped answering is exchanged before the next test."""
    keeper = pytestconfig.stash[_KEEPER]
    if not (keeper.device and keeper.options == android_options and keeper.device.can_keep()):
        keeper.release()
        keeper.device, keeper.installed = _prepared(pytestconfig, android_options)
        keeper.options = dict(android_options)
    keeper.is_in_use = True
    if pytestconfig.getoption("android_trace") != "off":
        keeper.device.start_session(request.node.name, trace=True)
    yield keeper.device
    keeper.is_in_use = False
    # The test may have closed it.
    with contextlib.suppress(errors.InvalidInputError):
        keeper.device.clear_popup_handlers()
        keeper.device.end_session(discard=True)


def _prepared(config: pytest.Config, options: dict[str, Any]) -> tuple[Device, str | None]:
    chosen = {f"{name}s": names for name in ("device", "server") if (names := config.getoption(f"android_{name}"))}
    leased = lease(**{**options, **chosen})
    try:
        paths = [config.invocation_params.dir / path for path in config.getoption("android_install")]
        return leased, leased.install(paths).data.package if paths else None
    except BaseException:
        leased.close()
        raise


@pytest.fixture
def android_package(request: pytest.FixtureRequest, android_device: Device) -> str:
    """The package that `app` starts: `--android-app`, or else the project's. Override it to test another."""
    package: str | None = request.config.getoption("android_app")
    if not package:
        package = request.node.stash[_INFERRED] = android_device.project_app().data.package
    return package


@pytest.fixture
def android_app(request: pytest.FixtureRequest, android_device: Device, android_package: str) -> App:
    """The app, started afresh: its data is erased. The test fails if the app crashes."""
    device, package = android_device, android_package
    app = App(package, device)
    is_given = package != request.node.stash.get(_INFERRED, None) or package == request.config.stash[_KEEPER].installed
    if not is_given and device.serial != "virtual" and not device.device_info().data.emulator:
        pytest.fail(
            f"the `app` fixture would erase the data of {package} on the phone {device.serial}, and nothing was done. "
            f"To allow that, pass `--android-app {package}`, or install it with `--android-install`. "
            "If the test meant another `app`, define that fixture.",
            pytrace=False,
        )
    device.clear_data(package)
    _try("unlock the device", device.unlock)
    _try("grant every permission", lambda: device.grant(package, "all"))
    if scale := _try("switch animations off", lambda: device.set_animations("off").data.before):
        request.addfinalizer(lambda: _try(f"restore the animation scale {scale}", lambda: device.set_animations(scale)))
    if (cursor := _try("watch for crashes", lambda: device.events(limit=1).data.cursor)) is not None:
        request.node.stash[_WATCHED] = (app, cursor)
    request.addfinalizer(lambda: _try(f"stop {package}", lambda: device.stop_app(package)))
    if not (launched := device.launch_app(package)).verified:
        pytest.fail(f"the app did not come to the front: {launched}", pytrace=False)
    return app


def _try(what: str, step: Callable[[], T]) -> T | None:
    """For steps that a policy or Android may refuse. A device that has died fails its test in another step."""
    try:
        return step()
    except AndroidCtlError as error:
        warnings.warn(f"could not {what}: {error.message}", SetupWarning, stacklevel=1)
        return None


@pytest.fixture
def device(android_device: Device) -> Device:
    """Short for `android_device`."""
    return android_device


@pytest.fixture
def app(android_app: App) -> App:
    """Short for `android_app`."""
    return android_app


@pytest.hookimpl(wrapper=True)
def pytest_runtest_call(item: pytest.Item) -> Generator[None]:
    yield
    if _WATCHED in item.stash and not item.get_closest_marker("android_may_crash"):
        app, cursor = item.stash[_WATCHED]
        for event in _try("look for crashes", lambda: app.device.events(cursor, limit=1000).data.events) or ():
            if event.kind in ("crash", "anr") and (event.device, event.package) == (app.device.serial, app.package):
                pytest.fail(f"{event.kind} in {app.package} during the test: {event.detail}", pytrace=False)


@pytest.hookimpl(wrapper=True)
def pytest_runtest_teardown(item: pytest.Item, nextitem: pytest.Item | None) -> Generator[None]:
    try:
        return (yield)
    finally:
        # Another worker may be waiting for it.
        if "android_device" not in getattr(nextitem, "fixturenames", ()):
            item.config.stash[_KEEPER].release()


@pytest.hookimpl(wrapper=True, tryfirst=True)
def pytest_runtest_makereport(item: pytest.Item) -> Generator[None, pytest.TestReport, pytest.TestReport]:
    report = yield
    keeper = item.config.stash[_KEEPER]
    if report.failed and keeper.device and keeper.is_in_use:
        output = item.config.invocation_params.dir / item.config.getoption("android_output")
        failure = getattr(getattr(report.longrepr, "reprcrash", None), "message", None) or "the test failed"
        saved = record(keeper.device, output / folder_for(item.name, item.nodeid), failure)
        found = [("device", keeper.device.serial), *saved]
        report.sections.append(("android-ctl", "\n".join(f"{name}: {value}" for name, value in found)))
        # A JUnit file takes its properties from the last report of a test.
        item.user_properties.extend((f"android_{name}", value) for name, value in found)
    return report
