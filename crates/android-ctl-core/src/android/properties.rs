//! `getprop`.

use std::collections::BTreeMap;

use crate::{
    backend::{Command, Output},
    types::Result,
};

pub(crate) const API_LEVEL: &str = "ro.build.version.sdk";

pub(crate) fn get(name: &str) -> Command {
    Command::new("getprop").arg(name)
}

pub(crate) fn api_level(output: &Output) -> Result<u32> {
    output.text().trim().parse().map_err(|_| super::failure("getprop", output))
}

pub(crate) fn list() -> Command {
    Command::new("getprop")
}

/// Each is `[name]: [value]`, and a value can span lines.
pub(crate) fn parse(list: &str) -> Option<BTreeMap<String, String>> {
    let mut properties = BTreeMap::<String, String>::new();
    let mut last_name = None;
    for line in list.lines() {
        if let Some((name, value)) = line.strip_prefix('[').and_then(|line| line.split_once("]: [")) {
            properties.insert(name.to_owned(), value.to_owned());
            last_name = Some(name);
        } else if let Some(value) = last_name.and_then(|name| properties.get_mut(name)) {
            value.extend(["\n", line]);
        }
    }
    for value in properties.values_mut() {
        if let Some(closing_bracket) = value.rfind(']') {
            value.truncate(closing_bracket);
        }
    }
    (!properties.is_empty()).then_some(properties)
}
