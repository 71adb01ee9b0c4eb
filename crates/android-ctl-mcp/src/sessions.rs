//! Saved sessions as resources, where the catalog has operations for them.

use android_ctl_core::{Result, catalog::CallOptions};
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
    let page = match envelope.result() {
        Ok(page) => &page.data,
        Err(error) => return Some(Err(error.clone())),
    };
    let text = envelope.text();
    // The next page is addressed by the session's id, since `last` may be another session by then.
    if page["more"] == true
        && let Some(id) = page["id"].as_str()
        && let Some((events, _)) = text.rsplit_once('\n')
    {
        return Some(Ok(format!("{events}\nnext: {ROOT}{id}{part}{CURSOR}{}", page["cursor"])));
    }
    Some(Ok(text.to_owned()))
}
