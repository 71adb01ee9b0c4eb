"""Building selectors. The syntax stays in the native module, so text is never taken for it."""

from __future__ import annotations

import copy
import functools
import operator
import os
import re
from collections.abc import Callable
from types import MethodType
from typing import Any, Concatenate, Generic, NoReturn, ParamSpec, Self, TypeAlias, TypedDict, TypeVar, Unpack, cast

from . import results
from ._native import refine
from .results import Role

P = ParamSpec("P")
T = TypeVar("T")
Checked_co = TypeVar("Checked_co", covariant=True)
Text: TypeAlias = str | re.Pattern[str]
Point: TypeAlias = tuple[float, float] | results.Point
HostPath: TypeAlias = str | os.PathLike[str]

_FLAGS = {re.IGNORECASE: "i", re.MULTILINE: "m", re.DOTALL: "s", re.VERBOSE: "x"}


class Selection(Generic[Checked_co]):
    """What blocking and asyncio locators share: chaining, which touches nothing."""

    _selector: str
    # Otherwise a loop over an asyncio locator would ask for ever higher indices.
    __iter__: Any = None

    def _then(self, step: str, value: str) -> Self:
        refined = copy.copy(self)
        refined._selector = refine(self._selector, step, value)
        return refined

    def _expect(self, operation: str, condition: dict[str, object], timeout: float | None, note: str) -> Checked_co:
        raise NotImplementedError

    def child(self, selector: Target | None = None, /, **terms: Unpack[Terms]) -> Self:
        """What matches inside this, at any depth."""
        return self._then("child", selector_of(selector, terms))

    def sibling(self, selector: Target | None = None, /, **terms: Unpack[Terms]) -> Self:
        """What matches on the same line of the outline as this, or elsewhere inside its parent."""
        return self._then("sibling", selector_of(selector, terms))

    def parent(self) -> Self:
        """The view that holds each match."""
        return self._then("parent", "")

    def filter(self, **terms: Unpack[Terms]) -> Self:
        """Those of the matches of which these terms hold too, such as `has_text="Tea"` or `has_not="Sold out"`."""
        refined = copy.copy(self)
        refined._selector = selector_of(self, terms)
        return refined

    def or_(self, selector: Target | None = None, /, **terms: Unpack[Terms]) -> Self:
        """What this matches, and what the other does."""
        return self._then("or", selector_of(selector, terms))

    def __getitem__(self, index: int) -> Self:
        return self.nth(operator.index(index))

    def nth(self, index: int) -> Self:
        """One of the matches, from 0. From the end, it is -1."""
        return self._then("index", str(index))

    @property
    def first(self) -> Self:
        """The first match."""
        return self.nth(0)

    @property
    def last(self) -> Self:
        """The last match."""
        return self.nth(-1)

    def __str__(self) -> str:
        return self._selector

    def __repr__(self) -> str:
        return f"Locator({self._selector!r})"

    def __bool__(self) -> NoReturn:
        raise TypeError("a locator is neither true nor false: call its `exists()`, or use `expect`")


Target: TypeAlias = str | Selection[object]


class Terms(TypedDict, total=False):
    """What must all hold of an element. A string matches exactly, and a compiled pattern anywhere."""

    text: Text
    text_contains: str
    desc: Text
    desc_contains: str
    hint: Text
    hint_contains: str
    label: Text
    """Its text, description or hint. If none is exactly this, letter case is ignored."""
    label_contains: str
    id: Text
    """Short or full."""
    class_name: Text
    package: Text
    role: Role
    enabled: bool
    checked: bool
    focused: bool
    selected: bool
    clickable: bool
    scrollable: bool
    password: bool
    below: Target
    """The nearest match in that direction is taken."""
    above: Target
    left_of: Target
    right_of: Target
    inside: Target
    has: Target
    has_not: Target
    has_text: Text
    """A text in it, at any depth, contains this in any letter case."""
    has_not_text: Text
    sibling_of: Target
    index: int
    xpath: str


def regex_of(pattern: re.Pattern[str]) -> str:
    flags = "".join(letter for flag, letter in _FLAGS.items() if pattern.flags & flag)
    return f"(?{flags}){pattern.pattern}" if flags else pattern.pattern


def _written(name: str, value: object) -> str:
    if isinstance(value, bool):
        return str(value).lower()
    if isinstance(value, str | int | Selection):
        return str(value)
    raise TypeError(f"{name} cannot be of the type {type(value).__name__}")


def selector_of(selector: Target | None, terms: Terms) -> str:
    if unknown := terms.keys() - Terms.__optional_keys__:
        raise TypeError(f"{min(unknown)!r} is no term; there are {', '.join(Terms.__annotations__)}")
    if selector is None and not terms:
        raise TypeError("give a label, a selector or terms")
    built = "" if selector is None else refine("", "from", _written("a selector", selector))
    # An index counts among the matches of all the rest.
    for name, value in sorted(terms.items(), key=lambda term: term[0] == "index"):
        if isinstance(value, re.Pattern):
            built = refine(built, f"{name}_matches", regex_of(value))
        else:
            built = refine(built, name, _written(name, value))
    return built


class _Uncalled(functools.partial[T]):
    def __bool__(self) -> NoReturn:
        raise TypeError(f"call it: `{self.func.__name__}()`")

    def __eq__(self, other: object) -> bool:
        return bool(self) if isinstance(other, str | int) else other is self

    __hash__ = object.__hash__


class must_be_called(Generic[P, T]):
    """A method that other tools have as a property. Left plain, `assert locator.exists` would always pass."""

    def __init__(self, method: Callable[Concatenate[Any, P], T]) -> None:
        self._method = method

    def __get__(self, locator: object, _: type | None = None) -> Callable[P, T]:
        if locator is None:
            return cast("Callable[P, T]", self._method)
        return functools.update_wrapper(_Uncalled(self._method, locator), MethodType(self._method, locator))
