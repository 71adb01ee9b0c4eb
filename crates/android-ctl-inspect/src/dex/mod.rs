//! The dex format, read in place. Wherever a file is damaged, the answer is `None`.

mod class;
mod code;
mod cursor;
mod debug;
mod opcodes;
mod value;

use std::{borrow::Cow, cell::Cell};

use self::cursor::Cursor;
pub(crate) use self::{
    class::{ClassDef, EncodedMember, flags},
    code::{CodeItem, Instruction, Operand, Payload, Pool, Registers},
    debug::{DebugEntry, Local},
    value::{Annotation, Constant},
};
use crate::{java::names::type_name, modified_utf8};

pub(crate) const MAGIC: &[u8] = b"dex\n";
pub(crate) const LARGEST: u64 = 128 << 20;
const NONE: u32 = u32::MAX;
/// Items can share a long string or a body, so a small file could otherwise keep us reading for hours.
const MOST_GROWTH: usize = 200;
const LONGEST_NAME: usize = 1 << 16;

// Where the header has each table's length, and then its offset.
const STRINGS: usize = 56;
const TYPES: usize = 64;
const PROTOS: usize = 72;
const FIELDS: usize = 80;
const METHODS: usize = 88;
const CLASSES: usize = 96;

pub(crate) struct Dex {
    bytes: Vec<u8>,
    /// How many more bytes may be read.
    allowance: Cell<usize>,
    call_sites: Option<(u32, u32)>,
    method_handles: Option<(u32, u32)>,
}

/// A field or a method, by the indices of its parts.
#[derive(Clone, Copy)]
pub(crate) struct Reference {
    pub(crate) class: u32,
    /// A field's type, or a method's prototype.
    pub(crate) shape: u32,
    pub(crate) name: u32,
}

impl Dex {
    /// The error continues the file's name.
    pub(crate) fn new(bytes: Vec<u8>) -> Result<Self, &'static str> {
        if !bytes.starts_with(MAGIC) {
            return Err("is not a dex file");
        } else if bytes.len() as u64 > LARGEST {
            return Err("is over the limit of 128 MiB");
        }
        let allowance = Cell::new(bytes.len().saturating_mul(MOST_GROWTH));
        let dex = Self { bytes, allowance, call_sites: None, method_handles: None };
        let whole = dex.word(32).and_then(|size| dex.bytes.get(12..size as usize)).ok_or("is cut off")?;
        if dex.bytes.get(4..8) > Some(b"040\0") {
            return Err("has a newer dex version than 040, which is not supported");
        } else if dex.word(8) != Some(simd_adler32::adler32(&whole)) {
            return Err("is damaged: its checksum is wrong");
        }
        Ok(Self { call_sites: dex.section(7), method_handles: dex.section(8), ..dex })
    }

    /// Why something gave `None`.
    pub(crate) fn failure_reason(&self) -> &'static str {
        if self.allowance.get() == 0 {
            "describes over 200 times its own size, which no compiler makes"
        } else {
            "is damaged"
        }
    }

    pub(crate) fn spend(&self, bytes: usize) -> Option<()> {
        self.allowance.set(self.allowance.get().saturating_sub(bytes));
        (self.allowance.get() > 0).then_some(())
    }

    fn at(&self, offset: u32) -> Option<Cursor<'_>> {
        self.bytes.get(offset as usize..).map(Cursor)
    }

    fn word(&self, at: usize) -> Option<u32> {
        Cursor(self.bytes.get(at..)?).u32()
    }

    /// The length and offset of a table that only the map names.
    fn section(&self, kind: u32) -> Option<(u32, u32)> {
        let mut map = self.at(self.word(52)?)?;
        let entries = (0..map.u32()?).map_while(|_| Some((map.u32()? & 0xffff, map.u32()?, map.u32()?)));
        entries.into_iter().find(|entry| entry.0 == kind).map(|(_, length, offset)| (length, offset))
    }

    fn row(&self, (length, offset): (u32, u32), index: u32, size: u32) -> Option<Cursor<'_>> {
        self.at(offset.checked_add(index.checked_mul(size)?).filter(|_| index < length)?)
    }

    fn entry(&self, table: usize, index: u32, size: u32) -> Option<Cursor<'_>> {
        self.row((self.word(table)?, self.word(table + 4)?), index, size)
    }

    /// A table cannot have more entries than the file has room for, whatever the header says.
    fn count(&self, table: usize) -> u32 {
        self.word(table).unwrap_or(0).min(self.bytes.len() as u32 / 4)
    }

    pub(crate) fn count_of(&self, pool: Pool) -> u32 {
        match pool {
            Pool::String => self.count(STRINGS),
            Pool::Type => self.count(TYPES),
            Pool::Field => self.count(FIELDS),
            Pool::Method => self.count(METHODS),
            Pool::Proto => self.count(PROTOS),
            Pool::CallSite | Pool::MethodHandle => 0,
        }
    }

    /// In modified UTF-8.
    pub(crate) fn raw_string(&self, index: u32) -> Option<&[u8]> {
        let mut data = self.at(self.entry(STRINGS, index, 4)?.u32()?)?;
        data.unsigned()?;
        let bytes = std::ffi::CStr::from_bytes_until_nul(data.0).ok()?.to_bytes();
        self.spend(bytes.len() + 1).map(|()| bytes)
    }

    pub(crate) fn name(&self, index: u32) -> Option<Cow<'_, str>> {
        self.raw_string(index).filter(|bytes| bytes.len() <= LONGEST_NAME).map(modified_utf8::decode)
    }

    /// The index of a type's descriptor among the strings.
    pub(crate) fn type_string(&self, index: u32) -> Option<u32> {
        self.entry(TYPES, index, 4)?.u32()
    }

    /// Such as `Ljava/lang/String;`.
    pub(crate) fn descriptor(&self, index: u32) -> Option<Cow<'_, str>> {
        self.name(self.type_string(index)?)
    }

    /// Such as `java.lang.String`.
    pub(crate) fn type_name(&self, index: u32) -> Option<String> {
        self.descriptor(index).map(|descriptor| type_name(&descriptor))
    }

    fn type_list(&self, offset: u32) -> Option<Vec<u32>> {
        if offset == 0 {
            return Some(Vec::new());
        }
        let mut list = self.at(offset)?;
        let length = list.u32().filter(|length| *length <= 1024)?;
        self.spend(length as usize)?;
        (0..length).map(|_| list.u16().map(u32::from)).collect()
    }

    /// The types of the parameters, and of the result.
    pub(crate) fn proto(&self, index: u32) -> Option<(Vec<u32>, u32)> {
        let mut entry = self.entry(PROTOS, index, 12)?;
        let _shorty = entry.u32()?;
        let result = entry.u32()?;
        let parameters = entry.u32()?;
        Some((self.type_list(parameters)?, result))
    }

    /// Such as `(ILjava/lang/String;)V`.
    pub(crate) fn signature(&self, proto: u32) -> Option<String> {
        let (parameters, result) = self.proto(proto)?;
        let parameters = parameters.into_iter().map(|index| self.descriptor(index)).collect::<Option<String>>()?;
        Some(format!("({parameters}){}", self.descriptor(result)?))
    }

    fn reference(&self, table: usize, index: u32) -> Option<Reference> {
        let mut entry = self.entry(table, index, 8)?;
        Some(Reference { class: entry.u16()?.into(), shape: entry.u16()?.into(), name: entry.u32()? })
    }

    pub(crate) fn field(&self, index: u32) -> Option<Reference> {
        self.reference(FIELDS, index)
    }

    pub(crate) fn method(&self, index: u32) -> Option<Reference> {
        self.reference(METHODS, index)
    }

    /// Its kind, and the field or method that it stands for.
    pub(crate) fn method_handle(&self, index: u32) -> Option<(u16, Pool, u32)> {
        let mut entry = self.row(self.method_handles?, index, 8)?;
        let kind = entry.u32()? as u16;
        let member = entry.u16()?;
        Some((kind, if kind < 4 { Pool::Field } else { Pool::Method }, member.into()))
    }

    /// The bootstrap method's handle, a name, a prototype, and further arguments.
    pub(crate) fn call_site(&self, index: u32) -> Option<Vec<Constant>> {
        self.constants(self.row(self.call_sites?, index, 4)?.u32()?)
    }
}
