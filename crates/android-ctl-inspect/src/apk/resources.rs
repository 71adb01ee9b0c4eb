//! Looking a value up in `resources.arsc`.

use android_ctl_core::apk::binary_xml::{STRING_POOL, Value, body, chunks, u16_at, u32_at};

const PACKAGE: u16 = 0x0200;
const TYPE: u16 = 0x0201;
const LONGEST_CHAIN: usize = 8;

#[derive(Default)]
pub(super) struct Resources<'a> {
    strings: &'a [u8],
    /// The values of one type in one configuration, by the high half of their ids. Those for any device come first.
    tables: Vec<(u32, &'a [u8])>,
}

impl<'a> Resources<'a> {
    pub(super) fn new(file: &'a [u8]) -> Self {
        let mut resources = Self::default();
        for (kind, chunk) in chunks(body(file).unwrap_or_default()) {
            match (kind, u32_at(chunk, 8)) {
                (STRING_POOL, _) => resources.strings = chunk,
                (PACKAGE, Some(package)) => {
                    let tables = chunks(body(chunk).unwrap_or_default()).filter(|(kind, _)| *kind == TYPE);
                    let keyed = tables
                        .filter_map(|(_, table)| Some(((package & 0xff) << 8 | u32::from(*table.get(8)?), table)));
                    resources.tables.extend(keyed.take(20_000 - resources.tables.len()));
                }
                _ => {}
            }
        }
        resources.tables.sort_by_cached_key(|(key, table)| (*key, is_general(table) != Some(true)));
        resources
    }

    /// A reference that leads nowhere stays one.
    pub(super) fn resolve(&self, mut value: Value) -> Value {
        for _ in 0..LONGEST_CHAIN {
            let Value::Reference(id) = value else { break };
            let tables = &self.tables[self.tables.partition_point(|(key, _)| *key < id >> 16)..];
            let mut tables = tables.iter().take_while(|(key, _)| *key == id >> 16).take(256);
            let Some(found) = tables.find_map(|(_, table)| self.entry(table, id as u16)) else { break };
            value = found;
        }
        value
    }

    fn entry(&self, table: &[u8], index: u16) -> Option<Value> {
        const SPARSE: u8 = 1;
        const SHORT_OFFSETS: u8 = 2;
        const COMPLEX: u16 = 1;
        const COMPACT: u16 = 8;
        let flags = *table.get(9)?;
        let count = u32_at(table, 12)? as usize;
        let offsets = body(table)?;
        let at = usize::from(index);
        let offset = if flags & SPARSE != 0 {
            let pairs = offsets.as_chunks::<4>().0.get(..count)?;
            let found = pairs.binary_search_by_key(&Some(index), |pair| u16_at(pair, 0)).ok()?;
            4 * usize::from(u16_at(pairs.get(found)?, 2)?)
        } else if at >= count {
            return None;
        } else if flags & SHORT_OFFSETS != 0 {
            4 * usize::from(u16_at(offsets, 2 * at).filter(|offset| *offset != u16::MAX)?)
        } else {
            u32_at(offsets, 4 * at)? as usize
        };
        let entry = table.get(u32_at(table, 16)? as usize..)?.get(offset..)?;
        match u16_at(entry, 2)? {
            flags if flags & COMPACT != 0 => Value::read(self.strings, (flags >> 8) as u8, u32_at(entry, 4)?),
            flags if flags & COMPLEX != 0 => None,
            _ => {
                let value = entry.get(u16_at(entry, 0)?.into()..)?;
                Value::read(self.strings, *value.get(3)?, u32_at(value, 4)?)
            }
        }
    }
}

/// Whether its configuration asks for no language, density or anything else.
fn is_general(table: &[u8]) -> Option<bool> {
    Some(table.get(20..)?.get(4..u32_at(table, 20)?.min(256) as usize)?.iter().all(|byte| *byte == 0))
}
