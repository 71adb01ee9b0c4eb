"""The Node package's results, errors and methods."""

import json
import re
import textwrap
from collections.abc import Iterable

from catalog import Catalog, Field, Method, Type, error_class, fields_of, prose

NAMES = {
    "integer": "number",
    "object": "Record<string, unknown>",
    "any": "unknown",
    "target": "Target",
    "place": "Target | Pair",
    "finger": "string | readonly Pair[]",
    "setting": "string | number",
    "previous": "any",
    "path": "string",
    "json": "string | Readonly<Record<string, unknown>>",
    "value": "string | number | boolean | readonly unknown[] | Readonly<Record<string, unknown>>",
}


def camel(name: str) -> str:
    first, *rest = name.split("_")
    return first + "".join(word.title() for word in rest)


def union(choices: Iterable[str]) -> str:
    return " | ".join(map(json.dumps, choices))


def annotation(kind: Type) -> str:
    name = union(kind.choices) or NAMES.get(kind.name, kind.name)
    name = (f"({name})[]" if "|" in name else f"{name}[]") if kind.is_list else name
    return f"{name} | null" if kind.is_nullable and name != "unknown" else name


def accepted(kind: Type) -> str:
    return f"readonly {annotation(kind)}" if kind.is_list else annotation(kind)


def comment(text: str, indent: str, tags: Iterable[str] = ()) -> str:
    blocks = [*text.replace("*/", "*\\/").split("\n\n"), *tags]
    lines = "\n\n".join(textwrap.fill(block, 110) for block in blocks).splitlines()
    if len(lines) <= 1:
        return "".join(f"{indent}/** {line} */\n" for line in lines)
    return f"{indent}/**\n" + "".join(f"{indent} * {line}".rstrip() + "\n" for line in lines) + f"{indent} */\n"


def record(catalog: Catalog, name: str) -> str:
    text = comment(prose(catalog.types[name]), "")
    if choices := catalog.choices(name):
        return f"{text}export type {name} =" + "".join(f"\n  | {json.dumps(choice)}" for choice in choices) + ";"
    text += f"export interface {name} {{\n"
    for field in fields_of(catalog.types[name]):
        mark = "" if field.is_required else "?"
        text += f"{comment(field.doc, '  ')}  {camel(field.name)}{mark}: {annotation(field.type)};\n"
    return text + "}"


def errors(catalog: Catalog) -> str:
    codes = catalog.choices("Code")
    classes = (
        f"{comment(doc, '')}export class {error_class(code)} extends AndroidCtlError {{\n"
        f'  override readonly code = "{code}";\n}}'
        for code, doc in codes.items()
    )
    return "\n\n".join(['import { AndroidCtlError } from "../error.js";', *classes])


def options_name(method: Method) -> str:
    return f"{method.name.title().replace('_', '')}Options"


def optional(method: Method) -> list[Field]:
    return [field for field in method.positional if not field.is_required] + method.named


def options(method: Method) -> str:
    fields = (f"{comment(f.doc, '  ')}  {camel(f.name)}?: {accepted(f.type)} | undefined;\n" for f in optional(method))
    return f"export interface {options_name(method)} extends CallOptions {{\n{''.join(fields)}}}"


def overloads(method: Method) -> list[list[Field]]:
    """The options can follow any number of the optional parameters. `undefined` stands for one that is left out."""
    least = max((at + 1 for at, field in enumerate(method.positional) if field.is_required), default=0)
    return [method.positional[:count] for count in range(len(method.positional), least - 1, -1)]


def function(method: Method) -> str:
    returned = f"Stream<results.{method.result}>" if method.is_stream else f"Outcome<results.{method.result}>"
    returned = "Screenshot" if method.result == "Picture" else returned
    settings = f"options.{options_name(method)}" if optional(method) or method.bound else "CallOptions"
    if method.bound:
        settings = f"Omit<{settings}, {union([method.bound, 'x', 'y'])}>" if method.named else "CallOptions"
    text = ""
    for fields in overloads(method):
        # `package` is a reserved word.
        names = [camel(field.name).replace("package", "app") for field in fields]
        # Not the last: `uninstall(process.env.APP)` should not compile, and then remove the project's app.
        kinds = [accepted(f.type) + ("" if f.is_required or f is fields[-1] else " | undefined") for f in fields]
        text += comment(method.doc, "  ", (f"@param {n} {f.doc}" for n, f in zip(names, fields, strict=True)))
        leading = "".join(f"{name}: {kind}, " for name, kind in zip(names, kinds, strict=True))
        text += f"  {camel(method.name)}({leading}settings?: {settings}): Promise<{returned}>;\n"
    names = [*filter(None, [method.bound]), *(camel(field.name) for field in method.positional)]
    values = "[this.selector, ...given]" if method.bound else "given"
    call = f'this.link.{"stream" if method.is_stream else "call"}("{method.operation}", {json.dumps(names)}, {values})'
    return f"{text}  {camel(method.name)}(...given: unknown[]): Promise<unknown> {{\n    return {call};\n  }}"


def operations(owner: str, base: str, module: str, methods: list[Method]) -> str:
    body = "\n\n".join(map(function, methods))
    imports = [f'import {{ {base} }} from "../{module}.js";']
    for name, home in (("CallOptions", "options"), ("Outcome", "outcome"), ("Screenshot", "outcome")):
        is_used = re.search(rf"\b{name}\b{'<' * (name == 'Outcome')}", body)
        imports += [f'import type {{ {name} }} from "../{home}.js";'] * bool(is_used)
    imports += ['import type { Stream } from "../stream.js";'] * ("Stream<" in body)
    if targets := [
        name for name, use in (("Pair", "| Pair"), ("Pair", " Pair[]"), ("Target", ": Target")) if use in body
    ]:
        imports.append(f'import type {{ {", ".join(dict.fromkeys(targets))} }} from "../selector.js";')
    imports += [f'import type * as {name} from "./{name}.js";' for name in ("options", "results")]
    return "\n".join(imports) + f"\n\nexport abstract class {owner}Operations extends {base} {{\n{body}\n}}"


def modules(catalog: Catalog) -> dict[str, str]:
    imports = 'import type { CallOptions } from "../options.js";\nimport type { Pair, Target } from "../selector.js";'
    with_options = filter(optional, catalog.session + catalog.device)
    return {
        "results.ts": "\n\n".join(record(catalog, name) for name in catalog.types),
        "errors.ts": errors(catalog),
        "options.ts": "\n\n".join([imports, *map(options, with_options)]),
        "session.ts": operations("Session", "Linked", "link", catalog.session),
        "device.ts": operations("Device", "Session", "session", catalog.device),
        "locator.ts": operations("Locator", "Selection", "selector", catalog.locator),
    }
