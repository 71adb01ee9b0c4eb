//! What a model that pursues a goal may call.

use android_ctl_core::{
    Code, Error, Policy, Result,
    catalog::{Catalog, Entry},
    quoted,
};
use android_ctl_flow::SECRET_PREFIX;
use genai::chat::Tool;
use serde_json::{Value, json};

pub(super) const FINISH: &str = "finish";
const OPERATIONS: [&str; 14] = [
    "screen",
    "tap",
    "long_press",
    "fill",
    "type_text",
    "press_key",
    "scroll",
    "swipe",
    "wait_for",
    "answer_permission",
    "list_apps",
    "launch_app",
    "open_url",
    "click_element",
];

pub(super) fn offered<'a>(catalog: &'a Catalog, policy: &Policy) -> Vec<&'a Entry> {
    OPERATIONS.iter().flat_map(|name| catalog.entry(name)).filter(|entry| policy.offers(entry.info)).collect()
}

pub(super) fn definitions(offered: &[&Entry]) -> Vec<Tool> {
    let finish = json!({
        "type": "object",
        "properties": {
            "reached": {"type": "boolean", "description": "Whether the goal is reached."},
            "evidence": {"type": "string", "description": "The label or selector of something on the screen now that shows it."},
            "summary": {"type": "string", "description": "A sentence or two for the user."},
        },
        "required": ["reached", "summary"],
    });
    let own = offered.iter().map(|entry| (entry.info.name, entry.summary.as_str(), Value::from(entry.input_schema())));
    let all = own.chain([(FINISH, "End the work, whether or not the goal is reached.", finish)]);
    // A strict tool can have no optional parameter.
    all.map(|(name, summary, schema)| Tool::new(name).with_description(summary).with_schema(schema).with_strict(false))
        .collect()
}

/// The secrets that the goal names as `${NAME}`, each with that spelling. A model can reach no other.
pub(super) fn secrets_of(goal: &str) -> Result<Vec<(String, String)>> {
    let names = goal.split("${").skip(1).filter_map(|rest| Some(rest.split_once('}')?.0));
    let names = names.filter(|name| !name.is_empty() && name.chars().all(|c| c.is_ascii_alphanumeric() || c == '_'));
    names
        .map(|name| match std::env::var(format!("{SECRET_PREFIX}{name}")) {
            Ok(value) if !value.is_empty() => Ok((format!("${{{name}}}"), value)),
            _ => Err(Error::invalid(format!("the goal names {name}, but {SECRET_PREFIX}{name} is not set"))),
        })
        .collect()
}

/// The arguments for the catalog, with any secret in its place.
pub(super) fn prepare(
    offered: &[&Entry],
    name: &str,
    mut arguments: Value,
    secrets: &[(String, String)],
) -> Result<Value> {
    if !offered.iter().any(|entry| entry.info.name == name) {
        return Err(Error::new(Code::Denied, format!("there is no tool {}", quoted(&crate::shortened(name, 80)))));
    }
    let secret = secrets.iter().find(|(spelling, _)| arguments["text"] == *spelling);
    if let (Some((_, value)), Some(arguments)) = (secret, arguments.as_object_mut()) {
        arguments.extend([("text".to_owned(), value.as_str().into()), ("secret".to_owned(), true.into())]);
    }
    Ok(arguments)
}
