#!/usr/bin/env python3
"""Write the Java and Rust files that follow from wire.proto. It needs the packages in scripts/requirements.txt."""

import argparse
import re
import subprocess
import sys
import tempfile
from collections.abc import Iterable
from dataclasses import dataclass
from pathlib import Path

from google.protobuf.descriptor_pb2 import DescriptorProto, EnumDescriptorProto, FileDescriptorProto, FileDescriptorSet
from google.protobuf.descriptor_pb2 import FieldDescriptorProto as Field

ROOT = Path(__file__).resolve().parents[2]
PROTO = ROOT / "device-helper/wire.proto"
JAVA = ROOT / "device-helper/src/androidctl/helper/wire/Schema.java"
CORE = ROOT / "crates/android-ctl-core/src/engine/helper/schema.rs"
VIRTUAL = ROOT / "crates/android-ctl-virtual/src/helper/schema.rs"

NOTICE = "Written by device-helper/tools/generate_wire.py from device-helper/wire.proto. Do not edit."
RUST_HEADER = [f"//! {NOTICE}", '#![allow(dead_code, reason = "each side uses only part of the schema")]']
# The type in prost's attribute, and in Rust. An enum is a plain number, as it is on the wire.
RUST_TYPES = {
    Field.TYPE_BOOL: ("bool", "bool"),
    Field.TYPE_BYTES: ("bytes", "Vec<u8>"),
    Field.TYPE_ENUM: ("uint32", "u32"),
    Field.TYPE_INT32: ("int32", "i32"),
    Field.TYPE_INT64: ("int64", "i64"),
    Field.TYPE_STRING: ("string", "String"),
    Field.TYPE_UINT32: ("uint32", "u32"),
    Field.TYPE_UINT64: ("uint64", "u64"),
}


@dataclass
class Constant:
    name: str
    number: int
    comment: list[str]


@dataclass
class Group:
    """The values of an enum, or the field numbers of a message."""

    name: str
    constants: list[Constant]
    comment: list[str]


class Schema:
    """wire.proto as protoc reads it."""

    def __init__(self) -> None:
        with tempfile.TemporaryDirectory() as folder:
            out = Path(folder, "descriptors")
            options = ["--include_source_info", f"--descriptor_set_out={out}", f"--proto_path={PROTO.parent}"]
            if code := subprocess.call([sys.executable, "-m", "grpc_tools.protoc", *options, PROTO.name]):
                sys.exit(code)
            [self.file] = FileDescriptorSet.FromString(out.read_bytes()).file
        self.comments = {tuple(place.path): place.leading_comments for place in self.file.source_code_info.location}

    def comment(self, *path: int) -> list[str]:
        return [line.strip() for line in self.comments.get(path, "").splitlines()]

    def message_comment(self, message: int) -> list[str]:
        return self.comment(FileDescriptorProto.MESSAGE_TYPE_FIELD_NUMBER, message)

    def field_comment(self, message: int, field: int) -> list[str]:
        messages, fields = FileDescriptorProto.MESSAGE_TYPE_FIELD_NUMBER, DescriptorProto.FIELD_FIELD_NUMBER
        return self.comment(messages, message, fields, field)

    def field_numbers(self) -> list[Group]:
        return [
            Group(f"{message.name}Field", [Constant(one.name.upper(), one.number, []) for one in message.field], [])
            for message in self.file.message_type
        ]

    def enums(self) -> list[Group]:
        groups = []
        for index, enum in enumerate(self.file.enum_type):
            path = (FileDescriptorProto.ENUM_TYPE_FIELD_NUMBER, index)
            constants = [
                Constant(value.name, value.number, self.comment(*path, EnumDescriptorProto.VALUE_FIELD_NUMBER, at))
                for at, value in enumerate(enum.value)
            ]
            groups.append(Group(enum.name, constants, self.comment(*path)))
        return groups


def prefixed(prefix: str, lines: Iterable[str]) -> list[str]:
    return [f"{prefix} {line}".rstrip() for line in lines]


def java(schema: Schema) -> list[str]:
    """Only numbers, since the helper writes its messages without a library."""
    lines = [f"// {NOTICE}", "package androidctl.helper.wire;", "", "public final class Schema {"]
    lines.append("    private Schema() {}")
    for group in schema.field_numbers() + schema.enums():
        lines += ["", *prefixed("    //", group.comment), f"    public static final class {group.name} {{"]
        for constant in group.constants:
            lines += prefixed("        //", constant.comment)
            lines.append(f"        public static final int {constant.name} = {constant.number};")
        lines += ["", f"        private {group.name}() {{}}", "    }"]
    return [*lines, "}"]


def rust_modules(groups: list[Group], number_type: str) -> list[str]:
    lines = []
    for group in groups:
        module = re.sub("(?<=.)(?=[A-Z])", "_", group.name).lower()
        lines += ["", *prefixed("///", group.comment), f"pub(crate) mod {module} {{"]
        for constant in group.constants:
            lines += prefixed("    ///", constant.comment)
            lines.append(f"    pub(crate) const {constant.name}: {number_type} = {constant.number};")
        lines.append("}")
    return lines


def rust_field(field: Field) -> list[str]:
    is_message = field.type == Field.TYPE_MESSAGE
    attribute, rust_type = ("message", field.type_name.split(".")[-1]) if is_message else RUST_TYPES[field.type]
    if field.label == Field.LABEL_REPEATED:
        attribute, rust_type = f"{attribute}, repeated", f"Vec<{rust_type}>"
    elif is_message or field.proto3_optional:
        attribute, rust_type = f"{attribute}, optional", f"Option<{rust_type}>"
    return [f"    #[prost({attribute}, tag = {field.number})]", f"    pub(crate) {field.name}: {rust_type},"]


def core(schema: Schema) -> list[str]:
    """Structs that prost decodes."""
    lines = [*RUST_HEADER]
    for index, message in enumerate(schema.file.message_type):
        lines += ["", *prefixed("///", schema.message_comment(index)), "#[derive(prost::Message)]"]
        lines.append(f"pub(crate) struct {message.name} {{")
        for at, field in enumerate(message.field):
            lines += prefixed("    ///", schema.field_comment(index, at)) + rust_field(field)
        lines.append("}")
    return lines + rust_modules(schema.enums(), "u32")


def virtual(schema: Schema) -> list[str]:
    """Only numbers, since the virtual phone shares no encoder with core."""
    return RUST_HEADER + rust_modules(schema.field_numbers() + schema.enums(), "u64")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--check", action="store_true", help="write nothing, and fail if a file is out of date")
    check = parser.parse_args().check
    schema = Schema()
    for path, lines in {JAVA: java(schema), CORE: core(schema), VIRTUAL: virtual(schema)}.items():
        text = "\n".join(lines) + "\n"
        if not check:
            path.write_text(text, "utf-8", newline="\n")
        elif not path.exists() or path.read_text("utf-8") != text:
            sys.exit(f"{path.relative_to(ROOT)} is out of date: run device-helper/tools/generate_wire.py")


if __name__ == "__main__":
    main()
