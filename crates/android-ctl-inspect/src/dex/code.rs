//! A method's body: its instructions, and what they catch.

use super::{
    Dex,
    cursor::{Cursor, sign_extended},
    opcodes::{Format, OPCODES},
};

/// In 16-bit units. Java allows a sixteenth of it.
const LONGEST: u32 = 1 << 20;

/// A table that instructions and constants refer to.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Pool {
    String,
    Type,
    Field,
    Method,
    Proto,
    CallSite,
    MethodHandle,
}

pub(crate) struct CodeItem<'a> {
    pub(crate) registers: u16,
    /// How many of them, at the end, hold the arguments.
    pub(crate) inputs: u16,
    pub(super) debug: u32,
    tries: u16,
    units: &'a [u8],
    after: Cursor<'a>,
}

#[derive(Clone, Copy)]
pub(crate) enum Registers {
    /// The first so many of these.
    Plain([u16; 5], usize),
    Braced([u16; 5], usize),
    /// From this one, so many.
    Range(u16, u16),
}

#[derive(Clone, Copy)]
pub(crate) enum Operand<'a> {
    None,
    Literal(i64),
    /// Relative to the instruction.
    Target(i32),
    Index(Pool, u32),
    MethodAndProto(u32, u32),
    Payload(Payload<'a>),
}

/// Data among the instructions.
#[derive(Clone, Copy)]
pub(crate) enum Payload<'a> {
    Packed { first: i32, targets: &'a [u8] },
    Sparse { keys: &'a [u8], targets: &'a [u8] },
    Array { width: usize, data: &'a [u8] },
}

impl Payload<'_> {
    pub(crate) fn numbers(bytes: &[u8], width: usize) -> impl Iterator<Item = i64> {
        bytes.chunks_exact(width).map(sign_extended)
    }
}

#[derive(Clone, Copy)]
pub(crate) struct Instruction<'a> {
    pub(crate) address: u32,
    pub(crate) name: &'static str,
    pub(crate) registers: Registers,
    pub(crate) operand: Operand<'a>,
}

pub(crate) struct Catch {
    pub(crate) start: u32,
    pub(crate) end: u32,
    /// `None` for anything.
    pub(crate) class: Option<u32>,
    pub(crate) handler: u32,
}

impl Dex {
    pub(crate) fn code(&self, offset: u32) -> Option<CodeItem<'_>> {
        let mut data = self.at(offset)?;
        let registers = data.u16()?;
        let inputs = data.u16()?;
        let _outputs = data.u16()?;
        let tries = data.u16()?;
        let debug = data.u32()?;
        let length = data.u32().filter(|length| *length <= LONGEST && inputs <= registers)? as usize;
        self.spend(8 * length)?;
        Some(CodeItem { registers, inputs, debug, tries, units: data.take(2 * length)?, after: data })
    }

    pub(crate) fn catches(&self, code: &CodeItem) -> Option<Vec<Catch>> {
        let mut data = code.after.clone();
        let mut catches = Vec::new();
        if code.tries > 0 {
            data.take(code.units.len() % 4)?;
        }
        let mut tries = Cursor(data.take(8 * usize::from(code.tries))?);
        for _ in 0..code.tries {
            let start = tries.u32()?;
            let length = tries.u16()?;
            let offset = tries.u16()?;
            let end = start.checked_add(length.into())?;
            let mut handlers = Cursor(data.0.get(offset.into()..)?);
            let count = handlers.signed()?;
            for at in 0..count.unsigned_abs() + u32::from(count <= 0) {
                let class = if at < count.unsigned_abs() { Some(handlers.unsigned()?) } else { None };
                catches.push(Catch { start, end, class, handler: handlers.unsigned()? });
                self.spend(32)?;
                if catches.len() > 1 << 17 {
                    return None;
                }
            }
        }
        Some(catches)
    }
}

impl<'a> CodeItem<'a> {
    pub(crate) fn length(&self) -> u32 {
        self.units.len() as u32 / 2
    }

    /// A caller must stop at the first `None`.
    pub(crate) fn instructions(&self) -> impl Iterator<Item = Option<Instruction<'a>>> {
        let mut rest = Cursor(self.units);
        let length = self.length();
        std::iter::from_fn(move || (!rest.0.is_empty()).then(|| decode(length - rest.0.len() as u32 / 2, &mut rest)))
    }
}

fn payload<'a>(kind: u16, data: &mut Cursor<'a>) -> Option<Payload<'a>> {
    let size = usize::from(data.u16()?);
    Some(match kind {
        1 => Payload::Packed { first: data.u32()? as i32, targets: data.take(4 * size)? },
        2 => Payload::Sparse { keys: data.take(4 * size)?, targets: data.take(4 * size)? },
        _ => {
            let length = (data.u32()? as usize).checked_mul(size).filter(|_| (1..=8).contains(&size))?;
            let array = Payload::Array { width: size, data: data.take(length)? };
            data.take(length % 2).map(|_| array)?
        }
    })
}

fn decode<'a>(address: u32, data: &mut Cursor<'a>) -> Option<Instruction<'a>> {
    use Format::*;
    let opcode = data.u8()?;
    let high = u16::from(data.u8()?);
    let (name, format) = OPCODES.get(usize::from(opcode))?.as_ref()?;
    let a = high & 0xf;
    let b = high >> 4;
    let plain =
        |given: &[u16]| Registers::Plain(std::array::from_fn(|at| given.get(at).copied().unwrap_or(0)), given.len());
    let signed = |data: &mut Cursor, bytes| data.take(bytes).map(sign_extended);
    let target = |data: &mut Cursor, bytes| Some(Operand::Target(signed(data, bytes)? as i32));
    let literal = |data: &mut Cursor, bytes| signed(data, bytes).map(Operand::Literal);
    let (registers, operand) = match *format {
        F10x if opcode == 0 && (1..=3).contains(&high) => (plain(&[]), Operand::Payload(payload(high, data)?)),
        F10x => (plain(&[]), Operand::None),
        F12x => (plain(&[a, b]), Operand::None),
        F11n => (plain(&[a]), Operand::Literal((high as i8 >> 4).into())),
        F11x => (plain(&[high]), Operand::None),
        F10t => (plain(&[]), Operand::Target((high as i8).into())),
        F20t => (plain(&[]), target(data, 2)?),
        F30t => (plain(&[]), target(data, 4)?),
        F22x => (plain(&[high, data.u16()?]), Operand::None),
        F32x => (plain(&[data.u16()?, data.u16()?]), Operand::None),
        F21t => (plain(&[high]), target(data, 2)?),
        F31t => (plain(&[high]), target(data, 4)?),
        F22t => (plain(&[a, b]), target(data, 2)?),
        F21s => (plain(&[high]), literal(data, 2)?),
        F31i => (plain(&[high]), literal(data, 4)?),
        F51l => (plain(&[high]), literal(data, 8)?),
        F22s => (plain(&[a, b]), literal(data, 2)?),
        F22b => (plain(&[high, data.u8()?.into()]), literal(data, 1)?),
        F21h(shift) => (plain(&[high]), Operand::Literal(signed(data, 2)? << shift)),
        F23x => (plain(&[high, data.u8()?.into(), data.u8()?.into()]), Operand::None),
        F21c(pool) => (plain(&[high]), Operand::Index(pool, data.u16()?.into())),
        F22c(pool) => (plain(&[a, b]), Operand::Index(pool, data.u16()?.into())),
        F31c => (plain(&[high]), Operand::Index(Pool::String, data.u32()?)),
        F35c(_) | F3rc(_) | F45cc | F4rcc => {
            let index = data.u16()?.into();
            let packed = data.u16()?;
            let listed = [packed & 0xf, packed >> 4 & 0xf, packed >> 8 & 0xf, packed >> 12, a];
            let registers = match format {
                F35c(_) | F45cc => Registers::Braced(listed, (b <= 5).then_some(b.into())?),
                _ => Registers::Range(packed, high),
            };
            match *format {
                F35c(pool) | F3rc(pool) => (registers, Operand::Index(pool, index)),
                _ => (registers, Operand::MethodAndProto(index, data.u16()?.into())),
            }
        }
    };
    Some(Instruction { address, name, registers, operand })
}
