# Written by bindings/generator. Do not edit.
"""A selector that is bound to a device."""

from collections.abc import Coroutine
from typing import Any

from .._outcome import Outcome
from .._selector import Selection, must_be_called
from ..results import Effect, Found
from ._link import Link
from ._operations import LocatorOperations

__tracebackhide__ = True


class Locator(LocatorOperations, Selection[Coroutine[Any, Any, Outcome[Found]]]):
    """The elements that a selector matches whenever it is used. Making one touches nothing.

    An action waits for its element, and raises `AmbiguousError` if several match.
    """

    def __init__(self, link: Link, selector: str) -> None:
        self._link, self._selector = (link, selector)

    async def _expect(self, condition: dict[str, object], timeout: float | None) -> Outcome[Found]:
        return await self._link.call("expect_element", Found, {"target": self._selector, **condition}, timeout)

    @must_be_called
    async def count(self) -> int:
        """How many match now. It does not wait: to assert a number, use `expect`."""
        return len((await self._link.call("find_all", Found, {"selector": self._selector}, None)).data.elements)

    @must_be_called
    async def exists(self) -> bool:
        """Whether any matches now. It does not wait."""
        return await self.count() > 0

    @must_be_called
    async def text(self, *, timeout: float | None = None) -> str:
        """Wait for the element, and give its value if it has one, or else its first label."""
        return (await self.read_element(timeout=timeout)).data.text

    async def scroll_into_view(self, *, timeout: float | None = None) -> Outcome[Effect]:
        """Scroll the largest list until this shows."""
        return await self._link.call("scroll", Effect, {"until": self._selector}, timeout)
