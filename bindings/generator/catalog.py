"""The catalog, in terms that suit any language."""

import re
from dataclasses import dataclass, replace
from typing import Any

Schema = dict[str, Any]

# What a package's own methods and options are called.
RESERVED = {"call", "plan", "close", "find", "can_keep", "start_session", "end_session", "timeout", "reason", "signal"}
TAKE_POINTS = {"tap", "double_tap", "long_press", "swipe", "drag", "pinch", "selector_for"}
# The operation behind each stream, and the type of its items.
STREAMS = {
    "stream_logs": ("follow_logs", "LogEntry"),
    "stream_events": ("follow_events", "Event"),
    "stream_screen": ("follow_screen", "Frame"),
}


@dataclass(frozen=True)
class Type:
    """`name` is a JSON type, a type of the catalog, or one of: the generators' `NAMES`, or choice."""

    name: str
    choices: tuple[str, ...] = ()
    is_list: bool = False
    is_nullable: bool = False


@dataclass(frozen=True)
class Field:
    name: str
    type: Type
    doc: str
    is_required: bool


@dataclass(frozen=True)
class Method:
    name: str
    operation: str
    doc: str
    positional: list[Field]
    named: list[Field]
    result: str
    can_change: bool
    is_stream: bool = False
    # The parameter that a locator fills in.
    bound: str | None = None


def prose(schema: Schema) -> str:
    """A Rust doc comment, with each paragraph on one line and its links as plain names."""
    text = re.sub(r"\[([^]]+)\]\([^)]*\)|\[(`[^]]+`)\]", lambda link: link[1] or link[2], schema.get("description", ""))
    return "\n\n".join(" ".join(paragraph.split()) for paragraph in text.split("\n\n"))


def type_of(schema: Schema) -> Type:
    if "$ref" in schema:
        return Type(schema["$ref"].rpartition("/")[2])
    if "anyOf" in schema:
        (other,) = (option for option in schema["anyOf"] if option != {"type": "null"})
        return replace(type_of(other), is_nullable=True)
    if schema.get("contentMediaType") == "application/json":
        return Type("value")
    names = schema.get("type", "any")
    (name,) = {names} if isinstance(names, str) else set(names) - {"null"}
    if name == "array":
        found = replace(type_of({} if schema["items"] is True else schema["items"]), is_list=True)
    else:
        found = Type("choice", tuple(schema["enum"])) if "enum" in schema else Type(name)
    return replace(found, is_nullable=names != name)


def fields_of(schema: Schema) -> list[Field]:
    fields = ((name, field if isinstance(field, dict) else {}) for name, field in schema["properties"].items())
    return [Field(name, type_of(field), prose(field), name in schema.get("required", ())) for name, field in fields]


def _with_meaning(parameter: Field, operation: str, category: str) -> Field:
    """The catalog calls selectors, paths on this computer and JSON all strings."""
    match parameter.name, parameter.type:
        case "target" | "to", _ if operation in TAKE_POINTS:
            name = "place"
        case "fingers", _:
            name = "finger"
        case "mask", _:
            name = "target"
        case "value", _ if operation == "set_value":
            name = "setting"
        case "target" | "selector" | "expect" | "to" | "until", Type("string") if category in (
            "screen",
            "input",
            "apps",
        ):
            name = "target"
        case "source", _ if category == "inspect":
            return parameter
        case "path" | "file", _ if category == "inspect":
            name = "path"
        case "out" | "source" | "paths" | "reference", _:
            name = "path"
        case ("arguments", Type(is_list=False)) | ("steps", _):
            name = "json"
        case _:
            return parameter
    return replace(parameter, type=replace(parameter.type, name=name))


class Catalog:
    def __init__(self, described: Schema) -> None:
        self.types: dict[str, Schema] = {}
        self.session: list[Method] = []
        self.device: list[Method] = []
        for schema in described["types"]:
            self._define(schema)
        for operation in described["operations"]:
            owner = self.device if operation["needs_a_device"] else self.session
            owner.append(self._method(operation))
            for name, (followed, item) in STREAMS.items():
                if followed == operation["name"]:
                    doc = f"As `{followed}`, but it gives each as it comes, and runs until it is closed."
                    named = [field for field in owner[-1].named if field.name != "limit"]
                    owner.append(replace(owner[-1], name=name, doc=doc, named=named, result=item, is_stream=True))
        self.locator = [bound for method in self.device if (bound := _for_locator(method))]
        self.types = dict(sorted(self.types.items()))

    def _define(self, schema: Schema) -> str:
        name: str = schema["title"]
        if name == "Listing":
            name = type_of(schema["properties"]["items"]).name.replace("string", "Name") + name
        if name == "Changed":
            # It restores a setting when it is passed back, whichever type that operation takes.
            schema["properties"]["before"]["type"] = "previous"
        own = {key: value for key, value in schema.items() if key not in ("$defs", "$schema", "title")}
        for each, definition in {**schema.get("$defs", {}), name: own}.items():
            if self.types.setdefault(each, definition) != definition:
                raise ValueError(f"two different results are named {each}")
            if (
                any(field.type.name == "object" for field in fields_of({"properties": {}, **definition}))
                and each != "Step"
            ):
                raise ValueError(f"{each} has a map, whose keys the bridge would respell for Node")
        return name

    def _method(self, operation: Schema) -> Method:
        name = operation["name"]
        parameters = [_with_meaning(field, name, operation["category"]) for field in fields_of(operation["parameters"])]
        if taken := RESERVED & {name, *(parameter.name for parameter in parameters)}:
            raise ValueError(f"{name} uses the reserved name {taken}")
        leading = parameters[: operation["positional"]]
        # In JavaScript an object in that place would be taken for the options.
        positional = [
            field for field in parameters if field.is_required or (field in leading and field.type != Type("json"))
        ]
        # The bridge fills in `timeout_ms` from the `timeout` that every method has.
        named = [field for field in parameters if field not in positional and field.name != "timeout_ms"]
        doc, result = prose({"description": operation["help"]}), self._define(operation["result"])
        return Method(name, name, doc, positional, named, result, can_change=not operation["only_reads"])

    def choices(self, name: str) -> dict[str, str]:
        """An enum's values, each with its meaning. A record has none."""
        return {option["const"]: prose(option) for option in self.types[name].get("oneOf", ())}


def _for_locator(method: Method) -> Method | None:
    names = [field.name for field in method.positional + method.named if field.type.name in ("target", "place")]
    bound = next((name for name in names if name in ("target", "selector")), None)
    # `count` and `expect` stand for these.
    if bound is None or method.name in ("find_all", "expect_element", "expect_screenshot"):
        return None
    positional, named = (
        [field for field in fields if field.name not in (bound, "x", "y")]
        for fields in (method.positional, method.named)
    )
    return replace(method, positional=positional, named=named, bound=bound)


def error_class(code: str) -> str:
    return code.title().replace("_", "") + "Error"
