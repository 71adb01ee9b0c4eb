# Written by bindings/generator. Do not edit.
"""A selector that is bound to a device."""

from collections.abc import AsyncIterator, Coroutine
from typing import Any, Literal, Self

from .._error import noting
from .._outcome import Outcome
from .._selector import Selection, Target, must_be_called
from ..results import Effect, Element, Found, Likeness, Point, Rect
from ._link import Link
from ._operations import LocatorOperations

__tracebackhide__ = True


class Locator(LocatorOperations, Selection[Coroutine[Any, Any, Outcome[Found]]]):
    """The elements that a selector matches whenever it is used. Making one touches nothing.

    An action waits for its element, and raises `AmbiguousError` if several match.
    """

    def __init__(self, link: Link, selector: str) -> None:
        self._link, self._selector = (link, selector)

    async def _expect(
        self, operation: str, condition: dict[str, object], timeout: float | None, note: str
    ) -> Outcome[Any]:
        result = Found if operation == "expect_element" else Likeness
        with noting(note):
            return await self._link.call(operation, result, {"target": self._selector, **condition}, timeout)

    async def _found(self, wait: float = 0) -> list[Element]:
        arguments = {"selector": self._selector, "wait_ms": wait * 1000 or None}
        found: Found = (await self._link.call("find_all", Found, arguments, None)).data
        return found.elements

    @must_be_called
    async def count(self) -> int:
        """How many match now. It does not wait: to assert a number, use `expect`."""
        return len(await self._found())

    @must_be_called
    async def exists(self, timeout: float = 0) -> bool:
        """Whether any matches now, or comes to within `timeout` seconds."""
        return len(await self._found(timeout)) > 0

    async def all(self) -> list[Self]:
        """A locator for each match that there is now. It does not wait."""
        return [self._then("item", str(index)) for index in range(len(await self._found()))]

    async def __aiter__(self) -> AsyncIterator[Self]:
        for each in await self.all():
            yield each

    @must_be_called
    async def text(self, *, timeout: float | None = None) -> str:
        """Wait for the element, and give its value if it has one, or else its first label."""
        return (await self.read_element(timeout=timeout)).data.text

    @must_be_called
    async def texts(self) -> list[str]:
        """The text of each match. It does not wait."""
        return [element.text for element in await self._found()]

    async def bounds(self, *, timeout: float | None = None) -> Rect:
        """Wait for the element, and give the bounds of the view that matched."""
        return (await self.read_view(timeout=timeout)).data.bounds

    async def center(self, *, timeout: float | None = None) -> Point:
        """The middle of those."""
        return (await self.read_view(timeout=timeout)).data.center

    async def check(self, *, timeout: float | None = None) -> Outcome[Effect]:
        """Turn it on, unless it is."""
        return await self._link.call("set_checked", Effect, {"target": self._selector, "on": True}, timeout)

    async def uncheck(self, *, timeout: float | None = None) -> Outcome[Effect]:
        """Turn it off, unless it is."""
        return await self._link.call("set_checked", Effect, {"target": self._selector, "on": False}, timeout)

    async def scroll_into_view(
        self,
        direction: Literal["up", "down", "left", "right"] | None = None,
        *,
        within: Target | None = None,
        timeout: float | None = None,
    ) -> Outcome[Effect]:
        """Scroll the largest list, or the one `within`, until this shows. With no direction it searches both ways."""
        arguments = {"until": self._selector, "direction": direction, "target": within, "both_ways": True}
        return await self._link.call("scroll", Effect, arguments, timeout)
