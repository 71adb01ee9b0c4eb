"""Assertions that are tried until they hold."""

import re
from collections.abc import Sequence
from typing import Any, Generic, NoReturn, TypeVar

from ._selector import HostPath, Selection, Target, Text, regex_of

__tracebackhide__ = True

Checked = TypeVar("Checked")


class Assertions(Generic[Checked]):
    """What can be asserted of a locator. Each waits up to `timeout` seconds, then raises `ExpectationFailedError`.

    A state or a text needs exactly one match, also when it is negated.
    """

    def __init__(self, locator: Selection[Checked], negated: bool, message: str) -> None:
        self._locator, self._negated, self._message = locator, negated, message

    def _check(self, timeout: float | None, **condition: object) -> Checked:
        # With no condition, the operation would assert only that the element is there.
        if None in condition.values():
            raise TypeError("the expected value is None")
        return self._locator._expect("expect_element", {**condition, "negated": self._negated}, timeout, self._message)

    def __bool__(self) -> NoReturn:
        raise TypeError("say what to expect, such as `.to_be_visible()`")

    @property
    def not_(self) -> "Assertions[Checked]":
        """Assert the opposite."""
        return Assertions(self._locator, not self._negated, self._message)

    def to_be_visible(self, *, timeout: float | None = None) -> Checked:
        """At least one match is on the screen."""
        return self._check(timeout, state="visible")

    def to_be_hidden(self, *, timeout: float | None = None) -> Checked:
        """No match is on the screen."""
        return self.not_.to_be_visible(timeout=timeout)

    def to_be_enabled(self, *, timeout: float | None = None) -> Checked:
        """It accepts input."""
        return self._check(timeout, state="enabled")

    def to_be_disabled(self, *, timeout: float | None = None) -> Checked:
        """It does not accept input."""
        return self.not_.to_be_enabled(timeout=timeout)

    def to_be_checked(self, *, timeout: float | None = None) -> Checked:
        """It is on."""
        return self._check(timeout, state="checked")

    def to_be_focused(self, *, timeout: float | None = None) -> Checked:
        """Keys go to it."""
        return self._check(timeout, state="focused")

    def to_be_selected(self, *, timeout: float | None = None) -> Checked:
        """It is the chosen one, as a tab is."""
        return self._check(timeout, state="selected")

    def to_have_text(
        self, text: Text | Sequence[str], *, ignore_case: bool = False, timeout: float | None = None
    ) -> Checked:
        """Its text, or a field's value, is exactly this string; or a text in it matches this pattern.

        With a list, the matches have exactly these texts, in this order.
        """
        if isinstance(text, re.Pattern):
            return self.to_contain_text(text, ignore_case=ignore_case, timeout=timeout)
        if isinstance(text, list | tuple):
            return self._check(timeout, texts=text, ignore_case=ignore_case)
        return self._check(timeout, text=text, ignore_case=ignore_case)

    def to_contain_text(self, part: Text, *, ignore_case: bool = False, timeout: float | None = None) -> Checked:
        """One of the texts in it contains this string, or matches this pattern."""
        if isinstance(part, re.Pattern):
            return self._check(timeout, matches=regex_of(part), ignore_case=ignore_case)
        return self._check(timeout, contains=part, ignore_case=ignore_case)

    def to_have_screenshot(
        self,
        reference: HostPath,
        *,
        mask: Sequence[Target] = (),
        threshold: float | None = None,
        tolerance: float | None = None,
        timeout: float | None = None,
    ) -> Any:
        """It looks as in this PNG file. The arguments are those of `Device.expect_screenshot`."""
        condition: dict[str, object] = {"reference": reference, "mask": mask, "negated": self._negated}
        condition |= {"threshold": threshold, "tolerance": tolerance}
        return self._locator._expect("expect_screenshot", condition, timeout, self._message)

    def to_have_count(self, count: int, *, timeout: float | None = None) -> Checked:
        """So many match."""
        return self._check(timeout, count=count)


def expect(locator: Selection[Checked], message: str = "") -> Assertions[Checked]:
    """Start an assertion, such as `expect(device.find("Offers")).to_be_checked()`. With asyncio, await it.

    The text of a failure starts with `message`.
    """
    if not isinstance(locator, Selection):
        raise TypeError("expect takes a locator, such as device.find(...)")
    return Assertions(locator, negated=False, message=message)
