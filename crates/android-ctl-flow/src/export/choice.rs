//! Which of a session's steps a test repeats.

use android_ctl_core::{
    Code, Error, Result,
    catalog::{Catalog, Category, Entry},
};
use serde_json::{Map, Value};

use crate::sessions::{Saved, SavedStep, What};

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

/// Adds `step` to `last` if it only types on in the same field, as a person at the dashboard does.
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

/// The steps that led somewhere.
pub(super) fn successes<'a>(saved: &Saved, catalog: &'a Catalog) -> Result<Vec<(u64, &'a Entry, SavedStep)>> {
    let mut kept: Vec<(u64, &Entry, SavedStep)> = Vec::new();
    for event in saved.steps() {
        let What::Step(step) = event.what else { continue };
        let Some(entry) = catalog.entry(&step.operation).ok().filter(|entry| is_for_a_test(entry)) else { continue };
        let is_mistyped = step.verdict == Code::TextMismatch.to_string();
        if !(is_mistyped || step.had_effect || entry.info.only_reads && step.error.is_none()) {
            continue;
        }
        // A password that was typed key by key is typed at once.
        if is_a_secret_key(&step) {
            let (operation, secret) =
                ("type_text".to_owned(), step.secret.as_ref().map(|(_, number)| ("text".to_owned(), *number)));
            if kept.last().is_none_or(|(.., last)| last.secret != secret) {
                let typed = SavedStep { operation, secret, arguments: Map::new(), is_password: true, ..*step };
                kept.push((event.number, catalog.entry("type_text")?, typed));
            }
            continue;
        }
        // A slip that was put right is no part of a password.
        let erased = kept
            .iter()
            .rev()
            .take_while(|(.., last)| last.arguments.get("key").is_some_and(|key| key == "backspace"))
            .count();
        if is_typing_a_password(&step)
            && kept.iter().rev().nth(erased).is_some_and(|(.., last)| is_typing_a_password(last))
        {
            kept.truncate(kept.len() - erased);
        }
        if kept.last_mut().is_some_and(|(.., last)| continues_typing(last, &step)) {
            continue;
        }
        if step.operation == "fill" {
            let fills = kept.iter().rev().take_while(|(.., other)| other.operation == "fill").count();
            let earlier =
                kept[kept.len() - fills..].iter().position(|(.., other)| target_of(other) == target_of(&step));
            earlier.into_iter().for_each(|at| _ = kept.remove(kept.len() - fills + at));
        }
        kept.push((event.number, entry, *step));
        if kept.len() > MOST_LINES {
            return Err(Error::invalid(format!(
                "the session has more than the limit of {MOST_LINES} steps for a test"
            )));
        }
    }
    Ok(kept)
}
