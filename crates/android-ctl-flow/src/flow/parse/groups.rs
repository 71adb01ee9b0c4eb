//! Maestro's conditions, and its commands that hold steps.

use std::path::{Component, Path, PathBuf};

use crate::flow::{
    command::{Command, Condition, Group, Rounds, Script},
    fields::Fields,
    leniency, selector,
    yaml::{Node, Parsed},
};

const MOST_RETRIES: u32 = 3;

pub(super) fn is_true(node: &Node) -> Parsed<bool> {
    let text = node.typed()?.text;
    let is_nothing = ["", "undefined", "null"].contains(&text.trim()) || text.eq_ignore_ascii_case("false");
    Ok(!is_nothing && text.parse() != Ok(0.0))
}

fn visibility(fields: &mut Fields) -> Parsed<Vec<(String, bool)>> {
    let shown = fields.optional("visible", selector::nested)?.map(|selector| (selector, true));
    let hidden = fields.optional("notVisible", selector::nested)?.map(|selector| (selector, false));
    Ok(shown.into_iter().chain(hidden).collect())
}

pub(in crate::flow) fn condition(node: &Node) -> Parsed<Condition> {
    let mut fields = Fields::of(node, "")?;
    fields.take("label");
    let is_another = |node: &Node| node.choice(&[("Android", false), ("iOS", true), ("Web", true)]);
    let condition = Condition {
        is_for_another_platform: fields.optional("platform", is_another)? == Some(true),
        is_false: fields.optional("true", is_true)? == Some(false),
        visibility: visibility(&mut fields)?,
    };
    fields.finish().map(|()| condition)
}

pub(super) fn assert_visible(fields: &mut Fields) -> Parsed<Command> {
    if leniency::has_only_a_label(&fields.whole) {
        return Ok(Command::AssertNothing);
    }
    Ok(Command::Expect(vec![(selector::required(fields)?, true)], None))
}

pub(super) fn wait_until(fields: &mut Fields) -> Parsed<Command> {
    let timeout = fields.optional("timeout", Node::number)?;
    let conditions = visibility(fields)?;
    if conditions.is_empty() {
        Err(fields.whole.fault("`visible` or `notVisible` is missing"))
    } else {
        Ok(Command::Expect(conditions, timeout))
    }
}

fn file(node: &Node, folder: &Path) -> Parsed<PathBuf> {
    if node.is_unknown() {
        return Err(
            node.fault("a file's name must be known before the flow runs, so each variable in it needs a value")
        );
    }
    // As in Maestro, `..` cancels the name before it, so a file has one name whichever flow runs it.
    let mut path = PathBuf::new();
    for part in folder.join(node.text()?).components() {
        match part {
            Component::CurDir => {}
            Component::ParentDir if path.file_name().is_some() && !path.is_symlink() => _ = path.pop(),
            part => path.push(part),
        }
    }
    Ok(path)
}

pub(super) fn run_script(fields: &mut Fields, folder: &Path) -> Parsed<Command> {
    let condition = fields.optional("when", condition)?.unwrap_or_default();
    let env = fields.take("env");
    Ok(Command::Script(Script { file: fields.required("file", |node| file(node, folder))?, env, condition }))
}

fn group(fields: &mut Fields, folder: &Path, condition: Option<Condition>, rounds: Rounds) -> Parsed<Command> {
    let file = fields.optional("file", |node| file(node, folder))?;
    let env = fields.take("env");
    if file.is_some() == fields.take("commands").is_some() {
        return Err(fields.whole.fault("give either `file` or `commands`"));
    }
    Ok(Command::Group(Group { file, env, condition: condition.unwrap_or_default(), rounds }))
}

pub(super) fn run_flow(fields: &mut Fields, folder: &Path) -> Parsed<Command> {
    let condition = fields.optional("when", condition)?;
    group(fields, folder, condition, Rounds::Once)
}

pub(super) fn repeat(fields: &mut Fields, folder: &Path) -> Parsed<Command> {
    let condition = fields.optional("while", condition)?;
    // A script's arithmetic can give a fraction, or less than 0.
    let times = fields.optional("times", Node::number::<f64>)?.map(|times| times as u32);
    group(fields, folder, condition, Rounds::Repeat(times))
}

pub(super) fn retry(fields: &mut Fields, folder: &Path) -> Parsed<Command> {
    let retries = fields.optional("maxRetries", Node::number)?.unwrap_or(1);
    group(fields, folder, None, Rounds::Retry(MOST_RETRIES.min(retries)))
}
