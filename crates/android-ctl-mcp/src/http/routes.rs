//! The paths, and the device that each request is bound to.

use std::{sync::Arc, time::Duration};

use android_ctl_core::{Result, quoted};
use axum::{
    Router,
    body::Bytes,
    extract::{Query, Request, State},
    http::{StatusCode, header},
    response::{IntoResponse, Response},
    routing::{any, get, post},
};
use rmcp::transport::{
    StreamableHttpServerConfig, StreamableHttpService, streamable_http_server::session::local::LocalSessionManager,
};
use serde::Deserialize;
use tokio_util::sync::CancellationToken;

use super::{
    Guard,
    guard::LARGEST_BODY,
    sse::{MESSAGES, Streams},
};
use crate::{Server, connection::Connection};

/// For a session with no open stream. Not every client starts a new one by itself, and people take breaks.
const IDLE_TIMEOUT: Duration = Duration::from_secs(3600);
/// Time for a client to resume a broken stream, which it is told to do after 3 s. Every screenshot is held this long.
const REPLY_TTL: Duration = Duration::from_secs(10);

type HttpError = (StatusCode, String);

/// Each has its own sessions, so a session cannot move to another device.
struct Endpoint {
    server: Server,
    streamable: StreamableHttpService<Connection, LocalSessionManager>,
}

struct Endpoints {
    all_devices: Endpoint,
    by_device: Vec<(String, Endpoint)>,
    streams: Streams,
}

#[derive(Deserialize)]
struct DeviceQuery {
    device: Option<String>,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct SessionQuery {
    session_id: String,
}

impl Endpoint {
    fn new(server: Server, stopped: &CancellationToken) -> Self {
        let mut sessions = LocalSessionManager::default();
        sessions.session_config.keep_alive = Some(IDLE_TIMEOUT);
        sessions.session_config.completed_cache_ttl = REPLY_TTL;
        // The guard checks hosts, for every route alike.
        let config = StreamableHttpServerConfig::default()
            .disable_allowed_hosts()
            .with_max_request_body_bytes(LARGEST_BODY)
            .with_cancellation_token(stopped.child_token());
        let served = server.clone();
        let connect = move || Ok(Connection::to(served.clone()));
        Self { server, streamable: StreamableHttpService::new(connect, Arc::new(sessions), config) }
    }
}

impl Endpoints {
    fn find(&self, query: DeviceQuery) -> Result<&Endpoint, HttpError> {
        let Some(wanted) = query.device else { return Ok(&self.all_devices) };
        let found = self.by_device.iter().find(|(name, _)| name.eq_ignore_ascii_case(&wanted));
        found.map(|(_, endpoint)| endpoint).ok_or_else(|| {
            let names = self.all_devices.server.device_names();
            let advice = if names.is_empty() {
                "this server has only one, so leave out `device`".to_owned()
            } else {
                format!("use one of {}", names.join(", "))
            };
            (StatusCode::BAD_REQUEST, format!("{} is not a device to choose here: {advice}\n", quoted(&wanted)))
        })
    }
}

pub(super) fn all(server: Server, guard: Guard, stopped: &CancellationToken) -> Result<Router> {
    let by_device = server.for_each_device()?.into_iter().map(|(name, server)| (name, Endpoint::new(server, stopped)));
    let endpoints = Endpoints {
        by_device: by_device.collect(),
        all_devices: Endpoint::new(server, stopped),
        streams: Streams::default(),
    };
    let guarded = Router::new()
        .route("/mcp", any(streamable))
        .route("/sse", get(open_stream))
        .route(MESSAGES, post(deliver))
        .fallback(async || (StatusCode::NOT_FOUND, "MCP is at /mcp, and its older SSE transport at /sse\n"))
        .with_state(Arc::new(endpoints));
    let health = async || ([(header::CONTENT_TYPE, "application/json")], r#"{"ok":true}"#);
    Ok(guard.protect(guarded).route("/health", get(health)))
}

async fn streamable(
    State(endpoints): State<Arc<Endpoints>>,
    Query(query): Query<DeviceQuery>,
    request: Request,
) -> Result<Response, HttpError> {
    Ok(endpoints.find(query)?.streamable.handle(request).await.into_response())
}

async fn open_stream(
    State(endpoints): State<Arc<Endpoints>>,
    Query(query): Query<DeviceQuery>,
) -> Result<Response, HttpError> {
    Ok(endpoints.streams.open(endpoints.find(query)?.server.clone()))
}

async fn deliver(State(endpoints): State<Arc<Endpoints>>, Query(to): Query<SessionQuery>, body: Bytes) -> Response {
    endpoints.streams.deliver(&to.session_id, body).await
}
