//! Which of a session's steps a test repeats.

use android_ctl_core::{
    Code, Error, Result,
    catalog::{Catalog, Category, Entry},
};
use serde_json::{Map, Value};

use crate::sessions::{EventData, SavedSession, SavedStep};

const MOST_LINES: usize = 5000;
const ASSERTIONS: [&str; 2] = ["wait_for", "expect_element"];
/// These measure, or concern this computer, and are no part of what a test does.
const LEFT_OUT: [&str; 8] =
    ["startup_time", "run_tests", "webviews", "release_ui", "forward_port", "reverse_port", "close_port", "reboot"];

fn is_for_a_test(entry: &Entry) -> bool {
    let info = entry.info;
    let acts = matches!(info.category, Category::Input | Category::Apps | Category::System) && !info.only_reads;
    ASSERTIONS.contains(&info.name) || info.name == "use_display" || acts && !LEFT_OUT.contains(&info.name)
}

fn target_of(step: &SavedStep) -> Option<&Value> {
    step.selectors.as_ref().and_then(|selectors| selectors.get("target")).or(step.arguments.get("target"))
}

fn is_a_secret_key(step: &SavedStep) -> bool {
    step.secret.as_ref().is_some_and(|(parameter, _)| parameter == "key")
}

fn is_typing_a_password(step: &SavedStep) -> bool {
    step.operation == "type_text" && step.is_password && !step.arguments.contains_key("target")
}

/// Merges `step` into `last` if it types more into the same field, as a person at the dashboard does.
fn continues_typing(last: &mut SavedStep, step: &SavedStep) -> bool {
    let is_typing = |step: &SavedStep| step.operation == "type_text" && step.error.is_none();
    if !is_typing(last) || !is_typing(step) || step.arguments.contains_key("target") {
        return false;
    }
    match (last.arguments.get_mut("text"), step.arguments.get("text")) {
        (Some(Value::String(text)), Some(Value::String(more))) => {
            text.push_str(more);
            true
        }
        _ => last.is_password && step.is_password,
    }
}

/// A step that the test repeats.
pub(super) struct SelectedStep<'a> {
    /// The number of its event.
    pub(super) number: u64,
    pub(super) entry: &'a Entry,
    pub(super) step: SavedStep,
}

/// The steps that changed something, and the assertions that held.
pub(super) fn select_steps<'a>(saved: &SavedSession, catalog: &'a Catalog) -> Result<Vec<SelectedStep<'a>>> {
    let mut kept: Vec<SelectedStep> = Vec::new();
    for event in saved.steps() {
        let EventData::Step(step) = event.data else { continue };
        let Some(entry) = catalog.entry(&step.operation).ok().filter(|entry| is_for_a_test(entry)) else { continue };
        let is_mistyped = step.verdict == Code::TextMismatch.to_string();
        if !(is_mistyped || step.had_effect || entry.info.only_reads && step.error.is_none()) {
            continue;
        }
        // A password that was typed key by key becomes one `type_text`.
        if is_a_secret_key(&step) {
            let secret = step.secret.as_ref().map(|(_, number)| ("text".to_owned(), *number));
            if kept.last().is_none_or(|last| last.step.secret != secret) {
                let step = SavedStep {
                    operation: "type_text".to_owned(),
                    secret,
                    arguments: Map::new(),
                    is_password: true,
                    ..*step
                };
                kept.push(SelectedStep { number: event.number, entry: catalog.entry("type_text")?, step });
            }
            continue;
        }
        if is_typing_a_password(&step) {
            drop_password_corrections(&mut kept);
        }
        if kept.last_mut().is_some_and(|last| continues_typing(&mut last.step, &step)) {
            continue;
        }
        if step.operation == "fill" {
            drop_overwritten_fill(&mut kept, &step);
        }
        kept.push(SelectedStep { number: event.number, entry, step: *step });
        if kept.len() > MOST_LINES {
            return Err(Error::invalid(format!(
                "the session has more than the limit of {MOST_LINES} steps for a test"
            )));
        }
    }
    Ok(kept)
}

/// Drops the backspaces that corrected a password, since the test types the whole password at once.
fn drop_password_corrections(kept: &mut Vec<SelectedStep>) {
    let is_backspace = |step: &SavedStep| step.arguments.get("key").is_some_and(|key| key == "backspace");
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
