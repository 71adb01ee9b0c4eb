//! Tidying what was typed: in pieces, key by key, with corrections, or into whichever field had the focus.

use android_ctl_core::{Result, Verification, catalog::Catalog};
use serde_json::{Map, Value};

use super::selection::{SelectedStep, target_of};
use crate::sessions::SavedStep;

const TYPE: &str = "type_text";
/// These can move the cursor or select text, which naming the field would undo.
const MOVE_THE_CURSOR: [&str; 4] = ["press_key", "long_press", "double_tap", "drag"];

/// Adds an action, or merges it with the typing before it.
pub(super) fn add<'a>(
    kept: &mut Vec<SelectedStep<'a>>,
    mut next: SelectedStep<'a>,
    catalog: &'a Catalog,
) -> Result<()> {
    // A password that was typed key by key becomes one `type_text`.
    if let Some(("key", number)) = next.step.secret.as_ref().map(|(parameter, number)| (&**parameter, *number)) {
        let secret = Some(("text".to_owned(), number));
        if kept.last().is_some_and(|last| last.step.secret == secret) {
            return Ok(());
        }
        next.entry = catalog.entry(TYPE)?;
        next.step =
            SavedStep { operation: TYPE.to_owned(), secret, arguments: Map::new(), is_password: true, ..next.step };
    }
    if is_typing_a_password(&next.step) {
        drop_password_corrections(kept);
    }
    if kept
        .last_mut()
        .is_some_and(|last| continues_typing(&mut last.step, &next.step) || corrects(&mut last.step, &next.step))
    {
        return Ok(());
    }
    if next.step.operation == "fill" {
        drop_overwritten_fill(kept, &next.step);
    }
    name_the_field(&mut next.step, kept.last().map(|last| &last.step));
    kept.push(next);
    Ok(())
}

/// The screen does not show such a move, so the key seems to have had no effect.
pub(super) fn may_move_the_cursor(step: &SavedStep) -> bool {
    step.operation == "press_key" && step.field.is_some() && !is_backspace(step)
}

pub(super) fn placed_the_cursor_for(key: &SavedStep, edit: &SavedStep) -> bool {
    let is_at_the_cursor = [TYPE, "press_key"].contains(&&*edit.operation) && !edit.arguments.contains_key("target");
    may_move_the_cursor(key) && is_at_the_cursor && key.field == edit.field
}

fn name_the_field(step: &mut SavedStep, last: Option<&SavedStep>) {
    let is_in_the_field = |last: &SavedStep| last.operation != "press_key" || last.field == step.field;
    let keeps_the_cursor =
        last.is_some_and(|last| MOVE_THE_CURSOR.contains(&&*last.operation) && is_in_the_field(last));
    if let (Some(field), Some(selectors)) = (&step.field, &mut step.selectors)
        && (step.operation == "clear" || step.operation == TYPE && !keeps_the_cursor)
    {
        selectors.insert("target".to_owned(), field.as_str().into());
    }
}

fn is_typing_a_password(step: &SavedStep) -> bool {
    step.operation == TYPE && step.is_password && !step.arguments.contains_key("target")
}

/// Merges `step` into `last` if it types more into the same field, as a person at the dashboard does.
fn continues_typing(last: &mut SavedStep, step: &SavedStep) -> bool {
    let is_typing = |step: &SavedStep| step.operation == TYPE && (step.error.is_none() || step.is_mistyped());
    // The boxes of a code pass the focus on by themselves.
    let is_elsewhere = last.field.as_ref().zip(step.field.as_ref()).is_some_and(|(one, other)| one != other);
    if !is_typing(last) || !is_typing(step) || step.arguments.contains_key("target") || is_elsewhere {
        return false;
    }
    match (last.arguments.get_mut("text"), step.arguments.get("text")) {
        (Some(Value::String(text)), Some(Value::String(more))) => {
            text.push_str(more);
            // The whole is no surer than its pieces.
            if last.error.is_none() && step.verdict != Verification::TextReadBack.to_string() {
                last.verdict.clone_from(&step.verdict);
                last.error.clone_from(&step.error);
            }
            true
        }
        _ => last.is_password && step.is_password && step.error.is_none(),
    }
}

/// Takes backspaces off the text of `last`, if the field held exactly that text and they removed its end.
fn corrects(last: &mut SavedStep, step: &SavedStep) -> bool {
    let is_all_it_held =
        last.operation == TYPE && last.was_field_empty && last.verdict == Verification::TextReadBack.to_string();
    if is_all_it_held
        && is_backspace(step)
        && last.field == step.field
        && let (Some(Value::String(text)), Some(erased)) = (last.arguments.get_mut("text"), step.erased)
        && let Some(left @ 1..) = text.chars().count().checked_sub(erased)
    {
        *text = text.chars().take(left).collect();
        return true;
    }
    false
}

fn is_backspace(step: &SavedStep) -> bool {
    step.arguments.get("key").is_some_and(|key| key == "backspace")
}

/// Drops the backspaces that corrected a password, since the test types the whole password at once.
fn drop_password_corrections(kept: &mut Vec<SelectedStep>) {
    let backspaces = kept.iter().rev().take_while(|last| is_backspace(&last.step)).count();
    if kept.iter().rev().nth(backspaces).is_some_and(|before| is_typing_a_password(&before.step)) {
        kept.truncate(kept.len() - backspaces);
    }
}

/// Drops an earlier `fill` of the same field, if only other fills have come since.
fn drop_overwritten_fill(kept: &mut Vec<SelectedStep>, fill: &SavedStep) {
    let fills = kept.iter().rev().take_while(|other| other.step.operation == "fill").count();
    let first_fill = kept.len() - fills;
    if let Some(at) = kept[first_fill..].iter().position(|other| target_of(&other.step) == target_of(fill)) {
        kept.remove(first_fill + at);
    }
}
