//! Constants: the values of static fields, annotations and call sites.

use super::{
    Dex, Pool,
    cursor::{Cursor, sign_extended},
};

const DEEPEST: usize = 64;
/// In one constant. Each takes far more memory than its one byte in the file.
const MOST_PARTS: usize = 200_000;

pub(crate) enum Constant {
    /// With the letter that smali puts after it.
    Integer(i64, &'static str),
    Char(u16),
    Float(f32),
    Double(f64),
    Boolean(bool),
    Null,
    Index(Pool, u32),
    Enum(u32),
    Array(Vec<Constant>),
    Annotation(Annotation),
}

pub(crate) struct Annotation {
    pub(crate) class: u32,
    /// By the index of their names.
    pub(crate) elements: Vec<(u32, Constant)>,
}

impl Constant {
    /// What a field holds when nothing is said.
    pub(crate) fn is_default(&self) -> bool {
        match self {
            Self::Float(number) => number.to_bits() == 0,
            Self::Double(number) => number.to_bits() == 0,
            other => matches!(other, Self::Integer(0, _) | Self::Char(0) | Self::Boolean(false) | Self::Null),
        }
    }
}

struct ConstantReader<'a> {
    data: Cursor<'a>,
    parts: usize,
}

impl Dex {
    pub(super) fn constants(&self, offset: u32) -> Option<Vec<Constant>> {
        self.read_constant(offset, |reader| reader.array(0))
    }

    pub(super) fn annotation_at(&self, offset: u32) -> Option<(u8, Annotation)> {
        self.read_constant(offset, |reader| Some((reader.data.u8()?, reader.annotation(0)?)))
    }

    fn read_constant<T>(&self, offset: u32, read: impl FnOnce(&mut ConstantReader) -> Option<T>) -> Option<T> {
        let mut reader = ConstantReader { data: self.at(offset)?, parts: 1 };
        read(&mut reader).filter(|_| self.spend(8 * reader.parts).is_some())
    }
}

impl ConstantReader<'_> {
    fn array(&mut self, depth: usize) -> Option<Vec<Constant>> {
        (0..self.data.unsigned()?).map(|_| self.constant(depth + 1)).collect()
    }

    fn annotation(&mut self, depth: usize) -> Option<Annotation> {
        let class = self.data.unsigned()?;
        let count = self.data.unsigned()?;
        let elements = (0..count).map(|_| Some((self.data.unsigned()?, self.constant(depth + 1)?)));
        Some(Annotation { class, elements: elements.collect::<Option<_>>()? })
    }

    fn constant(&mut self, depth: usize) -> Option<Constant> {
        self.parts += 1;
        let head = self.data.u8().filter(|_| depth <= DEEPEST && self.parts <= MOST_PARTS)?;
        let kind = head & 0x1f;
        let size = usize::from(head >> 5) + 1;
        let bytes = if kind < 0x1c { self.data.take(size)? } else { &[] };
        let bits = bytes.iter().rev().fold(0, |number, byte| number << 8 | u64::from(*byte));
        // A fraction drops its low bytes when they are zero.
        let high_bits = bits << (64 - 8 * size);
        let index = |pool| Constant::Index(pool, bits as u32);
        Some(match kind {
            0x00 => Constant::Integer(sign_extended(bytes), "t"),
            0x02 => Constant::Integer(sign_extended(bytes), "s"),
            0x03 => Constant::Char(bits as u16),
            0x04 => Constant::Integer(sign_extended(bytes), ""),
            0x06 => Constant::Integer(sign_extended(bytes), "L"),
            0x10 => Constant::Float(f32::from_bits((high_bits >> 32) as u32)),
            0x11 => Constant::Double(f64::from_bits(high_bits)),
            0x15 => index(Pool::Proto),
            0x16 => index(Pool::MethodHandle),
            0x17 => index(Pool::String),
            0x18 => index(Pool::Type),
            0x19 => index(Pool::Field),
            0x1a => index(Pool::Method),
            0x1b => Constant::Enum(bits as u32),
            0x1c => Constant::Array(self.array(depth)?),
            0x1d => Constant::Annotation(self.annotation(depth)?),
            0x1e => Constant::Null,
            0x1f => Constant::Boolean(size > 1),
            _ => return None,
        })
    }
}
