//! An operation of the catalog as a step.

use std::path::Path;

use android_ctl_core::{
    catalog::{Category, Entry},
    ui::Query,
};
use serde_json::{Map, Value};

use super::{
    command::Command,
    fields::Fields,
    yaml::{Content, Node, Parsed, Text},
};

/// For the two names that Maestro has too: the parameters that only the catalog's take.
const OWN_PARAMETERS: [(&str, &[&str]); 2] = [
    ("scroll", &["direction", "until", "target", "pixels", "both_ways"]),
    ("swipe", &["target", "expect", "duration_ms"]),
];
const SELECTORS: [&str; 4] = ["target", "selector", "until", "expect"];
const FILES_TO_READ: [&str; 2] = ["paths", "source"];

/// Whether a step whose name is also one of Maestro's means the catalog's operation.
pub(super) fn is_catalog_operation(name: &str, arguments: &Node) -> bool {
    let mut own = OWN_PARAMETERS.iter().filter(|(shared, _)| *shared == name).flat_map(|(_, parameters)| *parameters);
    own.any(|parameter| arguments.get(parameter).is_some() || matches!(arguments.content, Content::Text(_)))
}

pub(super) fn read(entry: &Entry, fields: &mut Fields, folder: &Path) -> Parsed<Command> {
    entry.info.check_as_a_step().map_err(|error| fields.whole.fault(error.message()))?;
    let command = if entry.info.for_app { Command::CallOnApp } else { Command::Call };
    let mut arguments = Map::new();
    let mut has_secret = false;
    let hides_text = entry.parameters.iter().any(|parameter| parameter.name == "secret");
    for (name, node) in fields.rest() {
        let one = |node: &Node| match node.text()? {
            file if FILES_TO_READ.contains(&name.as_str()) => Ok(folder.join(file).to_string_lossy().into_owned()),
            text => Ok(text),
        };
        let value = match &node.content {
            Content::List(items) => items.iter().map(one).collect::<Parsed<_>>()?,
            Content::Text(Text { text, is_secret: true, .. })
                if name == "pin" || name == "text" && (hides_text || entry.info.only_reads) =>
            {
                has_secret = name == "text" && hides_text;
                text.as_str().into()
            }
            _ => Value::from(one(&node)?),
        };
        let is_a_selector = SELECTORS.contains(&name.as_str())
            && [Category::Screen, Category::Input, Category::Apps].contains(&entry.info.category);
        if is_a_selector
            && !node.is_unknown()
            && let Some(selector) = value.as_str()
        {
            Query::from(selector).check().map_err(|error| node.fault(error.message()))?;
        }
        arguments.insert(name, value);
    }
    if has_secret {
        arguments.insert("secret".to_owned(), true.into());
    }
    if fields.whole.is_unknown() {
        return Ok(command(entry.info.name.to_owned(), arguments.into()));
    }
    let arguments = entry.check(arguments.into()).map_err(|error| match error.hint() {
        Some(hint) => fields.whole.fault(format!("{error}; {hint}")),
        None => fields.whole.fault(error.to_string()),
    })?;
    Ok(command(entry.info.name.to_owned(), arguments.into()))
}
