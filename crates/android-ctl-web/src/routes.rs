//! The paths, and who may have each. All are behind the guard's checks of `Host` and `Origin`.

use std::sync::Arc;

use android_ctl_core::{Code, Error};
use axum::{
    Router,
    body::Body,
    extract::{DefaultBodyLimit, Path, State, WebSocketUpgrade},
    http::{HeaderMap, HeaderValue, StatusCode, Uri, header},
    middleware::map_response,
    response::{Html, IntoResponse, Response},
    routing::{get, post},
};
use tokio_util::io::ReaderStream;

use crate::{Shared, assets, downloads::Download, link, locked};

const PROTOCOL: &str = "android-ctl";
const LARGEST_MESSAGE: usize = 1 << 20;
/// With Trusted Types and no policy for them, no script can turn text into markup.
const PAGE_POLICY: &str = "default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self'; connect-src 'self'; \
    frame-src 'self'; frame-ancestors 'none'; base-uri 'none'; form-action 'none'; require-trusted-types-for 'script'";
/// A trace has its own policy too. This one takes it out of our origin, and so away from the token.
const TRACE_POLICY: &str = "sandbox allow-scripts; frame-ancestors 'self'";

pub(crate) fn all(shared: Arc<Shared>) -> Router {
    let routes = Router::new()
        .route("/link", get(open_link))
        .route("/ticket", post(redeem))
        .route("/downloads/{secret}", get(download))
        .fallback(get(asset))
        .layer(DefaultBodyLimit::max(1024))
        .layer(map_response(harden));
    shared.guard.clone().screen(routes.with_state(shared))
}

async fn harden(mut response: Response) -> Response {
    for (name, value) in [
        (header::CONTENT_SECURITY_POLICY, PAGE_POLICY),
        (header::CACHE_CONTROL, "no-store"),
        (header::X_CONTENT_TYPE_OPTIONS, "nosniff"),
        (header::REFERRER_POLICY, "same-origin"),
    ] {
        response.headers_mut().entry(name).or_insert(HeaderValue::from_static(value));
    }
    response
}

/// Assets need no token, because they hold nothing private.
async fn asset(address: Uri) -> Result<Response, StatusCode> {
    let (kind, content) = assets::find(address.path()).ok_or(StatusCode::NOT_FOUND)?;
    Ok(([(header::CONTENT_TYPE, kind)], content).into_response())
}

/// A browser lets a page set no header of a WebSocket but its protocols, so the token is one of those.
async fn open_link(State(shared): State<Arc<Shared>>, headers: HeaderMap, upgrade: WebSocketUpgrade) -> Response {
    let offered = headers.get(header::SEC_WEBSOCKET_PROTOCOL).and_then(|value| value.to_str().ok()).unwrap_or_default();
    if !offered.split(',').nth(1).is_some_and(|token| shared.guard.token().is(token.trim())) {
        return (StatusCode::UNAUTHORIZED, "open the link that android-ctl printed\n").into_response();
    }
    let upgrade = upgrade.protocols([PROTOCOL]).max_message_size(LARGEST_MESSAGE).max_frame_size(LARGEST_MESSAGE);
    upgrade.on_upgrade(|socket| link::serve(shared, socket))
}

/// Gives the token for the ticket, once. Given the token itself, it confirms that the token is still valid.
async fn redeem(State(shared): State<Arc<Shared>>, presented: String) -> Result<String, StatusCode> {
    let token = shared.guard.token();
    let is_good = token.is(&presented) || locked(&shared.ticket).take_if(|ticket| ticket.is(&presented)).is_some();
    if is_good { Ok(token.reveal().to_owned()) } else { Err(StatusCode::UNAUTHORIZED) }
}

async fn download(State(shared): State<Arc<Shared>>, Path(secret): Path<String>) -> Response {
    let response = match shared.downloads.find(&secret) {
        Some(Download::Trace { session, device }) => shared
            .trace_page(&session, device.as_deref())
            .await
            .map(|page| ([(header::CONTENT_SECURITY_POLICY, TRACE_POLICY)], Html(page)).into_response()),
        Some(Download::File(path)) => attachment(&path).await,
        None => Err(Error::new(Code::NotFound, "open it from the dashboard: each run has its own addresses")),
    };
    response.unwrap_or_else(|error| (StatusCode::NOT_FOUND, format!("{error}\n")).into_response())
}

/// Never shown in the browser, since it can be any file from a device.
async fn attachment(path: &std::path::Path) -> Result<Response, Error> {
    let file = tokio::fs::File::open(path).await.map_err(|cause| Error::io("read", path, &cause))?;
    let headers = [(header::CONTENT_TYPE, "application/octet-stream"), (header::CONTENT_DISPOSITION, "attachment")];
    Ok((headers, Body::from_stream(ReaderStream::new(file))).into_response())
}
