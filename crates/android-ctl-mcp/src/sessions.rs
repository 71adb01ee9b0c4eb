//! Saved sessions as resources, where the catalog has operations for them.

use android_ctl_core::{Error, Result, catalog::CallOptions};
use rmcp::model::{JsonObject, ResourceTemplate};

use crate::Server;

pub(crate) const PATH: &str = "sessions";
pub(crate) const LIST: &str = "list_sessions";
const ROOT: &str = "android-ctl://sessions/";
const CURSOR: &str = "?cursor=";

/// What follows a session's id, and its operation.
const PARTS: [(&str, &str); 4] = [
    ("", "show_session"),
    ("/events", "session_events"),
    ("/problems", "session_problems"),
    ("/context", "session_context"),
];

pub(crate) fn templates(server: &Server) -> impl Iterator<Item = ResourceTemplate> {
    PARTS.into_iter().filter(|(_, operation)| server.offers(operation)).filter_map(|(part, operation)| {
        let entry = server.shared.catalog.entry(operation).ok()?;
        let query = if entry.parameters.iter().any(|parameter| parameter.name == "cursor") { "{?cursor}" } else { "" };
        Some(ResourceTemplate::new(format!("{ROOT}{{id}}{part}{query}"), operation).with_description(&entry.summary))
    })
}

/// `None` if it is not about a session. A page that has another after it ends with that one's address.
pub(crate) async fn read(server: &Server, uri: &str) -> Option<Result<String>> {
    let (path, cursor) = uri.split_once(CURSOR).map_or((uri, None), |(path, cursor)| (path, Some(cursor)));
    let rest = path.strip_prefix(ROOT)?;
    let (id, part) = rest.split_at(rest.find('/').unwrap_or(rest.len()));
    let (_, operation) = PARTS.into_iter().find(|(other, operation)| *other == part && server.offers(operation))?;
    let arguments = JsonObject::from_iter([("id".to_owned(), id.into()), ("cursor".to_owned(), cursor.into())]);
    let envelope = server.shared.call(operation, arguments, CallOptions::default()).await;
    Some(envelope.result().map_err(Error::clone).map(|page| {
        // By its id, since `last` may be another session by then.
        match (envelope.text().rsplit_once('\n').filter(|_| page.data["more"] == true), page.data["id"].as_str()) {
            (Some((events, _)), Some(id)) => format!("{events}\nnext: {ROOT}{id}{part}{CURSOR}{}", page.data["cursor"]),
            _ => envelope.text().to_owned(),
        }
    }))
}
