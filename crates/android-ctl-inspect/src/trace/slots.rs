//! Where a method's arguments are in its frame.

use android_ctl_core::{Code, Error, Result};

use crate::{
    background,
    dex::{Dex, flags},
    java::{Method, Process},
    source::Build,
};

/// Each argument's slot, and the first letter of its type.
pub(super) type Slots = Vec<(u32, u8)>;

pub(super) fn of(process: &Process, method: &Method) -> Result<Slots> {
    let mut next = u32::from(!method.member.has(flags::STATIC));
    let mut slots = Slots::new();
    for tag in method.parameters().iter().filter_map(|descriptor| descriptor.bytes().next()) {
        slots.push((next, tag));
        next += if b"JD".contains(&tag) { 2 } else { 1 };
    }
    if process.vm.has_arguments_last && !slots.is_empty() {
        let first = match by_debug_information(process, method, &slots) {
            Some(first) => first,
            None => by_dex(process, method)?,
        };
        for (slot, _) in &mut slots {
            *slot = slot.saturating_add(first);
        }
    }
    Ok(slots)
}

/// Trusted only if it has `this`, or every argument: a shrinker can leave some out.
fn by_debug_information(process: &Process, method: &Method, slots: &Slots) -> Option<u32> {
    let mut variables = process.vm.variables(method.start()).ok()?;
    // Dex starts a generic parameter twice, and ART lists the first with no length.
    variables.retain(|variable| variable.from == 0 && variable.length > 0);
    if !method.member.has(flags::STATIC) {
        return variables.iter().find(|variable| variable.name == "this").map(|this| this.slot);
    }
    variables.sort_by_key(|variable| variable.slot);
    let first = variables.first()?.slot;
    variables.iter().map(|variable| variable.slot - first).eq(slots.iter().map(|(slot, _)| *slot)).then_some(first)
}

fn by_dex(process: &Process, method: &Method) -> Result<u32> {
    let mut first = None;
    Build::of(background::wait(process.app.apks())?)?.each_dex(|_, dex| {
        first = first.or_else(|| first_input(dex, method));
        Ok(Some(()))
    })?;
    first.ok_or_else(|| {
        Error::new(Code::Unsupported, "the method has no debug information, and is not in the app's APKs")
    })
}

fn first_input(dex: &Dex, wanted: &Method) -> Option<u32> {
    let class = dex
        .classes()
        .flatten()
        .find(|class| dex.descriptor(class.index).is_some_and(|found| found == wanted.class.descriptor))?;
    let is_it = |index| {
        let method = dex.method(index)?;
        Some(dex.name(method.name)? == wanted.member.name && dex.signature(method.shape)? == wanted.member.signature)
    };
    let code =
        dex.code(class.methods.iter().find(|member| member.code != 0 && is_it(member.index) == Some(true))?.code)?;
    code.registers.checked_sub(code.inputs).map(u32::from)
}
