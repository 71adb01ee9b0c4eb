//! A class as smali: its head, its fields, and the heads of its methods.

use super::printer::Printer;
use crate::dex::{ClassDef, Dex, EncodedMember, flags};

/// The word for each bit of a class's, a field's and a method's flags.
const WORDS: [&str; 3] = [
    "public private protected static final - - - - interface abstract - synthetic annotation enum",
    "public private protected static final - volatile transient - - - - synthetic - enum",
    "public private protected static final synchronized bridge varargs native - abstract strictfp synthetic - - - constructor declared-synchronized",
];

fn words(kind: usize, flags: u32) -> String {
    let set = WORDS[kind].split(' ').enumerate().filter(|(bit, word)| flags >> bit & 1 == 1 && *word != "-");
    set.flat_map(|(_, word)| [word, " "]).collect()
}

pub(super) fn whole(dex: &Dex, class: &ClassDef) -> Option<String> {
    let mut out = Printer::new(dex);
    let directory = dex.directory(class)?;
    out.put(".class ")?.put(&words(0, class.flags))?.class(class.index)?;
    if let Some(index) = class.superclass {
        out.line(".super ")?.class(index)?;
    }
    if let Some(index) = class.source {
        out.line(".source ")?.string(index)?;
    }
    for index in &class.interfaces {
        out.line(".implements ")?.class(*index)?;
    }
    out.annotations(Some(&directory.own))?;
    let values = dex.initial_values(class)?;
    if !class.fields.is_empty() {
        out.put("\n")?;
    }
    for (at, member) in class.fields.iter().enumerate() {
        let field = dex.field(member.index)?;
        out.line(".field ")?.put(&words(1, member.flags))?.name(field.name)?.put(":")?.class(field.shape)?;
        if let Some(value) = values.get(at).filter(|value| member.flags & flags::STATIC != 0 && !value.is_default()) {
            out.put(" = ")?.constant(value)?;
        }
        out.annotations_until(directory.fields.get(&member.index), ".end field")?;
    }
    methods(&mut out, class, &class.methods)?;
    Some(out.text + "\n")
}

pub(super) fn some_methods(dex: &Dex, class: &ClassDef, members: &[EncodedMember]) -> Option<String> {
    let mut out = Printer::new(dex);
    methods(&mut out, class, members)?;
    Some(out.text.trim_start().to_owned() + "\n")
}

fn methods(out: &mut Printer, class: &ClassDef, members: &[EncodedMember]) -> Option<()> {
    let dex = out.dex;
    let directory = out.dex.directory(class)?;
    for member in members {
        let method = dex.method(member.index)?;
        out.put("\n")?.line(".method ")?.put(&words(2, member.flags))?.name(method.name)?.proto(method.shape)?;
        let code = if member.code == 0 { None } else { Some(dex.code(member.code)?) };
        let debug = match &code {
            Some(code) => dex.debug_info(code)?,
            None => Default::default(),
        };
        out.indented(|out| {
            if let Some(code) = &code {
                out.line(".registers ")?.show(code.registers)?;
            }
            let sets = dex.parameter_annotations(&directory, member.index)?;
            let mut register = u32::from(member.flags & flags::STATIC == 0);
            for (at, parameter) in dex.proto(method.shape)?.0.into_iter().enumerate() {
                let name = debug.parameters.get(at).copied().flatten();
                if name.is_some() || dex.annotations(sets.get(at))?.next().is_some() {
                    out.line(".param p")?.show(register)?;
                    if let Some(name) = name {
                        out.put(", ")?.string(name)?;
                    }
                    out.annotations_until(sets.get(at), ".end param")?;
                }
                register += if ["J", "D"].contains(&&*dex.descriptor(parameter)?) { 2 } else { 1 };
            }
            out.annotations(directory.methods.get(&member.index))?;
            if let Some(code) = &code {
                super::method::body(out, code, &debug.notes)?;
            }
            Some(())
        })?;
        out.line(".end method")?;
    }
    Some(())
}
