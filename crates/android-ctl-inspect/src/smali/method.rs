//! A method's instructions as smali, with their labels, lines and handlers.

use std::{
    collections::{BTreeSet, HashMap},
    fmt,
};

use super::printer::{Hex, Printer};
use crate::dex::{Code, Instruction, Local, Note, Operand, Payload, Pool, Registers};

/// An address, and why something leads there.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
struct Label(u32, &'static str);

impl fmt::Display for Label {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, ":{}_{:x}", self.1, self.0)
    }
}

struct Body<'a, 'd> {
    out: &'a mut Printer<'d>,
    first_input: u32,
    /// The address of the switch that uses each table, which its targets count from.
    switches: HashMap<u32, u32>,
}

fn target_of(instruction: &Instruction, offset: i32) -> Option<Label> {
    let kind = match instruction.name {
        "packed-switch" => "pswitch_data",
        "sparse-switch" => "sswitch_data",
        "fill-array-data" => "array",
        name if name.starts_with("goto") => "goto",
        _ => "cond",
    };
    Some(Label(instruction.address.checked_add_signed(offset)?, kind))
}

pub(super) fn body(out: &mut Printer, code: &Code, notes: &[(u32, Note)]) -> Option<()> {
    let instructions = code.instructions().collect::<Option<Vec<_>>>()?;
    let mut catches = out.dex.catches(code)?;
    catches.sort_by_key(|catch| catch.end);
    let handler = |class: Option<u32>, address| Label(address, if class.is_some() { "catch" } else { "catchall" });
    let mut labels: BTreeSet<_> = catches
        .iter()
        .flat_map(|catch| [Label(catch.start, "try_start"), handler(catch.class, catch.handler)])
        .collect();
    let mut body = Body { out, first_input: (code.registers - code.inputs).into(), switches: HashMap::new() };
    for instruction in &instructions {
        if let Operand::Target(offset) = instruction.operand {
            let label = target_of(instruction, offset)?;
            body.switches.extend(label.1.ends_with("_data").then_some((label.0, instruction.address)));
            labels.insert(label);
        }
    }
    instructions.iter().try_for_each(|instruction| body.cases(instruction).map(|cases| labels.extend(cases)))?;

    let (mut notes, mut catches) = (notes.iter().peekable(), catches.iter().peekable());
    let mut labels = labels.into_iter().peekable();
    for instruction in instructions.iter().map(Some).chain([None]) {
        let (address, mut ended) = (instruction.map_or(u32::MAX, |instruction| instruction.address), None);
        while let Some(catch) = catches.next_if(|catch| catch.end <= address) {
            let range = (Label(catch.start, "try_start"), Label(catch.end, "try_end"));
            if ended.replace(catch.end) != Some(catch.end) {
                body.out.line("")?.show(range.1)?;
            }
            match catch.class {
                Some(class) => body.out.line(".catch ")?.class(class)?,
                None => body.out.line(".catchall")?,
            }
            .show(format_args!(
                " {{{} .. {}}} {}",
                range.0,
                range.1,
                handler(catch.class, catch.handler)
            ))?;
        }
        while let Some((_, note)) = notes.next_if(|(at, _)| *at <= address) {
            body.note(note)?;
        }
        while let Some(label) = labels.next_if(|label| label.0 <= address) {
            body.out.line("")?.show(label)?;
        }
        instruction.map_or(Some(()), |instruction| body.instruction(instruction))?;
    }
    Some(())
}

impl Body<'_, '_> {
    /// Where the cases of a switch's table lead.
    fn cases(&self, table: &Instruction) -> Option<Vec<Label>> {
        let (targets, kind) = match table.operand {
            Operand::Payload(Payload::Packed { targets, .. }) => (targets, "pswitch"),
            Operand::Payload(Payload::Sparse { targets, .. }) => (targets, "sswitch"),
            _ => return Some(Vec::new()),
        };
        let Some(switch) = self.switches.get(&table.address) else { return Some(Vec::new()) };
        Payload::numbers(targets, 4)
            .map(|offset| Some(Label(switch.checked_add_signed(offset as i32)?, kind)))
            .collect()
    }

    fn register(&mut self, register: u32) -> Option<()> {
        match register.checked_sub(self.first_input) {
            Some(parameter) => self.out.put("p")?.show(parameter),
            None => self.out.put("v")?.show(register),
        }
        .map(drop)
    }

    fn note(&mut self, note: &Note) -> Option<()> {
        let (start, register) = match note {
            Note::Prologue => return self.out.line(".prologue").map(drop),
            Note::Epilogue => return self.out.line(".epilogue").map(drop),
            Note::Line(number) => return self.out.line(".line ")?.show(number).map(drop),
            Note::Source(None) => return self.out.line(".source").map(drop),
            Note::Source(Some(name)) => return self.out.line(".source ")?.string(*name).map(drop),
            Note::Start(local) => (".local ", local.register),
            Note::End(register) => (".end local ", *register),
            Note::Restart(register) => (".restart local ", *register),
        };
        self.out.line(start)?;
        self.register(register)?;
        if let Note::Start(Local { name, class, generic, .. }) = note
            && name.or(*class).or(*generic).is_some()
        {
            let out = self.out.put(", ")?;
            if let Some(name) = name { out.string(*name) } else { out.put("null") }?.put(":")?;
            if let Some(class) = class { out.class(*class) } else { out.put("V") }?;
            generic.map_or(Some(()), |generic| out.put(", ")?.string(generic).map(drop))?;
        }
        Some(())
    }

    fn list(&mut self, registers: &[u16]) -> Option<()> {
        registers.iter().enumerate().try_for_each(|(at, register)| {
            self.out.put(if at > 0 { ", " } else { "" })?;
            self.register((*register).into())
        })
    }

    fn instruction(&mut self, instruction: &Instruction) -> Option<()> {
        if let Operand::Payload(payload) = instruction.operand {
            return self.payload(payload, &self.cases(instruction)?);
        }
        self.out.line(instruction.name)?;
        match instruction.registers {
            Registers::Plain(_, 0) => {}
            Registers::Plain(registers, count) => {
                self.out.put(" ").map(drop).and_then(|()| self.list(&registers[..count]))?
            }
            Registers::Braced(registers, count) => {
                self.out.put(" {")?;
                self.list(&registers[..count])?;
                self.out.put("}")?;
            }
            Registers::Range(_, 0) => _ = self.out.put(" {}")?,
            Registers::Range(first, count) => {
                let (letter, first) =
                    u32::from(first).checked_sub(self.first_input).map_or(('v', first.into()), |at| ('p', at));
                self.out.show(format_args!(" {{{letter}{first} .. {letter}{}}}", first + u32::from(count) - 1))?;
            }
        }
        let gap = if matches!(instruction.registers, Registers::Plain(_, 0)) { " " } else { ", " };
        match instruction.operand {
            Operand::None | Operand::Payload(_) => return Some(()),
            Operand::Literal(number) => self.out.put(gap)?.show(Hex(number))?.put(long_suffix(number)),
            Operand::Target(offset) => self.out.put(gap)?.show(target_of(instruction, offset)?),
            Operand::Index(pool, index) => self.out.put(gap)?.reference(pool, index),
            Operand::MethodAndProto(method, proto) => {
                self.out.put(gap)?.reference(Pool::Method, method)?.put(gap)?.proto(proto)
            }
        }
        .map(drop)
    }

    fn payload(&mut self, payload: Payload, cases: &[Label]) -> Option<()> {
        match payload {
            Payload::Packed { first, .. } => {
                self.out.line(".packed-switch ")?.show(Hex(first.into()))?;
                cases.iter().try_for_each(|case| self.out.line("    ")?.show(case).map(drop))?;
                self.out.line(".end packed-switch")
            }
            Payload::Sparse { keys, .. } => {
                self.out.line(".sparse-switch")?;
                for (key, case) in Payload::numbers(keys, 4).zip(cases) {
                    self.out.line("    ")?.show(format_args!("{} -> {case}", Hex(key)))?;
                }
                self.out.line(".end sparse-switch")
            }
            Payload::Array { width, data } => {
                self.out.line(".array-data ")?.show(width)?;
                for number in Payload::numbers(data, width) {
                    let suffix = ["t", "s"].get(width - 1).copied().unwrap_or(long_suffix(number));
                    self.out.line("    ")?.show(Hex(number))?.put(suffix)?;
                }
                self.out.line(".end array-data")
            }
        }
        .map(drop)
    }
}

fn long_suffix(number: i64) -> &'static str {
    if i32::try_from(number).is_ok() { "" } else { "L" }
}
