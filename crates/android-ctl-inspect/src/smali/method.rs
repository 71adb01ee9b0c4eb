//! A method's instructions as smali, with their labels, lines and handlers.

use std::{
    collections::{BTreeSet, HashMap},
    fmt,
};

use super::printer::{Hex, Printer};
use crate::dex::{CodeItem, DebugEntry, Instruction, Local, Operand, Payload, Pool, Registers};

/// An address, and why something leads there.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
struct Label(u32, &'static str);

impl fmt::Display for Label {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, ":{}_{:x}", self.1, self.0)
    }
}

struct BodyPrinter<'a, 'd> {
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

pub(super) fn body(out: &mut Printer, code: &CodeItem, notes: &[(u32, DebugEntry)]) -> Option<()> {
    let instructions = code.instructions().collect::<Option<Vec<_>>>()?;
    let mut catches = out.dex.catches(code)?;
    catches.sort_by_key(|catch| catch.end);
    let handler = |class: Option<u32>, address| Label(address, if class.is_some() { "catch" } else { "catchall" });
    let mut labels: BTreeSet<_> = catches
        .iter()
        .flat_map(|catch| [Label(catch.start, "try_start"), handler(catch.class, catch.handler)])
        .collect();
    let mut body = BodyPrinter { out, first_input: (code.registers - code.inputs).into(), switches: HashMap::new() };
    for instruction in &instructions {
        if let Operand::Target(offset) = instruction.operand {
            let label = target_of(instruction, offset)?;
            if label.1.ends_with("_data") {
                body.switches.insert(label.0, instruction.address);
            }
            labels.insert(label);
        }
    }
    for instruction in &instructions {
        labels.extend(body.cases(instruction)?);
    }

    let mut notes = notes.iter().peekable();
    let mut catches = catches.iter().peekable();
    let mut labels = labels.into_iter().peekable();
    for instruction in instructions.iter().map(Some).chain([None]) {
        let address = instruction.map_or(u32::MAX, |instruction| instruction.address);
        let mut ended = None;
        while let Some(catch) = catches.next_if(|catch| catch.end <= address) {
            let start = Label(catch.start, "try_start");
            let end = Label(catch.end, "try_end");
            if ended.replace(catch.end) != Some(catch.end) {
                body.out.line("")?.show(end)?;
            }
            match catch.class {
                Some(class) => body.out.line(".catch ")?.class(class)?,
                None => body.out.line(".catchall")?,
            };
            body.out.show(format_args!(" {{{start} .. {end}}} {}", handler(catch.class, catch.handler)))?;
        }
        while let Some((_, note)) = notes.next_if(|(at, _)| *at <= address) {
            body.note(note)?;
        }
        while let Some(label) = labels.next_if(|label| label.0 <= address) {
            body.out.line("")?.show(label)?;
        }
        if let Some(instruction) = instruction {
            body.instruction(instruction)?;
        }
    }
    Some(())
}

impl BodyPrinter<'_, '_> {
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

    fn note(&mut self, note: &DebugEntry) -> Option<()> {
        let (start, register) = match note {
            DebugEntry::Prologue => return self.out.line(".prologue").map(drop),
            DebugEntry::Epilogue => return self.out.line(".epilogue").map(drop),
            DebugEntry::Line(number) => return self.out.line(".line ")?.show(number).map(drop),
            DebugEntry::Source(None) => return self.out.line(".source").map(drop),
            DebugEntry::Source(Some(name)) => return self.out.line(".source ")?.string(*name).map(drop),
            DebugEntry::Start(local) => (".local ", local.register),
            DebugEntry::End(register) => (".end local ", *register),
            DebugEntry::Restart(register) => (".restart local ", *register),
        };
        self.out.line(start)?;
        self.register(register)?;
        if let DebugEntry::Start(Local { name, class, generic, .. }) = note
            && name.or(*class).or(*generic).is_some()
        {
            let out = self.out.put(", ")?;
            match name {
                Some(name) => out.string(*name)?,
                None => out.put("null")?,
            };
            out.put(":")?;
            match class {
                Some(class) => out.class(*class)?,
                None => out.put("V")?,
            };
            if let Some(generic) = generic {
                out.put(", ")?.string(*generic)?;
            }
        }
        Some(())
    }

    fn list(&mut self, registers: &[u16]) -> Option<()> {
        for (at, register) in registers.iter().enumerate() {
            self.out.put(if at > 0 { ", " } else { "" })?;
            self.register((*register).into())?;
        }
        Some(())
    }

    fn instruction(&mut self, instruction: &Instruction) -> Option<()> {
        if let Operand::Payload(payload) = instruction.operand {
            return self.payload(payload, &self.cases(instruction)?);
        }
        self.out.line(instruction.name)?;
        match instruction.registers {
            Registers::Plain(_, 0) => {}
            Registers::Plain(registers, count) => {
                self.out.put(" ")?;
                self.list(&registers[..count])?;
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
                for case in cases {
                    self.out.line("    ")?.show(case)?;
                }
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
