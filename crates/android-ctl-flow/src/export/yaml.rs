//! A test as a flow. Its steps are the catalog's, whose selectors and checks are those of the session.

use android_ctl_core::quoted;
use serde_json::Value;

use super::script::{Argument, Demand, Line, Script};
use crate::string_literal;

pub(super) fn write(script: &Script) -> String {
    let notes = script.notes.iter().map(|note| format!("# {note}\n"));
    let header = format!("name: {}\n---\n", text(&script.name));
    notes.chain([header]).chain(script.lines.iter().map(step)).collect()
}

fn step(line: &Line) -> String {
    let name = line.entry.info.name;
    let written = |argument| match argument {
        Argument::Secret(variable) => format!("${{{variable}}}"),
        Argument::Value(given) => value(given),
    };
    let mut given: Vec<_> =
        line.arguments().filter_map(|(parameter, argument)| Some((&*parameter.name, written(argument?)))).collect();
    // Without a parameter that only the catalog's has, these two would be Maestro's.
    let default = [("scroll", "direction", "down"), ("swipe", "duration_ms", "200")]
        .into_iter()
        .find(|(other, ..)| *other == name);
    if let Some((_, parameter, value)) = default
        && given.iter().all(|(other, _)| *other != parameter)
    {
        given.push((parameter, value.to_owned()));
    }
    match line.demand {
        Demand::Succeeds => {}
        Demand::ChangesScreen => given.push(("must_change", "true".to_owned())),
        Demand::MayFail => given.push(("optional", "true".to_owned())),
    }
    let first = line.entry.parameters.first().map(|parameter| parameter.name.as_str());
    match given.as_slice() {
        [] => format!("- {name}\n"),
        [(only, value)] if Some(*only) == first && default.is_none() => format!("- {name}: {value}\n"),
        all => {
            let lines: String = all.iter().map(|(parameter, value)| format!("    {parameter}: {value}\n")).collect();
            format!("- {name}:\n{lines}")
        }
    }
}

fn value(given: &Value) -> String {
    match given {
        Value::String(string) => text(string),
        Value::Array(items) => {
            let items: Vec<_> = items.iter().map(|item| quoted(&literal(item.as_str().unwrap_or_default()))).collect();
            format!("[{}]", items.join(", "))
        }
        other => other.to_string(),
    }
}

fn literal(text: &str) -> String {
    text.replace("${", "\\${")
}

/// Bare where no reader of YAML would take it for something else.
fn text(text: &str) -> String {
    let is_plain = text.starts_with(|c: char| c.is_ascii_alphabetic())
        && text.chars().all(|c| c.is_alphanumeric() || " _.=@/-".contains(c))
        && !text.ends_with(' ')
        && !["null", "true", "false", "yes", "no", "on", "off"].contains(&&*text.to_lowercase());
    if is_plain { text.to_owned() } else { string_literal(&literal(text)) }
}
