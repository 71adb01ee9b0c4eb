//! What each part of a class refers to.

use crate::dex::{ClassDef, Constant, Dex, Operand, Pool};

/// The visibility of a compiler's own notes, such as which method encloses a class. They are no uses.
const SYSTEM: u8 = 2;

/// An entry of one of the file's tables.
pub(super) type PoolEntry = (Pool, u32);

/// Tells `found` each user, which is the class or a member of it, and each thing that it uses.
pub(super) fn each(dex: &Dex, class: &ClassDef, found: &mut dyn FnMut(PoolEntry, PoolEntry)) -> Option<()> {
    let directory = dex.directory(class)?;
    let values = dex.initial_values(class)?;
    let mut user = UseVisitor { dex, entry: (Pool::Type, class.index), found };
    for index in class.superclass.iter().chain(&class.interfaces) {
        user.uses(Pool::Type, *index)?;
    }
    user.annotations(Some(&directory.own))?;
    for (at, field) in class.fields.iter().enumerate() {
        user.entry = (Pool::Field, field.index);
        user.uses(Pool::Type, dex.field(field.index)?.shape)?;
        if let Some(value) = values.get(at) {
            user.constant(value)?;
        }
        user.annotations(directory.fields.get(&field.index))?;
    }
    for method in &class.methods {
        user.entry = (Pool::Method, method.index);
        user.uses(Pool::Proto, dex.method(method.index)?.shape)?;
        user.annotations(directory.methods.get(&method.index))?;
        for set in &dex.parameter_annotations(&directory, method.index)? {
            user.annotations(Some(set))?;
        }
        if method.code != 0 {
            let code = dex.code(method.code)?;
            for instruction in code.instructions() {
                match instruction?.operand {
                    Operand::Index(pool, index) => user.uses(pool, index)?,
                    Operand::MethodAndProto(index, _) => user.uses(Pool::Method, index)?,
                    _ => {}
                }
            }
            for index in dex.catches(&code)?.iter().filter_map(|catch| catch.class) {
                user.uses(Pool::Type, index)?;
            }
        }
    }
    Some(())
}

struct UseVisitor<'a> {
    dex: &'a Dex,
    entry: PoolEntry,
    found: &'a mut dyn FnMut(PoolEntry, PoolEntry),
}

impl UseVisitor<'_> {
    fn uses(&mut self, pool: Pool, index: u32) -> Option<()> {
        (self.found)(self.entry, (pool, index));
        match pool {
            Pool::String | Pool::Type => Some(()),
            Pool::Field => self.uses(Pool::Type, self.dex.field(index)?.class),
            Pool::Method => self.uses(Pool::Type, self.dex.method(index)?.class),
            Pool::MethodHandle => self.dex.method_handle(index).and_then(|(_, pool, member)| self.uses(pool, member)),
            Pool::CallSite => self.dex.call_site(index)?.iter().try_for_each(|part| self.constant(part)),
            Pool::Proto => {
                let (parameters, result) = self.dex.proto(index)?;
                parameters.into_iter().chain([result]).try_for_each(|index| self.uses(Pool::Type, index))
            }
        }
    }

    fn annotations(&mut self, set: Option<&u32>) -> Option<()> {
        self.dex.annotations(set)?.try_for_each(|annotation| match annotation? {
            (SYSTEM, _) => Some(()),
            (_, annotation) => self.constant(&Constant::Annotation(annotation)),
        })
    }

    fn constant(&mut self, constant: &Constant) -> Option<()> {
        match constant {
            Constant::Index(pool, index) => self.uses(*pool, *index),
            Constant::Enum(field) => self.uses(Pool::Field, *field),
            Constant::Array(items) => items.iter().try_for_each(|item| self.constant(item)),
            Constant::Annotation(annotation) => {
                self.uses(Pool::Type, annotation.class)?;
                annotation.elements.iter().try_for_each(|(_, value)| self.constant(value))
            }
            _ => Some(()),
        }
    }
}
