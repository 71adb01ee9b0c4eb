//! The HTTP+SSE transport of protocol 2024-11-05: one stream of events, and a POST for each message.

use std::{
    collections::HashMap,
    sync::{Arc, Mutex},
};

use axum::{
    body::Bytes,
    http::{StatusCode, header},
    response::{
        IntoResponse, Response,
        sse::{Event, KeepAlive, Sse},
    },
};
use futures_channel::mpsc;
use futures_util::{SinkExt, StreamExt, stream};
use rmcp::{
    ServiceExt,
    model::{ClientJsonRpcMessage, ServerJsonRpcMessage},
};
use tokio_util::sync::{CancellationToken, DropGuard};

use crate::{
    Server,
    connection::Connection,
    locked, random_id,
    wire::{self, Received},
};

pub(super) const MESSAGES: &str = "/messages";
const BACKLOG: usize = 16;

/// The streams that are open, by their session's name.
#[derive(Clone, Default)]
pub(super) struct Streams(Arc<Mutex<HashMap<String, mpsc::Sender<ClientJsonRpcMessage>>>>);

/// A session, and its calls, end with its stream.
struct OpenStream {
    streams: Streams,
    session: String,
    _calls: DropGuard,
}

impl Drop for OpenStream {
    fn drop(&mut self) {
        locked(&self.streams.0).remove(&self.session);
    }
}

impl Streams {
    pub(super) fn open(&self, server: Server) -> Response {
        let session = match random_id() {
            Ok(session) => session,
            Err(error) => return (StatusCode::INTERNAL_SERVER_ERROR, error.to_string()).into_response(),
        };
        let (inbox, incoming) = mpsc::channel(BACKLOG);
        let (outbox, outgoing) = mpsc::channel::<ServerJsonRpcMessage>(BACKLOG);
        locked(&self.0).insert(session.clone(), inbox);
        let endpoint = Event::default().event("endpoint").data(format!("{MESSAGES}?sessionId={session}"));
        let ended = CancellationToken::new();
        let open = OpenStream { streams: self.clone(), session, _calls: ended.clone().drop_guard() };
        tokio::spawn(async move {
            Connection::to(server).serve_with_ct((outbox, incoming), ended).await.ok()?.waiting().await.ok()
        });
        let messages = outgoing.map(move |message| {
            let _while_streaming = &open;
            serde_json::to_string(&message).map(|json| Event::default().event("message").data(json))
        });
        Sse::new(stream::iter([Ok(endpoint)]).chain(messages)).keep_alive(KeepAlive::default()).into_response()
    }

    pub(super) async fn deliver(&self, session: &str, body: Bytes) -> Response {
        let gone = (StatusCode::NOT_FOUND, "that session has ended: open /sse again\n");
        let Some(mut inbox) = locked(&self.0).get(session).cloned() else { return gone.into_response() };
        match wire::read(&body) {
            Received::Message(message) => match inbox.send(message).await {
                Ok(()) => StatusCode::ACCEPTED.into_response(),
                Err(_) => gone.into_response(),
            },
            Received::Nothing => StatusCode::ACCEPTED.into_response(),
            Received::Invalid(error) => {
                let json = serde_json::to_string(&error).unwrap_or_default();
                (StatusCode::BAD_REQUEST, [(header::CONTENT_TYPE, "application/json")], json).into_response()
            }
        }
    }
}
