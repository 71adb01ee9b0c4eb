//! What Maestro's parser accepts though it cannot mean what it says. It is accepted here too, with a warning.

use std::path::{Component, Path};

use android_ctl_core::quoted;

use super::{
    operation::is_catalog_operation,
    yaml::{Content, Fault, Node},
};

const TOUCHES: [&str; 3] = ["tapOn", "doubleTapOn", "longPressOn"];
/// The commands and keys whose value is a selector. Maestro reads all of them as it reads a touch.
const SELECTORS: &str = "assertVisible assertNotVisible copyTextFrom visible notVisible element from cropOn \
    below above leftOf rightOf containsChild containsDescendants childOf";
const OF_A_TOUCH: &str = "point repeat delay retryTapIfNoChange waitUntilVisible waitToSettleTimeoutMs";
/// Maestro looks these keys up by name, and never sees any others.
const LOOKED_UP: [(&str, &str); 4] = [
    ("inputText", "text"),
    ("evalScript", "script"),
    ("assertTrue", "condition"),
    ("swipe", "direction from start end duration waitToSettleTimeoutMs"),
];

const ALWAYS_TRUE: &str = "this condition is only text, which Maestro takes for true: write it as ${...}";

fn is_among(words: &str, word: &str) -> bool {
    words.split(' ').any(|other| other == word)
}

fn is_ignored(parent: &str, key: &str) -> bool {
    if let Some((_, known)) = LOOKED_UP.iter().find(|(command, _)| *command == parent) {
        return !is_among(known, key) && !is_among("label optional", key);
    }
    match (parent, key) {
        ("when" | "while", "optional") => true,
        ("from", "point") => false,
        (_, "start" | "end") => TOUCHES.contains(&parent) || is_among(SELECTORS, parent),
        _ => is_among(SELECTORS, parent) && is_among(OF_A_TOUCH, key),
    }
}

/// Drops the keys that have no effect from a command's arguments, and returns all the warnings.
pub(super) fn review(name: &str, arguments: &mut Node) -> Vec<Fault> {
    let mut warnings = Vec::new();
    drop_ignored_keys(name, arguments, &mut warnings);
    let text_of = |key| arguments.get(key).unwrap_or(arguments).text().unwrap_or_default();
    let leads_out = |path: &Path| path.has_root() || path.components().any(|part| part == Component::ParentDir);
    let warning = match name {
        "evalScript" if !text_of("script").contains("${") => "this does nothing, as in Maestro: write it as ${...}",
        "takeScreenshot" | "startRecording" if leads_out(text_of("path").as_ref()) => {
            "this file will be written inside the output folder"
        }
        "assertTrue" if is_plain_text(&text_of("condition")) => ALWAYS_TRUE,
        _ if ["when", "while"]
            .iter()
            .filter_map(|key| arguments.get(key)?.get("true")?.text().ok())
            .any(|text| is_plain_text(&text)) =>
        {
            ALWAYS_TRUE
        }
        "assertVisible" if has_only_a_label(arguments) => "this checks nothing, as in Maestro: give `text` or `id`",
        _ => return warnings,
    };
    warnings.push(arguments.fault(warning));
    warnings
}

/// Whether a condition is neither a script nor a truth value.
fn is_plain_text(condition: &str) -> bool {
    let is_a_script = condition.split_once("${").is_some_and(|(_, rest)| rest.contains('}'));
    !is_a_script && !is_among("true false 0 1", &condition.to_lowercase())
}

pub(super) fn has_only_a_label(arguments: &Node) -> bool {
    let Content::Map(entries) = &arguments.content else { return false };
    entries.iter().all(|(key, _)| is_among("label optional", key))
}

/// `node` is the value of `name`, which is a command or a key inside one.
fn drop_ignored_keys(name: &str, node: &mut Node, warnings: &mut Vec<Fault>) {
    if is_catalog_operation(name, node) || is_among("commands env arguments permissions", name) {
        return;
    }
    match &mut node.content {
        Content::List(items) => items.iter_mut().for_each(|item| drop_ignored_keys(name, item, warnings)),
        Content::Map(entries) => {
            for (key, value) in entries.extract_if(.., |(key, _)| is_ignored(name, key)) {
                warnings.push(value.fault(format!("the key {} is ignored here, as in Maestro", quoted(&key))));
            }
            for (key, value) in entries {
                drop_ignored_keys(key, value, warnings);
            }
        }
        Content::Nothing | Content::Text(_) => {}
    }
}
