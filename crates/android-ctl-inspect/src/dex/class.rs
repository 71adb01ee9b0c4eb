//! A class's definition, its members and their annotations.

use std::collections::HashMap;

use super::{Annotation, CLASSES, Constant, Dex, NONE, cursor::Cursor};

pub(crate) mod flags {
    pub(crate) const STATIC: u32 = 0x8;
    pub(crate) const BRIDGE: u32 = 0x40;
    pub(crate) const NATIVE: u32 = 0x100;
    pub(crate) const ABSTRACT: u32 = 0x400;
}

/// More than any dex can name in its code.
const MOST_MEMBERS: u32 = 1 << 17;

pub(crate) struct ClassDef {
    /// Its type.
    pub(crate) index: u32,
    pub(crate) flags: u32,
    pub(crate) superclass: Option<u32>,
    pub(crate) interfaces: Vec<u32>,
    pub(crate) source: Option<u32>,
    /// The static ones first.
    pub(crate) fields: Vec<EncodedMember>,
    pub(crate) methods: Vec<EncodedMember>,
    annotations: u32,
    values: u32,
}

#[derive(Clone, Copy)]
pub(crate) struct EncodedMember {
    /// Among the file's fields, or its methods.
    pub(crate) index: u32,
    pub(crate) flags: u32,
    /// An offset, or 0.
    pub(crate) code: u32,
}

/// Where a class keeps its annotations.
#[derive(Default)]
pub(crate) struct Directory {
    pub(crate) own: u32,
    pub(crate) fields: HashMap<u32, u32>,
    pub(crate) methods: HashMap<u32, u32>,
    parameters: HashMap<u32, u32>,
}

impl Dex {
    pub(crate) fn classes(&self) -> impl Iterator<Item = Option<ClassDef>> {
        (0..self.count(CLASSES)).map(|index| self.class(index))
    }

    fn class(&self, index: u32) -> Option<ClassDef> {
        let mut entry = self.entry(CLASSES, index, 32)?;
        let mut next = || entry.u32();
        let index = next()?;
        let flags = next()?;
        let superclass = next()?;
        let interfaces = self.type_list(next()?)?;
        let source = next()?;
        let annotations = next()?;
        let data = next()?;
        let values = next()?;
        let [superclass, source] = [superclass, source].map(|index| (index != NONE).then_some(index));
        let mut lists = [const { Vec::new() }; 2];
        if data != 0 {
            let mut data = self.at(data)?;
            let counts = [data.unsigned()?, data.unsigned()?, data.unsigned()?, data.unsigned()?];
            for (at, count) in counts.into_iter().enumerate() {
                self.members(&mut data, count, at >= 2, &mut lists[at / 2])?;
            }
        }
        let [fields, methods] = lists;
        Some(ClassDef { index, flags, superclass, interfaces, source, fields, methods, annotations, values })
    }

    fn spend_on_members(&self, count: u32) -> Option<()> {
        if count > MOST_MEMBERS {
            return None;
        }
        self.spend(8 * count as usize)
    }

    fn members(&self, data: &mut Cursor, count: u32, has_code: bool, list: &mut Vec<EncodedMember>) -> Option<()> {
        self.spend_on_members(count)?;
        let mut index = 0_u32;
        for _ in 0..count {
            index = index.checked_add(data.unsigned()?)?;
            list.push(EncodedMember {
                index,
                flags: data.unsigned()?,
                code: if has_code { data.unsigned()? } else { 0 },
            });
        }
        Some(())
    }

    /// Of the first static fields, in their order.
    pub(crate) fn initial_values(&self, class: &ClassDef) -> Option<Vec<Constant>> {
        if class.values == 0 { Some(Vec::new()) } else { self.constants(class.values) }
    }

    pub(crate) fn directory(&self, class: &ClassDef) -> Option<Directory> {
        if class.annotations == 0 {
            return Some(Directory::default());
        }
        let mut data = self.at(class.annotations)?;
        let own = data.u32()?;
        let counts = [data.u32()?, data.u32()?, data.u32()?];
        let [fields, methods, parameters] = counts.map(|count| {
            self.spend_on_members(count)?;
            (0..count).map(|_| Some((data.u32()?, data.u32()?))).collect::<Option<_>>()
        });
        Some(Directory { own, fields: fields?, methods: methods?, parameters: parameters? })
    }

    fn offsets(&self, list: Option<&u32>) -> Option<Vec<u32>> {
        let Some(&list) = list.filter(|list| **list != 0) else { return Some(Vec::new()) };
        let mut list = self.at(list)?;
        let length = list.u32().filter(|length| *length <= 1024)?;
        self.spend(4 * length as usize)?;
        (0..length).map(|_| list.u32()).collect()
    }

    /// Each with its visibility, and read only when its turn comes.
    pub(crate) fn annotations(
        &self,
        set: Option<&u32>,
    ) -> Option<impl Iterator<Item = Option<(u8, Annotation)>> + use<'_>> {
        Some(self.offsets(set)?.into_iter().map(|offset| self.annotation_at(offset)))
    }

    /// A set for each parameter.
    pub(crate) fn parameter_annotations(&self, directory: &Directory, method: u32) -> Option<Vec<u32>> {
        self.offsets(directory.parameters.get(&method))
    }
}
