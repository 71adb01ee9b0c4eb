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
    let (mut properties, mut last) = (BTreeMap::<String, String>::new(), None);
    for line in list.lines() {
        match line.strip_prefix('[').and_then(|line| line.split_once("]: [")) {
            Some((name, value)) => _ = properties.insert((*last.insert(name)).to_owned(), value.to_owned()),
            None => {
                last.and_then(|name| properties.get_mut(name)).into_iter().for_each(|value| value.extend(["\n", line]))
            }
        }
    }
    properties.values_mut().for_each(|value| value.truncate(value.rfind(']').unwrap_or(value.len())));
    (!properties.is_empty()).then_some(properties)
}
