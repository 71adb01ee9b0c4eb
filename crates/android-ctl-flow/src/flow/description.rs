//! A step as a run's output shows it.

use std::sync::LazyLock;

use regex::Regex;

use super::{
    one_line,
    yaml::{Content, Node},
};

const LONGEST_TEXT: usize = 120;

/// A step's arguments on one line, without the nested steps and the keys that may hold a secret.
fn compact(node: &Node, types: bool) -> String {
    let is_shown = |key: &str| {
        !(["commands", "env", "arguments", "steps", "pin", "code"].contains(&key) || types && key == "text")
    };
    match &node.content {
        Content::Nothing => String::new(),
        Content::Text(text) => text.text.clone(),
        Content::List(items) => {
            let items: Vec<_> = items.iter().map(|item| compact(item, types)).collect();
            format!("[{}]", items.join(", "))
        }
        Content::Map(entries) => {
            let visible = entries.iter().filter(|(key, _)| is_shown(key));
            let pairs: Vec<_> = visible.map(|(key, value)| format!("{key}: {}", compact(value, types))).collect();
            format!("{{{}}}", pairs.join(", "))
        }
    }
}

/// A step as it is shown. The text that it types is left out, since it may turn out to be a password.
pub(super) fn describe(name: &str, arguments: &Node) -> String {
    let typing = ["inputText", "setClipboard", "type_text", "fill", "set_clipboard", "unlock", "write_file", "batch"];
    let types = typing.contains(&&*name.replace('-', "_"));
    let is_a_variable = |text: &str| {
        text.strip_prefix("${")
            .and_then(|rest| rest.strip_suffix('}'))
            .is_some_and(|name| name.chars().all(|c| c.is_alphanumeric() || "_.".contains(c)))
    };
    match compact(arguments, types) {
        given if given.is_empty() || given == "{}" => name.to_owned(),
        given if types && !matches!(arguments.content, Content::Map(_)) && !is_a_variable(&given) => name.to_owned(),
        given if name == "evalScript" => shortened(name, &without_strings(&given)),
        given => shortened(name, &given),
    }
}

/// A later step may type one of a script's strings.
fn without_strings(script: &str) -> String {
    static STRING: LazyLock<Option<Regex>> =
        LazyLock::new(|| Regex::new(r#"(?s)"(\\.|[^"\\])*"|'(\\.|[^'\\])*'|`(\\.|[^`\\])*`"#).ok());
    STRING.as_ref().map(|string| string.replace_all(script, "'…'").into_owned()).unwrap_or_default()
}

fn shortened(name: &str, given: &str) -> String {
    let ellipsis = if given.len() > LONGEST_TEXT { "…" } else { "" };
    one_line(&format!("{name}: {}{ellipsis}", &given[..given.floor_char_boundary(LONGEST_TEXT)]))
}
