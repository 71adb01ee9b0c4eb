"""Putting a failed test's evidence into pytest's own report, JUnit, pytest-html and Allure."""

import base64
import os
from collections.abc import Iterable
from pathlib import Path
from typing import Any
from urllib.parse import quote
from xml.etree import ElementTree

import pytest

from ._device import Device
from ._keeper import Attachment

_MOST_UNVERIFIED = 10
_MEDIA_TYPES = {".png": "image/png", ".html": "text/html", ".txt": "text/plain"}


def output_folder(config: pytest.Config) -> Path:
    folder: str = config.getoption("android_output")
    return config.invocation_params.dir / folder


def collected(item: pytest.Item, evidence: Iterable[tuple[Device, list[Attachment]]]) -> list[Attachment]:
    """In the process that ran the test. What it gives goes to `Reporter`, which may be on another computer."""
    output, attachments = output_folder(item.config), []
    for at, (device, own) in enumerate(evidence):
        for each in [Attachment(name="device", text=device.serial), *own]:
            each["name"] += f"_{at + 1}" if at else ""
            attachments.append(each)
    for each in attachments:
        if "path" not in each:
            continue
        path = Path(each["path"])
        if item.config.pluginmanager.has_plugin("allure_listener"):
            import allure

            attach: Any = allure.attach
            attach.file(path, each["name"], _MEDIA_TYPES[path.suffix.lower()], path.suffix[1:])
        if hasattr(item.config, "workerinput"):
            # A reference picture is outside the output folder.
            is_inside = path.is_relative_to(output)
            each["path"] = (path.relative_to(output) if is_inside else Path("references", path.name)).as_posix()
            each["content"] = base64.b64encode(path.read_bytes()).decode()
    return attachments


class Reporter:
    """A plugin for the process that writes the reports, which under pytest-xdist is the controller."""

    def __init__(self, config: pytest.Config) -> None:
        self._config = config
        self._unverified: list[str] = []

    @pytest.hookimpl(tryfirst=True)
    def pytest_runtest_logreport(self, report: pytest.TestReport) -> None:
        self._unverified += getattr(report, "android_unverified", ())
        attachments: list[Attachment] = vars(report).pop("android_evidence", [])
        if not attachments:
            return
        for each in attachments:
            self._receive(each)
        values = {each["name"]: each.get("path") or each["text"] for each in attachments}
        report.sections.append(("android-ctl", "\n".join(f"{name}: {value}" for name, value in values.items())))
        files = {each["name"]: Path(each["path"]) for each in attachments if "path" in each}
        self._add_to_junit(report, values, files.values())
        self._add_to_html(report, files)

    def _receive(self, attachment: Attachment) -> None:
        if "content" in attachment:
            path = output_folder(self._config) / attachment["path"]
            path.parent.mkdir(parents=True, exist_ok=True)
            path.write_bytes(base64.b64decode(attachment.pop("content")))
            attachment["path"] = str(path)

    def _add_to_junit(self, report: pytest.TestReport, values: dict[str, str], files: Iterable[Path]) -> None:
        # pytest has no public way to add output to a test case.
        plugins: Iterable[Any] = self._config.pluginmanager.get_plugins()
        for junit in (plugin for plugin in plugins if type(plugin).__name__ == "LogXML"):
            case = junit.node_reporter(report)
            retry = f"retry{number}_" if (number := getattr(report, "rerun", 0)) else ""
            for name, value in values.items():
                case.add_property(f"android_{retry}{name}", value)
            # Jenkins and GitLab read this form, and GitLab only with a path within the project.
            here = self._config.invocation_params.dir
            paths = (path.relative_to(here) if path.is_relative_to(here) else path for path in files)
            output = ElementTree.Element("system-out")
            output.text = "".join(f"[[ATTACHMENT|{path.as_posix()}]]\n" for path in paths)
            case.append(output)

    def _add_to_html(self, report: pytest.TestReport, files: dict[str, Path]) -> None:
        if not (page := self._config.getoption("htmlpath", None)):
            return
        from pytest_html import extras

        added = []
        for name, path in files.items():
            if path.suffix.lower() == ".png":
                added.append(extras.png(base64.b64encode(path.read_bytes()).decode(), name))
            else:
                # A link, since a browser does not open a page that is embedded as data.
                folder = (self._config.invocation_params.dir / os.path.expanduser(page)).parent
                is_near = path.drive == folder.drive
                added.append(
                    extras.url(
                        quote(Path(os.path.relpath(path, folder)).as_posix()) if is_near else path.as_uri(), name
                    )
                )
        vars(report)["extras"] = [*getattr(report, "extras", ()), *added]

    def pytest_terminal_summary(self, terminalreporter: pytest.TerminalReporter) -> None:
        if self._unverified:
            terminalreporter.section(f"android-ctl: actions with no visible effect: {len(self._unverified)}")
            for line in self._unverified[:_MOST_UNVERIFIED]:
                terminalreporter.line(line)
            terminalreporter.line("Give each `expect=`, or assert its effect. `--android-strict` fails them.")
