//! A method's line numbers, and the names of its variables.

use super::{Code, Dex};

const MOST_NOTES: usize = 1 << 19;

pub(crate) struct Local {
    pub(crate) register: u32,
    pub(crate) name: Option<u32>,
    pub(crate) class: Option<u32>,
    pub(crate) generic: Option<u32>,
}

pub(crate) enum Note {
    Prologue,
    Epilogue,
    Source(Option<u32>),
    Line(u32),
    Start(Local),
    End(u32),
    Restart(u32),
}

#[derive(Default)]
pub(crate) struct DebugInfo {
    pub(crate) parameters: Vec<Option<u32>>,
    /// By address.
    pub(crate) notes: Vec<(u32, Note)>,
}

impl Dex {
    pub(crate) fn debug_info(&self, code: &Code) -> Option<DebugInfo> {
        if code.debug == 0 {
            return Some(DebugInfo::default());
        }
        let mut data = self.at(code.debug)?;
        let (mut line, count) = (data.unsigned()?, data.unsigned().filter(|count| *count <= 1024)?);
        let parameters = (0..count).map(|_| data.optional()).collect::<Option<_>>()?;
        let (mut address, mut notes) = (0_u32, Vec::new());
        // Methods share one list, which can go on past the end of a short one.
        while address <= code.length() {
            self.spend(1).filter(|()| notes.len() < MOST_NOTES)?;
            let note = match data.u8()? {
                0 => break,
                1 => {
                    address = address.saturating_add(data.unsigned()?);
                    continue;
                }
                2 => {
                    line = line.wrapping_add_signed(data.signed()?);
                    continue;
                }
                kind @ (3 | 4) => {
                    let (register, name, class) = (data.unsigned()?, data.optional()?, data.optional()?);
                    Note::Start(Local {
                        register,
                        name,
                        class,
                        generic: if kind == 4 { data.optional()? } else { None },
                    })
                }
                5 => Note::End(data.unsigned()?),
                6 => Note::Restart(data.unsigned()?),
                7 => Note::Prologue,
                8 => Note::Epilogue,
                9 => Note::Source(data.optional()?),
                both => {
                    line = line.wrapping_add_signed(i32::from(both - 10) % 15 - 4);
                    address += u32::from(both - 10) / 15;
                    Note::Line(line)
                }
            };
            notes.extend((address <= code.length()).then_some((address, note)));
        }
        // As baksmali has them, so that the two can be compared.
        let rank = |note: &Note| match note {
            Note::Prologue | Note::Epilogue => 0,
            Note::Source(_) => 1,
            Note::Line(_) => 2,
            _ => 3,
        };
        notes.sort_by_key(|(address, note)| (*address, rank(note)));
        Some(DebugInfo { parameters, notes })
    }
}
