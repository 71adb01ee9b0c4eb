//! Who may make a request. It knows nothing of MCP.

use std::{net::IpAddr, sync::Arc};

use android_ctl_core::{Error, Result, quoted};
use axum::{
    Router,
    body::to_bytes,
    extract::{DefaultBodyLimit, Request, State},
    http::{HeaderMap, HeaderName, StatusCode, header, uri::Authority},
    middleware::{self, Next},
    response::{IntoResponse, Response},
};

use super::Token;

pub(super) const LARGEST_BODY: usize = 4 << 20;

/// Refuses a request with a foreign `Host` or `Origin`, without the token, or with a body over 4 MiB.
///
/// `Host` must be `localhost`, an IP address or a name that was allowed, because a web page can point any other name at
/// this computer. `Origin`, if there is one, must be that same host and port.
#[derive(Debug, Clone)]
pub struct Guard {
    token: Token,
    hosts: Vec<String>,
}

enum Refusal {
    Host,
    Origin,
    Token,
    Size,
}

impl Guard {
    /// A guard that wants this token.
    pub fn new(token: Token) -> Self {
        Self { token, hosts: vec!["localhost".to_owned()] }
    }

    /// Also accepts this name, such as `pixel.local`, on any port.
    pub fn allow_host(mut self, name: &str) -> Result<Self> {
        if name.is_empty() || !name.chars().all(|c| c.is_ascii_alphanumeric() || "-._".contains(c)) {
            return Err(Error::invalid(format!("{} is not a host name", quoted(name)))
                .with_hint("give a name alone, such as pixel.local, with no scheme, port or wildcard"));
        }
        self.hosts.push(name.to_owned());
        Ok(self)
    }

    /// Puts every route of `routes`, and its fallback, behind this guard.
    pub fn protect(self, routes: Router) -> Router {
        routes.layer(DefaultBodyLimit::disable()).layer(middleware::from_fn_with_state(Arc::new(self), admit))
    }

    /// The same without the token, for a browser's page, which can send none until it has loaded.
    pub fn screen(self, routes: Router) -> Router {
        let screen = async |State(guard): State<Arc<Self>>, request: Request, next: Next| {
            guard.check_source(request.headers())?;
            Ok::<_, Refusal>(next.run(request).await)
        };
        routes.layer(middleware::from_fn_with_state(Arc::new(self), screen))
    }

    /// The token that it wants.
    pub fn token(&self) -> &Token {
        &self.token
    }

    fn check_source(&self, headers: &HeaderMap) -> Result<(), Refusal> {
        let host =
            single_header(headers, header::HOST).filter(|host| self.is_allowed_host(host)).ok_or(Refusal::Host)?;
        // `https` is what a browser sends through a proxy that adds TLS.
        let origin = single_header(headers, header::ORIGIN)
            .and_then(|origin| origin.strip_prefix("http://").or(origin.strip_prefix("https://")));
        if headers.contains_key(header::ORIGIN) && !origin.is_some_and(|origin| origin.eq_ignore_ascii_case(host)) {
            return Err(Refusal::Origin);
        }
        Ok(())
    }

    fn check(&self, headers: &HeaderMap) -> Result<(), Refusal> {
        self.check_source(headers)?;
        match single_header(headers, header::AUTHORIZATION).and_then(|value| value.split_once(' ')) {
            Some((scheme, token)) if scheme.eq_ignore_ascii_case("bearer") && self.token.is(token.trim()) => {}
            _ => return Err(Refusal::Token),
        }
        let length = single_header(headers, header::CONTENT_LENGTH).and_then(|length| length.parse::<u64>().ok());
        if length > Some(LARGEST_BODY as u64) { Err(Refusal::Size) } else { Ok(()) }
    }

    fn is_allowed_host(&self, host: &str) -> bool {
        let authority = host.parse::<Authority>().ok().filter(|_| !host.contains('@'));
        authority.as_ref().map(Authority::host).is_some_and(|name| {
            name.trim_matches(['[', ']']).parse::<IpAddr>().is_ok()
                || self.hosts.iter().any(|allowed| allowed.eq_ignore_ascii_case(name))
        })
    }
}

/// A header that is repeated could be read one way here and another way later.
fn single_header(headers: &HeaderMap, name: HeaderName) -> Option<&str> {
    let mut values = headers.get_all(name).into_iter();
    let value = values.next()?;
    if values.next().is_some() {
        return None;
    }
    value.to_str().ok()
}

async fn admit(State(guard): State<Arc<Guard>>, request: Request, next: Next) -> Result<Response, Refusal> {
    guard.check(request.headers())?;
    // A chunked body does not declare its length.
    let (head, body) = request.into_parts();
    let body = to_bytes(body, LARGEST_BODY).await.map_err(|_| Refusal::Size)?;
    Ok(next.run(Request::from_parts(head, body.into())).await)
}

impl IntoResponse for Refusal {
    fn into_response(self) -> Response {
        let (status, why) = match self {
            Self::Host => (StatusCode::FORBIDDEN, "that Host is not allowed: use an IP address, or add --allow-host\n"),
            Self::Origin => (StatusCode::FORBIDDEN, "pages of another Origin are not allowed\n"),
            Self::Token => (
                StatusCode::UNAUTHORIZED,
                "send `Authorization: Bearer TOKEN`, with the token that `android-ctl serve token` prints\n",
            ),
            Self::Size => (StatusCode::PAYLOAD_TOO_LARGE, "the body is over the limit of 4 MiB\n"),
        };
        let challenge = matches!(self, Self::Token).then_some([(header::WWW_AUTHENTICATE, "Bearer")]);
        (status, challenge, [(header::CONNECTION, "close")], why).into_response()
    }
}
