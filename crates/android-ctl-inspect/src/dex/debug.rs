//! A method's line numbers, and the names of its variables.

use super::{CodeItem, Dex};

const MOST_NOTES: usize = 1 << 19;

pub(crate) struct Local {
    pub(crate) register: u32,
    pub(crate) name: Option<u32>,
    pub(crate) class: Option<u32>,
    pub(crate) generic: Option<u32>,
}

pub(crate) enum DebugEntry {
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
    pub(crate) notes: Vec<(u32, DebugEntry)>,
}

impl Dex {
    pub(crate) fn debug_info(&self, code: &CodeItem) -> Option<DebugInfo> {
        if code.debug == 0 {
            return Some(DebugInfo::default());
        }
        let mut data = self.at(code.debug)?;
        let mut line = data.unsigned()?;
        let count = data.unsigned().filter(|count| *count <= 1024)?;
        let parameters = (0..count).map(|_| data.optional()).collect::<Option<_>>()?;
        let mut address = 0_u32;
        let mut notes = Vec::new();
        // Methods share one list, which can go on past the end of a short one.
        while address <= code.length() {
            self.spend(1)?;
            if notes.len() >= MOST_NOTES {
                return None;
            }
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
                    let register = data.unsigned()?;
                    let name = data.optional()?;
                    let class = data.optional()?;
                    DebugEntry::Start(Local {
                        register,
                        name,
                        class,
                        generic: if kind == 4 { data.optional()? } else { None },
                    })
                }
                5 => DebugEntry::End(data.unsigned()?),
                6 => DebugEntry::Restart(data.unsigned()?),
                7 => DebugEntry::Prologue,
                8 => DebugEntry::Epilogue,
                9 => DebugEntry::Source(data.optional()?),
                both => {
                    line = line.wrapping_add_signed(i32::from(both - 10) % 15 - 4);
                    address += u32::from(both - 10) / 15;
                    DebugEntry::Line(line)
                }
            };
            if address <= code.length() {
                notes.push((address, note));
            }
        }
        // As baksmali has them, so that the two can be compared.
        let rank = |note: &DebugEntry| match note {
            DebugEntry::Prologue | DebugEntry::Epilogue => 0,
            DebugEntry::Source(_) => 1,
            DebugEntry::Line(_) => 2,
            _ => 3,
        };
        notes.sort_by_key(|(address, note)| (*address, rank(note)));
        Some(DebugInfo { parameters, notes })
    }
}
