//! The bytes of JDWP's commands and replies.

use android_ctl_core::{Code, Error, Result};

use crate::modified_utf8;

pub(crate) type Id = u64;

/// How many bytes each kind of id takes.
#[derive(Clone, Copy, Default)]
pub(crate) struct IdSizes {
    pub(super) field: usize,
    pub(super) method: usize,
    pub(super) object: usize,
    pub(super) class: usize,
    pub(super) frame: usize,
}

impl IdSizes {
    fn of_value(self, tag: u8) -> usize {
        match tag {
            b'V' => 0,
            b'B' | b'Z' => 1,
            b'C' | b'S' => 2,
            b'F' | b'I' => 4,
            b'D' | b'J' => 8,
            _ => self.object,
        }
    }
}

/// A value as it travels. The tag is the first letter of a descriptor, or a small letter for such as a string.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) struct Raw {
    pub(crate) tag: u8,
    pub(crate) bits: u64,
}

pub(crate) fn is_primitive(tag: u8) -> bool {
    b"BCDFIJSVZ".contains(&tag)
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) struct Location {
    /// Class, interface or array.
    pub(crate) kind: u8,
    pub(crate) class: Id,
    pub(crate) method: Id,
    pub(crate) index: u64,
}

impl Location {
    pub(crate) fn is_in(&self, other: &Self) -> bool {
        (self.class, self.method) == (other.class, other.method)
    }

    pub(crate) fn is_native(&self) -> bool {
        self.index == u64::MAX
    }
}

/// A command that is being written.
pub(super) struct PacketWriter {
    pub(super) command: [u8; 2],
    pub(super) bytes: Vec<u8>,
    pub(super) sizes: IdSizes,
}

impl PacketWriter {
    fn number(mut self, number: u64, size: usize) -> Self {
        self.bytes.extend(number.to_be_bytes().iter().skip(8 - size));
        self
    }

    pub(super) fn byte(self, byte: u8) -> Self {
        self.number(byte.into(), 1)
    }

    pub(super) fn int(self, int: u32) -> Self {
        self.number(int.into(), 4)
    }

    pub(super) fn object(self, id: Id) -> Self {
        let size = self.sizes.object;
        self.number(id, size)
    }

    pub(super) fn class(self, id: Id) -> Self {
        let size = self.sizes.class;
        self.number(id, size)
    }

    pub(super) fn method(self, id: Id) -> Self {
        let size = self.sizes.method;
        self.number(id, size)
    }

    pub(super) fn field(self, id: Id) -> Self {
        let size = self.sizes.field;
        self.number(id, size)
    }

    pub(super) fn frame(self, id: Id) -> Self {
        let size = self.sizes.frame;
        self.number(id, size)
    }

    pub(super) fn text(self, text: &str) -> Self {
        self.list(&modified_utf8::encode(text), |out, byte| out.byte(*byte))
    }

    pub(super) fn untagged(self, value: Raw) -> Self {
        let size = self.sizes.of_value(value.tag);
        self.number(value.bits, size)
    }

    pub(super) fn value(self, value: Raw) -> Self {
        self.byte(value.tag).untagged(value)
    }

    pub(super) fn location(self, at: Location) -> Self {
        self.byte(at.kind).class(at.class).method(at.method).number(at.index, 8)
    }

    pub(super) fn list<T>(self, items: &[T], write: impl FnMut(Self, &T) -> Self) -> Self {
        items.iter().fold(self.int(items.len() as u32), write)
    }
}

/// A reply or an event that is being read.
pub(super) struct PacketReader {
    bytes: Vec<u8>,
    at: usize,
    sizes: IdSizes,
}

pub(super) fn garbled() -> Error {
    Error::new(Code::CommandFailed, "the app's debugging agent sent something that is not JDWP")
}

impl PacketReader {
    pub(super) fn new(bytes: Vec<u8>, sizes: IdSizes) -> Self {
        Self { bytes, at: 0, sizes }
    }

    fn take(&mut self, size: usize) -> Result<&[u8]> {
        let taken = self.bytes.get(self.at..).and_then(|rest| rest.get(..size)).ok_or_else(garbled)?;
        self.at += size;
        Ok(taken)
    }

    pub(super) fn number(&mut self, size: usize) -> Result<u64> {
        Ok(self.take(size)?.iter().fold(0, |number, byte| number << 8 | u64::from(*byte)))
    }

    pub(super) fn byte(&mut self) -> Result<u8> {
        Ok(self.number(1)? as u8)
    }

    pub(super) fn int(&mut self) -> Result<u32> {
        Ok(self.number(4)? as u32)
    }

    pub(super) fn object(&mut self) -> Result<Id> {
        self.number(self.sizes.object)
    }

    pub(super) fn class(&mut self) -> Result<Id> {
        self.number(self.sizes.class)
    }

    pub(super) fn text(&mut self) -> Result<String> {
        let length = self.int()? as usize;
        Ok(modified_utf8::decode(self.take(length)?).into_owned())
    }

    pub(super) fn untagged(&mut self, tag: u8) -> Result<Raw> {
        Ok(Raw { tag, bits: self.number(self.sizes.of_value(tag))? })
    }

    pub(super) fn value(&mut self) -> Result<Raw> {
        let tag = self.byte()?;
        self.untagged(tag)
    }

    pub(super) fn location(&mut self) -> Result<Location> {
        let kind = self.byte()?;
        let class = self.class()?;
        Ok(Location { kind, class, method: self.number(self.sizes.method)?, index: self.number(8)? })
    }

    pub(super) fn list<T>(&mut self, mut read: impl FnMut(&mut Self) -> Result<T>) -> Result<Vec<T>> {
        let count = Some(self.int()? as usize).filter(|count| *count <= self.bytes.len()).ok_or_else(garbled)?;
        (0..count).map(|_| read(self)).collect()
    }
}
