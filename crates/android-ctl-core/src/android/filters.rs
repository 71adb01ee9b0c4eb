//! The resolver tables of `dumpsys package PACKAGE`.

use super::{activity::Component, section};
use crate::types::record;

record! {
    /// The intents that one component takes.
    #[derive(Default)]
    IntentFilter {
        /// `activity`, `receiver`, `service` or `provider`.
        kind: String,
        /// As `package/class`.
        component: String,
        /// The actions.
        actions: Vec<String>,
        /// The categories.
        categories: Vec<String>,
        /// The schemes of links.
        schemes: Vec<String>,
        /// Their hosts.
        hosts: Vec<String>,
        /// Their paths, each after its kind of match, such as `PREFIX: /item`.
        paths: Vec<String>,
        /// The media types.
        types: Vec<String>,
    }
}

pub(crate) fn parse(dump: &str) -> Vec<IntentFilter> {
    let tables = ["Activity", "Receiver", "Service", "Provider"].into_iter();
    let table = |kind: &str| {
        let heading = format!("{kind} Resolver Table:");
        let table = section(dump.trim_start_matches('\u{feff}'), &heading);
        parse_table(table.unwrap_or_default(), kind)
    };
    tables.flat_map(table).collect()
}

fn parse_table(table: &str, kind: &str) -> Vec<IntentFilter> {
    let mut filters: Vec<IntentFilter> = Vec::new();
    for line in table.lines().map(str::trim) {
        if let Some((key, rest)) = line.split_once(": \"") {
            let Some(filter) = filters.last_mut() else { continue };
            let value = rest.rsplit_once('"').map_or(rest, |(value, _)| value);
            match key {
                "Action" => filter.actions.push(value.to_owned()),
                "Category" => filter.categories.push(value.to_owned()),
                "Scheme" => filter.schemes.push(value.to_owned()),
                "Authority" => filter.hosts.push(format!("{}{value}", if line.ends_with(" WILD") { "*" } else { "" })),
                "Path" => filter.paths.extend(
                    value.strip_prefix("PatternMatcher{").and_then(|path| path.strip_suffix('}')).map(str::to_owned),
                ),
                "Type" | "StaticType" => {
                    filter.types.push(format!("{value}{}", if value.contains('/') { "" } else { "/*" }))
                }
                _ => {}
            }
        } else if let Some(component) = line.split(' ').nth(1).and_then(Component::parse) {
            filters.push(IntentFilter {
                kind: kind.to_lowercase(),
                component: component.to_string(),
                ..IntentFilter::default()
            });
        }
    }
    // A filter is printed again under each of its actions, schemes and types.
    let mut seen = std::collections::HashSet::new();
    filters.retain(|filter| seen.insert(format!("{filter:?}")));
    filters
}
