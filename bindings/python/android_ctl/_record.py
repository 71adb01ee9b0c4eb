"""Typed views of JSON. A dataclass for each result would take longer to import than all the rest."""

from collections.abc import Callable, Mapping
from functools import cache
from types import NoneType, UnionType
from typing import Any, Self, cast, get_args, get_origin, get_type_hints

Reader = Callable[[Any], Any]
_LISTS = ("items", "elements", "entries", "events", "problems", "devices", "barriers", "tests")


class Record:
    """A result, or a part of one. It is read-only, and compares by value."""

    # For pytest, which would take `TestRun` for a class of tests.
    __test__ = False
    __slots__ = ("__dict__", "_text")
    _text: str

    @classmethod
    def _read(cls, fields: Mapping[str, Any], text: str = "") -> Self:
        record = cls()
        values = record.__dict__
        for name, key, read in _fields_of(cast(type, cls)):
            values[name] = fields.get(key) if read is None else read(fields.get(key))
        if text:
            object.__setattr__(record, "_text", text)
        return record

    def to_dict(self) -> dict[str, Any]:
        """The same as plain data, ready for `json.dumps`."""
        return {name.removesuffix("_"): _plain(value) for name, value in vars(self).items()}

    def __bool__(self) -> bool:
        """A result that is a list of things is false when that is empty."""
        return next((bool(vars(self)[name]) for name in _LISTS if isinstance(vars(self).get(name), list)), True)

    def __setattr__(self, name: str, value: object) -> None:
        raise AttributeError(f"{type(self).__name__} is read-only")

    def __reduce__(self) -> tuple[Any, ...]:
        return self._read, (self.to_dict(), getattr(self, "_text", ""))

    def __eq__(self, other: object) -> bool:
        return type(other) is type(self) and vars(other) == vars(self)

    def __repr__(self) -> str:
        known = (f"{name}={value!r}" for name, value in vars(self).items() if value is not None)
        return f"{type(self).__name__}({', '.join(known)})"

    def __str__(self) -> str:
        return getattr(self, "_text", None) or repr(self)


def _plain(value: object) -> object:
    if isinstance(value, list):
        return [_plain(item) for item in value]
    return value.to_dict() if isinstance(value, Record) else value


@cache
def _fields_of(record: type) -> list[tuple[str, str, Reader | None]]:
    hints = get_type_hints(record).items()
    return [(name, name.removesuffix("_"), _reader(hint)) for name, hint in hints if not name.startswith("_")]


def _reader(hint: Any) -> Reader | None:
    """How to read a value of this type, or None if JSON has it as it is."""
    if get_origin(hint) is list:
        item = _reader(get_args(hint)[0])
        return (lambda items: [item(each) for each in items or ()]) if item else (lambda items: items or [])
    if isinstance(hint, UnionType) and NoneType in get_args(hint) and (inner := _reader(get_args(hint)[0])):
        return lambda value: None if value is None else inner(value)
    return hint._read if isinstance(hint, type) and issubclass(hint, Record) else None
