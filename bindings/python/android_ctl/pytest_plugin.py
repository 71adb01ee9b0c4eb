"""Fixtures for pytest: `device`, `app`, and a record of the device whenever a test fails."""

import contextlib
import warnings
from collections.abc import Callable, Container, Generator, Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from typing import TYPE_CHECKING, Any, Unpack

import pytest

from . import AndroidCtlError, Device, Locator, Session, Terms, _protocol, _reports, errors
from ._keeper import Attachment, Keeper, Scope, pool_members
from ._selector import Target

if TYPE_CHECKING:
    from . import aio

__all__ = ["AioApp", "App", "AppErrorWarning", "SetupWarning"]

_OPTIONS = {
    "device": "a serial, profile or group, or `virtual`; default: the configured one, or any that is ready",
    "server": "an adb server to lease devices from, as HOST:PORT",
    "install": "an APK to install on each device before its first test; several are one app's splits",
}
_SWITCHES = {
    "no-clear": "`app` restarts the app and keeps its data",
    "no-grant": "`app` grants no permissions",
    "every-device": "run each test once on every device",
    "strict": "fail an action that has no visible effect, and a React Native or Flutter error",
    "update-screenshots": "write the reference of a screenshot assertion where it is missing or differs",
}
_MARKERS = [
    "android_may_crash: a crash or an ANR of the app does not fail this test",
    "android_app(clear=True, grant=True): whether `app` erases the app's data, and grants its permissions",
    "android_devices(count): how many devices `devices` gives",
]
_SHARED = ("android_session_device", "android_module_device", "android_class_device")
_LEASING = ("android_device", *_SHARED)


class SetupWarning(UserWarning):
    """A step around a test could not be done, and the test ran without it."""


class AppErrorWarning(UserWarning):
    """The app logged a React Native or Flutter error during a test that passed."""


@dataclass(frozen=True)
class App:
    """The app under test: in front, with fresh data and its permissions, and with animations off."""

    package: str
    device: Device

    def find(self, selector: Target | None = None, /, **terms: Unpack[Terms]) -> Locator:
        """The same as `device.find`."""
        return self.device.find(selector, **terms)


@dataclass(frozen=True)
class AioApp:
    """The same for asyncio."""

    package: str
    device: "aio.Device"

    def find(self, selector: Target | None = None, /, **terms: Unpack[Terms]) -> "aio.Locator":
        """The same as `device.find`."""
        return self.device.find(selector, **terms)


@dataclass
class _Attempt:
    """One run of one test."""

    scope: Scope | None = None
    inferred_package: str | None = None
    """The one that was taken from the project's files, since nobody named one for pytest."""
    has_failed: bool = False
    evidence: list[Attachment] = field(default_factory=list)
    unverified: list[str] = field(default_factory=list)
    warnings: list[Warning] = field(default_factory=list)


_KEEPER = pytest.StashKey[Keeper]()
_ATTEMPT = pytest.StashKey[_Attempt]()
_MEMBERS = pytest.StashKey[list[dict[str, Any]]]()


def pytest_addoption(parser: pytest.Parser) -> None:
    group = parser.getgroup("android-ctl")
    for name, meaning in _OPTIONS.items():
        group.addoption(f"--android-{name}", action="append", default=[], help=f"{meaning} (can be repeated)")
    group.addoption("--android-app", metavar="PACKAGE", help="the app under test; default: the project's")
    for name, meaning in _SWITCHES.items():
        group.addoption(f"--android-{name}", action="store_true", help=meaning)
    group.addoption("--android-output", default="android-ctl-output", help="the folder for records of failures")
    group.addoption(
        "--android-trace",
        choices=["failures", "off"],
        default="failures",
        help="by default each test is traced, which costs two screenshots a step, and a failure's trace is kept",
    )


def pytest_configure(config: pytest.Config) -> None:
    for marker in _MARKERS:
        config.addinivalue_line("markers", marker)
    _protocol.Runner.name = "pytest"
    apks = [config.invocation_params.dir / path for path in config.getoption("android_install")]
    config.stash[_KEEPER] = keeper = Keeper(apks)
    config.add_cleanup(keeper.release)
    if not hasattr(config, "workerinput"):
        config.pluginmanager.register(_reports.Reporter(config))


@pytest.hookimpl(optionalhook=True)
def pytest_configure_node(node: Any) -> None:
    """When a host dies with several workers, pytest-xdist may hand one's tests to another, and the failed send would
    end the whole run. It takes those tests back when it learns that this worker is gone too."""
    node.send_runtest_some = _ignoring_a_closed_channel(node.send_runtest_some)


def _ignoring_a_closed_channel(send: Callable[[Sequence[int]], None]) -> Callable[[Sequence[int]], None]:
    def try_to_send(indices: Sequence[int]) -> None:
        with contextlib.suppress(OSError):
            send(indices)

    return try_to_send


def _uses(test: object, fixtures: Iterable[str]) -> bool:
    return any(name in getattr(test, "fixturenames", ()) for name in fixtures)


def pytest_report_header(config: pytest.Config) -> str | None:
    # The controller of pytest-xdist collects no tests, so only the options tell that a device will be used.
    is_named = any(config.getoption(f"android_{name}") for name in (*_OPTIONS, "app"))
    return _header(config) if is_named and config.pluginmanager.has_plugin("dsession") else None


def pytest_report_collectionfinish(config: pytest.Config, items: Sequence[pytest.Item]) -> str | None:
    users = [item for item in items if isinstance(item, pytest.Function) and _uses(item, _LEASING)]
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


def pytest_generate_tests(metafunc: pytest.Metafunc) -> None:
    config = metafunc.config
    if not (config.getoption("android_every_device") and _uses(metafunc, _LEASING)) or _uses(
        metafunc, ["android_devices"]
    ):
        return
    if _MEMBERS not in config.stash:
        config.stash[_MEMBERS] = pool_members(config.getoption("android_device"), config.getoption("android_server"))
    parameters = []
    for member in config.stash[_MEMBERS]:
        name = "-at-".join(member.values())
        # With `--dist loadgroup`, each device then has one worker.
        marks = [pytest.mark.xdist_group(name)] if config.pluginmanager.has_plugin("xdist") else []
        parameters.append(pytest.param(member, id=name, marks=marks))
    metafunc.parametrize("_android_choice", parameters, indirect=True, scope="session")


@pytest.fixture(scope="session")
def android_options() -> dict[str, Any]:
    """Keyword arguments for `android_ctl.lease`. Override it to set a policy, an approver or a timeout."""
    return {}


@pytest.fixture(scope="session")
def _android_choice(request: pytest.FixtureRequest) -> dict[str, Any]:
    chosen = {
        f"{name}s": names for name in ("device", "server") if (names := request.config.getoption(f"android_{name}"))
    }
    return {**chosen, **getattr(request, "param", {})}


def _begin(node: pytest.Item | pytest.Collector, name: str, count: int) -> Scope:
    config, keeper = node.config, node.config.stash[_KEEPER]
    options = {
        "name": name,
        "id": node.nodeid,
        "retry": getattr(node, "execution_count", 1) - 1,
        "output": _reports.output_folder(config),
        "trace": config.getoption("android_trace") != "off",
        "strict": config.getoption("android_strict"),
        "update_screenshots": config.getoption("android_update_screenshots"),
    }
    keeper.scopes.append(scope := Scope(node, keeper.devices[:count], options))
    return scope


def _acquire(config: pytest.Config, count: int, options: dict[str, Any]) -> Keeper:
    __tracebackhide__ = True
    keeper = config.stash[_KEEPER]
    _warn(map(SetupWarning, keeper.end_scopes_that_are_over()))
    if keeper.scopes and options != keeper.options:
        pytest.fail("`android_options` cannot change while a fixture of a wider scope holds the device", pytrace=False)
    keeper.acquire(count, options)
    if len(keeper.devices) < count:
        pytest.fail(
            "a test cannot lease more devices while a fixture of a wider scope holds one, since two workers could then "
            "wait for each other. Move the test, or give that fixture a narrower scope.",
            pytrace=False,
        )
    return keeper


def _share(request: pytest.FixtureRequest, options: dict[str, Any]) -> Iterator[Device]:
    keeper = _acquire(request.config, 1, options)
    _begin(request.node, f"{request.scope} fixtures", 1)
    yield keeper.devices[0]
    for scope in keeper.scopes:
        scope.is_over |= scope.owner is request.node


@pytest.fixture(scope="session")
def android_session_device(
    request: pytest.FixtureRequest, android_options: dict[str, Any], _android_choice: dict[str, Any]
) -> Iterator[Device]:
    """The device for a fixture of the whole session, such as one that signs in. `device` and `app` then use it too."""
    yield from _share(request, {**android_options, **_android_choice})


@pytest.fixture(scope="module")
def android_module_device(
    request: pytest.FixtureRequest, android_options: dict[str, Any], _android_choice: dict[str, Any]
) -> Iterator[Device]:
    """The same for a module."""
    yield from _share(request, {**android_options, **_android_choice})


@pytest.fixture(scope="class")
def android_class_device(
    request: pytest.FixtureRequest, android_options: dict[str, Any], _android_choice: dict[str, Any]
) -> Iterator[Device]:
    """The same for a class."""
    yield from _share(request, {**android_options, **_android_choice})


def _device_count(item: pytest.Item) -> int:
    marker = item.get_closest_marker("android_devices")
    given = [*marker.args, *marker.kwargs.values()] if marker else []
    return int(given[0]) if given else 2 if _uses(item, ["android_devices"]) else 1


@pytest.fixture
def android_device(
    request: pytest.FixtureRequest, android_options: dict[str, Any], _android_choice: dict[str, Any]
) -> Device:
    """A device that no other test is using. The settings that the test changes are put back."""
    item: pytest.Item = request.node
    keeper = _acquire(item.config, _device_count(item), {**android_options, **_android_choice})
    attempt = item.stash[_ATTEMPT]
    attempt.scope = attempt.scope or _begin(item, item.name, _device_count(item))
    return keeper.devices[0]


@pytest.fixture
def android_devices(request: pytest.FixtureRequest, android_device: Device) -> list[Device]:
    """Two devices, or as many as the marker `android_devices` says. The first is `device`."""
    return list(request.config.stash[_KEEPER].devices)


@pytest.fixture
def android_package(request: pytest.FixtureRequest, android_device: Device) -> str:
    """The package that `app` starts: `--android-app`, or else the project's. Override it to test another."""
    package: str | None = request.config.getoption("android_app")
    if not package:
        package = request.node.stash[_ATTEMPT].inferred_package = android_device.project_app().data.package
    return package


@pytest.fixture
def android_app(request: pytest.FixtureRequest, android_device: Device, android_package: str) -> App:
    """The app, started afresh: its data is erased, unless the marker `android_app` or an option says otherwise."""
    config, package = request.config, android_package
    start = {name: not config.getoption(f"android_no_{name}") for name in ("clear", "grant")}
    for marker in reversed(list(request.node.iter_markers("android_app"))):
        if marker.args or marker.kwargs.keys() - start.keys():
            raise TypeError("the marker android_app takes only `clear=` and `grant=`")
        start |= marker.kwargs
    is_named = package != request.node.stash[_ATTEMPT].inferred_package or package == config.stash[_KEEPER].installed
    try:
        android_device._link.request({"test": {"start_app": {"package": package, "is_named": is_named, **start}}})
    except errors.DeniedError as error:
        if "inferred" not in error.details:
            raise
        raise pytest.fail.Exception(
            f"the `app` fixture stopped: {error.message}. To allow that, pass `--android-app {package}`, or install it "
            "with `--android-install`. If the test meant another `app`, define that fixture.",
            pytrace=False,
        ) from None
    return App(package, android_device)


@pytest.fixture
def aio_device(android_device: Device) -> "aio.Device":
    """`device` for asyncio. It works under any plugin that runs `async def` tests."""
    from . import aio
    from .aio._link import Link

    twin = aio.Device.__new__(aio.Device)
    twin._link = Link(android_device._link._connection, android_device._link._approver)
    twin.serial = android_device.serial
    return twin


@pytest.fixture
def aio_app(android_app: App, aio_device: "aio.Device") -> AioApp:
    """`app` for asyncio."""
    return AioApp(android_app.package, aio_device)


@pytest.fixture
def device(android_device: Device) -> Device:
    """Short for `android_device`."""
    return android_device


@pytest.fixture
def devices(android_devices: list[Device]) -> list[Device]:
    """Short for `android_devices`."""
    return android_devices


@pytest.fixture
def app(android_app: App) -> App:
    """Short for `android_app`."""
    return android_app


def _begin_on_a_shared_device(item: pytest.Item) -> None:
    attempt = item.stash[_ATTEMPT]
    if not attempt.scope and _uses(item, _SHARED) and item.config.stash[_KEEPER].scopes:
        attempt.scope = _begin(item, item.name, 1)


def _warn(all_warnings: Iterable[Warning]) -> None:
    for warning in all_warnings:
        warnings.warn(warning, stacklevel=1)


def _scope_of(item: pytest.Item) -> Scope | None:
    """The test's own or, while its wider fixtures are being set up, theirs."""
    scopes = item.config.stash[_KEEPER].scopes
    return item.stash[_ATTEMPT].scope or (scopes[-1] if scopes and _uses(item, _LEASING) else None)


def _watched(item: pytest.Item) -> Generator[None]:
    """Fail a phase in which the app has crashed, or add the crash to the failure that it has caused."""
    attempt, failure = item.stash[_ATTEMPT], None
    try:
        yield
    except (Exception, pytest.fail.Exception) as error:
        failure = error
    if scope := _scope_of(item):
        found = scope.check()
        attempt.unverified += found.unverified
        attempt.warnings += map(SetupWarning, found.warnings)
        is_strict = item.config.getoption("android_strict")
        fatal = [] if item.get_closest_marker("android_may_crash") else found.crashes + found.errors * is_strict
        if failure:
            for problem in found.crashes + found.errors:
                failure.add_note(f"during the test: {problem}")
        elif fatal:
            pytest.fail("\n".join(f"during the test: {problem}" for problem in fatal), pytrace=False)
        elif not item.get_closest_marker("android_may_crash"):
            attempt.warnings += map(AppErrorWarning, found.errors)
    if failure:
        raise failure


def _save_evidence(item: pytest.Item, failure: str) -> None:
    attempt = item.stash[_ATTEMPT]
    if not attempt.has_failed and (scope := _scope_of(item)):
        attempt.evidence = _reports.collected(item, scope.save_evidence(failure))
    attempt.has_failed = True


@pytest.hookimpl(wrapper=True)
def pytest_runtest_setup(item: pytest.Item) -> Generator[None]:
    __tracebackhide__ = True
    item.stash[_ATTEMPT] = _Attempt()
    try:
        yield
    except Exception as error:
        if scope := _scope_of(item):
            found = scope.check()
            for problem in found.crashes + found.errors:
                error.add_note(f"during the set-up: {problem}")
        raise


@pytest.hookimpl(tryfirst=True)
def pytest_fixture_setup(request: pytest.FixtureRequest) -> None:
    if request.scope == "function" and _ATTEMPT in request.node.stash:
        _begin_on_a_shared_device(request.node)
    owners = [scope.owner for scope in request.config.stash[_KEEPER].scopes if not scope.is_over]
    # What a session's fixture changes must outlast the module that first asks for it.
    if request.scope != "function" and request.node in owners and request.node is not owners[-1]:
        _begin(request.node, f"{request.scope} fixtures", 1)


@pytest.hookimpl(wrapper=True)
def pytest_runtest_call(item: pytest.Item) -> Generator[None]:
    __tracebackhide__ = True
    _begin_on_a_shared_device(item)
    yield from _watched(item)


@pytest.hookimpl(wrapper=True)
def pytest_runtest_teardown(item: pytest.Item, nextitem: pytest.Item | None) -> Generator[None]:
    __tracebackhide__ = True
    keeper, attempt = item.config.stash[_KEEPER], item.stash.setdefault(_ATTEMPT, _Attempt())
    try:
        yield from _watched(item)
    except (Exception, pytest.fail.Exception) as error:
        _save_evidence(item, str(error))
        raise
    finally:
        if attempt.scope:
            attempt.scope.is_over = True
        attempt.warnings += map(SetupWarning, keeper.end_scopes_that_are_over())
        # Another worker may be waiting for it.
        if not keeper.scopes and not _uses(nextitem, _LEASING):
            keeper.release()
    _warn(attempt.warnings)


@pytest.hookimpl(wrapper=True, tryfirst=True)
def pytest_runtest_makereport(item: pytest.Item) -> Generator[None, pytest.TestReport, pytest.TestReport]:
    report = yield
    attempt = item.stash.setdefault(_ATTEMPT, _Attempt())
    if report.failed and report.when != "teardown":
        message = getattr(getattr(report.longrepr, "reprcrash", None), "message", None)
        _save_evidence(item, message or "the test failed")
    if attempt.evidence:
        vars(report)["android_evidence"], attempt.evidence = attempt.evidence, []
    if attempt.unverified and report.when == "teardown" and not attempt.has_failed:
        vars(report)["android_unverified"] = attempt.unverified
    return report
