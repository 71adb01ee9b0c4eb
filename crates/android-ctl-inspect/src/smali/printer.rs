//! Writing smali's lines, names and constants.

use std::fmt::{self, Write};

use crate::{
    dex::{Annotation, Constant, Dex, Pool},
    modified_utf8,
};

const LARGEST_CLASS: usize = 64 << 20;
const HANDLE_KINDS: [&str; 9] = [
    "static-put",
    "static-get",
    "instance-put",
    "instance-get",
    "invoke-static",
    "invoke-instance",
    "invoke-constructor",
    "invoke-direct",
    "invoke-interface",
];

/// Its methods give `None` where the dex is damaged.
pub(super) struct Printer<'a> {
    pub(super) dex: &'a Dex,
    pub(super) text: String,
    pub(super) depth: usize,
}

/// A whole number as smali writes it.
pub(super) struct Hex(pub(super) i64);

impl fmt::Display for Hex {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}0x{:x}", if self.0 < 0 { "-" } else { "" }, self.0.unsigned_abs())
    }
}

impl<'a> Printer<'a> {
    pub(super) fn new(dex: &'a Dex) -> Self {
        Self { dex, text: String::new(), depth: 0 }
    }

    pub(super) fn put(&mut self, text: &str) -> Option<&mut Self> {
        self.text.push_str(text);
        if self.text.len() > LARGEST_CLASS {
            self.dex.spend(usize::MAX)?;
        }
        Some(self)
    }

    pub(super) fn show(&mut self, value: impl fmt::Display) -> Option<&mut Self> {
        write!(self.text, "{value}").ok()?;
        self.put("")
    }

    /// Starts a line.
    pub(super) fn line(&mut self, text: &str) -> Option<&mut Self> {
        self.text.push('\n');
        for _ in 0..self.depth {
            self.text.push_str("    ");
        }
        self.put(text)
    }

    pub(super) fn indented(&mut self, print: impl FnOnce(&mut Self) -> Option<()>) -> Option<&mut Self> {
        self.depth += 1;
        print(self)?;
        self.depth -= 1;
        Some(self)
    }

    /// A name with a line break in it could pose as code, and no runtime accepts one.
    pub(super) fn name(&mut self, index: u32) -> Option<&mut Self> {
        self.put(&self.dex.name(index).filter(|name| !name.bytes().any(|byte| byte < b' '))?)
    }

    pub(super) fn class(&mut self, index: u32) -> Option<&mut Self> {
        self.name(self.dex.type_string(index)?)
    }

    pub(super) fn proto(&mut self, index: u32) -> Option<&mut Self> {
        let (parameters, result) = self.dex.proto(index)?;
        parameters.into_iter().try_fold(self.put("(")?, Self::class)?.put(")")?.class(result)
    }

    fn unit(&mut self, unit: u16) -> Option<&mut Self> {
        match u8::try_from(unit).map(char::from) {
            Ok(c @ ('\'' | '"' | '\\' | '\n' | '\r' | '\t' | ' '..='~')) => self.text.extend(c.escape_default()),
            _ => write!(self.text, "\\u{unit:04x}").ok()?,
        }
        self.put("")
    }

    pub(super) fn string(&mut self, index: u32) -> Option<&mut Self> {
        let units = modified_utf8::units(self.dex.raw_string(index)?);
        units.into_iter().try_fold(self.put("\"")?, Self::unit)?.put("\"")
    }

    pub(super) fn reference(&mut self, pool: Pool, index: u32) -> Option<&mut Self> {
        match pool {
            Pool::String => self.string(index),
            Pool::Type => self.class(index),
            Pool::Proto => self.proto(index),
            Pool::Field => {
                let field = self.dex.field(index)?;
                self.class(field.class)?.put("->")?.name(field.name)?.put(":")?.class(field.shape)
            }
            Pool::Method => {
                let method = self.dex.method(index)?;
                self.class(method.class)?.put("->")?.name(method.name)?.proto(method.shape)
            }
            Pool::MethodHandle => {
                let (kind, pool, member) = self.dex.method_handle(index)?;
                self.put(HANDLE_KINDS.get(usize::from(kind))?)?.put("@")?.reference(pool, member)
            }
            Pool::CallSite => {
                let site = self.dex.call_site(index)?;
                let [Constant::Index(Pool::MethodHandle, handle), arguments @ ..] = &site[..] else { return None };
                self.put("call_site_")?.show(index)?.put("(")?;
                for (at, argument) in arguments.iter().enumerate() {
                    self.put(if at > 0 { ", " } else { "" })?.constant(argument)?;
                }
                let (_, pool, bootstrap) = self.dex.method_handle(*handle)?;
                self.put(")@")?.reference(pool, bootstrap)
            }
        }
    }

    fn fraction(&mut self, number: impl fmt::Debug, suffix: &str) -> Option<&mut Self> {
        self.put(&format!("{number:?}").replace("inf", "Infinity"))?.put(suffix)
    }

    pub(super) fn constant(&mut self, constant: &Constant) -> Option<&mut Self> {
        match constant {
            Constant::Integer(number, suffix) => self.show(Hex(*number))?.put(suffix),
            Constant::Char(unit) => self.put("'")?.unit(*unit)?.put("'"),
            Constant::Float(number) => self.fraction(number, "f"),
            Constant::Double(number) => self.fraction(number, ""),
            Constant::Boolean(flag) => self.show(flag),
            Constant::Null => self.put("null"),
            Constant::Index(pool, index) => self.reference(*pool, *index),
            Constant::Enum(field) => self.put(".enum ")?.reference(Pool::Field, *field),
            Constant::Annotation(inner) => self.put(".subannotation ")?.annotation(inner)?.line(".end subannotation"),
            Constant::Array(items) if items.is_empty() => self.put("{}"),
            Constant::Array(items) => {
                let list = |out: &mut Self| {
                    for (at, item) in items.iter().enumerate() {
                        out.put(if at > 0 { "," } else { "" })?.line("")?.constant(item)?;
                    }
                    Some(())
                };
                self.put("{")?.indented(list)?.line("}")
            }
        }
    }

    fn annotation(&mut self, annotation: &Annotation) -> Option<&mut Self> {
        self.class(annotation.class)?.indented(|out| {
            for (name, value) in &annotation.elements {
                out.line("")?.name(*name)?.put(" = ")?.constant(value)?;
            }
            Some(())
        })
    }

    /// Gives whether there were any.
    pub(super) fn annotations(&mut self, set: Option<&u32>) -> Option<bool> {
        let before = self.text.len();
        for annotation in self.dex.annotations(set)? {
            let (visibility, annotation) = annotation?;
            self.line(".annotation ")?.put(["build ", "runtime ", "system "].get(usize::from(visibility))?)?;
            self.annotation(&annotation)?.line(".end annotation")?;
        }
        Some(self.text.len() > before)
    }

    /// Annotations below the line that they belong to, which then needs `end`.
    pub(super) fn annotations_until(&mut self, set: Option<&u32>, end: &str) -> Option<()> {
        let mut has_any = false;
        self.indented(|out| out.annotations(set).map(|found| has_any = found))?;
        if has_any { self.line(end).map(drop) } else { Some(()) }
    }
}
