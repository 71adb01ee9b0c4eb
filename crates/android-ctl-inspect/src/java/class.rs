//! What a loaded class declares and inherits. Each fact is asked for once.

use std::sync::{Arc, OnceLock};

use android_ctl_core::Result;
use android_ctl_support::locked;

use super::{Process, names};
use crate::{
    dex::flags,
    jdwp::{Id, Location, Member},
};

const INTERFACE: u8 = 2;
const ARRAY: u8 = 3;
const PREPARED: u32 = 2;
const INITIALISED: u32 = 4;
const MOST_ANCESTORS: usize = 500;

pub(crate) struct Class {
    kind: u8,
    pub(crate) id: Id,
    pub(crate) descriptor: String,
    pub(crate) name: String,
    superclass: OnceLock<Option<Id>>,
    interfaces: OnceLock<Vec<Id>>,
    fields: OnceLock<Vec<Member>>,
    methods: OnceLock<Vec<Member>>,
}

#[derive(Clone)]
pub(crate) struct Method {
    /// The one that declares it.
    pub(crate) class: Arc<Class>,
    pub(crate) member: Member,
}

fn cached<T>(cell: &OnceLock<T>, ask: impl FnOnce() -> Result<T>) -> Result<&T> {
    if let Some(known) = cell.get() {
        return Ok(known);
    }
    let answer = ask()?;
    Ok(cell.get_or_init(|| answer))
}

impl Class {
    pub(crate) fn is_interface(&self) -> bool {
        self.kind == INTERFACE
    }
}

impl Member {
    pub(crate) fn has(&self, flag: u32) -> bool {
        self.flags & flag != 0
    }
}

impl Method {
    pub(crate) fn start(&self) -> Location {
        Location { kind: self.class.kind, class: self.class.id, method: self.member.id, index: 0 }
    }

    pub(crate) fn parameters(&self) -> Vec<&str> {
        names::parameters(&self.member.signature)
    }

    pub(crate) fn result(&self) -> &str {
        names::result(&self.member.signature)
    }

    /// Such as `com.example.Cart.add(java.lang.String, int)`.
    pub(crate) fn title(&self) -> String {
        format!("{}.{}{}", self.class.name, self.member.name, names::parameter_list(&self.member.signature))
    }
}

impl Process {
    pub(crate) fn class(&self, (kind, id): (u8, Id)) -> Result<Arc<Class>> {
        if let Some(known) = locked(&self.classes).get(&id) {
            return Ok(known.clone());
        }
        let descriptor = self.vm.descriptor(id)?;
        let class = Class {
            kind,
            id,
            name: names::type_name(&descriptor),
            descriptor,
            superclass: OnceLock::new(),
            interfaces: OnceLock::new(),
            fields: OnceLock::new(),
            methods: OnceLock::new(),
        };
        Ok(locked(&self.classes).entry(id).or_insert(Arc::new(class)).clone())
    }

    /// Each with whether its static fields have their values.
    pub(crate) fn loaded(&self, name: &str) -> Result<Vec<(Arc<Class>, bool)>> {
        let found = self.vm.loaded_classes(&names::descriptor(name))?.into_iter();
        let usable = found.filter(|(kind, _, status)| *kind == ARRAY || status & PREPARED != 0);
        usable
            .map(|(kind, id, status)| Ok((self.class((kind, id))?, kind == ARRAY || status & INITIALISED != 0)))
            .collect()
    }

    /// Itself first, and `Object` last.
    pub(crate) fn lineage(&self, class: &Arc<Class>) -> Result<Vec<Arc<Class>>> {
        let mut lineage = vec![class.clone()];
        while let Some(last) = lineage.last().filter(|last| !last.is_interface() && lineage.len() < MOST_ANCESTORS) {
            let Some(parent) = *cached(&last.superclass, || self.vm.superclass(last.id))? else { break };
            lineage.push(self.class((1, parent))?);
        }
        Ok(lineage)
    }

    /// Its lineage, then its interfaces, each with how many steps away it is.
    pub(crate) fn ancestors(&self, class: &Arc<Class>) -> Result<Vec<(Arc<Class>, u32)>> {
        let mut all: Vec<_> = self.lineage(class)?.into_iter().zip(0..).collect();
        for at in 0..MOST_ANCESTORS {
            let Some((class, steps)) = all.get(at).cloned() else { break };
            for id in cached(&class.interfaces, || self.vm.interfaces(class.id))? {
                if all.iter().all(|(known, _)| known.id != *id) {
                    all.push((self.class((INTERFACE, *id))?, steps + 1));
                }
            }
        }
        Ok(all)
    }

    pub(crate) fn declared_fields<'a>(&self, class: &'a Class) -> Result<&'a [Member]> {
        Ok(cached(&class.fields, || self.vm.fields(class.id))?)
    }

    /// Without those that a compiler adds only to forward a call.
    pub(crate) fn declared_methods(&self, class: &Arc<Class>) -> Result<Vec<Method>> {
        let members =
            cached(&class.methods, || self.vm.methods(class.id))?.iter().filter(|member| !member.has(flags::BRIDGE));
        Ok(members.map(|member| Method { class: class.clone(), member: member.clone() }).collect())
    }

    /// With those that it inherits, and without those that it overrides.
    pub(crate) fn methods(&self, class: &Arc<Class>, is_wanted: impl Fn(&Member) -> bool) -> Result<Vec<Method>> {
        let mut all: Vec<Method> = Vec::new();
        for (ancestor, steps) in self.ancestors(class)? {
            for method in self.declared_methods(&ancestor)?.into_iter().filter(|method| is_wanted(&method.member)) {
                let is_overridden = |known: &Method| {
                    known.member.name == method.member.name && known.parameters() == method.parameters()
                };
                if steps == 0 || !method.member.name.starts_with('<') && !all.iter().any(is_overridden) {
                    all.push(method);
                }
            }
        }
        Ok(all)
    }

    pub(crate) fn field(&self, class: &Arc<Class>, name: &str) -> Result<Option<(Arc<Class>, Member)>> {
        let declared_in = |class: &Arc<Class>| -> Result<_> {
            let field = self.declared_fields(class)?.iter().find(|field| field.name == name);
            Ok(field.map(|field| (class.clone(), field.clone())))
        };
        // Listing the ancestors costs round trips, so the class itself is tried first.
        if let Some(found) = declared_in(class)? {
            return Ok(Some(found));
        }
        for (ancestor, _) in self.ancestors(class)? {
            if let Some(found) = declared_in(&ancestor)? {
                return Ok(Some(found));
            }
        }
        Ok(None)
    }
}
