"""The Python package's results, exceptions and blocking methods. ruff lays them out afterwards."""

import keyword
import textwrap

from catalog import Catalog, Field, Method, Type, error_class, fields_of, prose

NAMES = {
    "string": "str",
    "integer": "int",
    "number": "float",
    "boolean": "bool",
    "object": "dict[str, Any]",
    "any": "Any",
    "target": "Target",
    "place": "Target | Point",
    "finger": "str | Sequence[Point]",
    "setting": "str | float | datetime.date | datetime.time",
    "previous": "Any",
    "path": "HostPath",
    "json": "str | Mapping[str, object]",
    "value": "float | Sequence[object] | Mapping[Any, object]",
}
TIMEOUT = Field("timeout", Type("number"), "In seconds, for each wait and each command.", is_required=False)
REASON = Field("reason", Type("string"), "Why, for a person who is asked to approve.", is_required=False)


def identifier(name: str) -> str:
    return f"{name}_" if keyword.iskeyword(name) else name


def annotation(kind: Type, list_type: str) -> str:
    name = f"Literal{list(kind.choices)}" if kind.choices else NAMES.get(kind.name, kind.name)
    return f"{list_type}[{name}]" if kind.is_list else name


def docstring(text: str, depth: int, arguments: tuple[Field, ...] = ()) -> str:
    width = 114 - 4 * depth
    blocks = [textwrap.fill(paragraph, width) for paragraph in text.split("\n\n")]
    lines = (f"{identifier(field.name)}: {field.doc}" for field in arguments)
    if arguments:
        wrapped = (textwrap.fill(line, width, initial_indent=" " * 4, subsequent_indent=" " * 8) for line in lines)
        blocks.append("\n".join(["Args:", *wrapped]))
    body = "\n\n".join(blocks).replace("\\", "\\\\")
    end = "\n" if "\n" in body or body.endswith('"') else ""
    return textwrap.indent(f'"""{body}{end}"""\n', "    " * depth) if body else ""


def record(catalog: Catalog, name: str) -> str:
    doc = prose(catalog.types[name])
    if choices := catalog.choices(name):
        return f"{name}: TypeAlias = Literal{list(choices)}\n{docstring(doc, 0)}"
    text = f"class {name}(Record):\n{docstring(doc, 1)}\n"
    for field in fields_of(catalog.types[name]):
        # A list that JSON leaves out is empty.
        may_be_none = field.type.is_nullable or not (field.is_required or field.type.is_list)
        kind = annotation(field.type, "list") + (" | None" if may_be_none and field.type.name != "any" else "")
        text += f"    {identifier(field.name)}: {kind}\n{docstring(field.doc, 1)}"
    return text


def results(catalog: Catalog) -> str:
    head = '''"""The `data` of each operation."""
from __future__ import annotations
from typing import Any, Literal, TypeAlias
from ._record import Record
'''
    return "\n".join([head, *(record(catalog, name) for name in catalog.types)])


def errors(catalog: Catalog) -> str:
    text = '"""An exception for each problem code."""\nfrom ._error import AndroidCtlError as AndroidCtlError\n'
    for code, doc in catalog.choices("Code").items():
        bases = "AndroidCtlError, AssertionError" if code in ("expectation_failed", "app_failed") else "AndroidCtlError"
        text += f"class {error_class(code)}({bases}):\n{docstring(doc, 1)}\n    code = {code!r}\n"
    return text + "_BY_CODE = {error.code: error for error in AndroidCtlError.__subclasses__()}\n"


def parameter(field: Field, has_default: bool) -> str:
    kind = annotation(field.type, "Sequence") + (" | HostPath" if field.type == Type("path", is_list=True) else "")
    kind += "" if field.is_required else " | None"
    return f"{identifier(field.name)}: {kind}{' = None' if has_default else ''}"


def function(method: Method) -> str:
    own = [TIMEOUT, REASON] if method.can_change else [TIMEOUT]
    leading = [
        parameter(field, has_default=not any(later.is_required for later in method.positional[at:]))
        for at, field in enumerate(method.positional)
    ]
    signature = ", ".join(["self", *leading, "*", *(parameter(field, True) for field in method.named + own)])
    passed = [f"{field.name!r}: {identifier(field.name)}" for field in method.positional + method.named]
    arguments = ", ".join([f"{method.bound!r}: self._selector", *passed] if method.bound else passed)
    result = f"results.{method.result}"
    verb, wrapper = ("stream", "Stream") if method.is_stream else ("call", "Outcome")
    call = f"self._link.{verb}({method.operation!r}, {result}, {{{arguments}}}, {', '.join(f.name for f in own)})"
    returned = f"{wrapper}[{result}]"
    if method.result == "Picture":
        returned, call = "Screenshot", f"cast(Screenshot, {call})"
    doc = docstring(method.doc, 2, (*method.positional, *method.named, *own))
    return f"    def {method.name}({signature}) -> {returned}:\n{doc}        return {call}\n"


def operations(catalog: Catalog) -> str:
    text = '''"""A method for each operation."""
from __future__ import annotations
import datetime
from collections.abc import Mapping, Sequence
from typing import Any, Literal, cast
from . import results
from ._link import Link, Stream
from ._outcome import Outcome, Screenshot
from ._selector import HostPath, Point, Target

__tracebackhide__ = True
'''
    for owner, methods in (("Session", catalog.session), ("Device", catalog.device), ("Locator", catalog.locator)):
        text += f"class {owner}Operations:\n    _link: Link\n" + ("    _selector: str\n" if owner == "Locator" else "")
        text += "\n".join(map(function, methods))
    return text


def modules(catalog: Catalog) -> dict[str, str]:
    return {"results.py": results(catalog), "errors.py": errors(catalog), "_operations.py": operations(catalog)}
