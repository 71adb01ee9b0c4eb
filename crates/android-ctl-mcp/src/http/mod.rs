//! Serving over HTTP: both of MCP's transports on one port.

mod guard;
mod routes;
mod sse;
mod token;

use std::convert::Infallible;

use android_ctl_core::Result;
use axum::{Router, serve::Listener};
use hyper::server::conn::http1;
use hyper_util::{
    rt::{TokioIo, TokioTimer},
    service::TowerToHyperService,
};
use tokio::net::TcpListener;
use tokio_util::sync::CancellationToken;

pub use self::{guard::Guard, token::Token};
use crate::Server;

impl Server {
    /// Serves Streamable HTTP at `/mcp` and legacy SSE at `/sse` behind the guard, and `/health` to anyone.
    ///
    /// It runs until it is dropped, which closes every connection and cancels its calls.
    pub async fn serve_http(self, listener: TcpListener, guard: Guard) -> Result<()> {
        let stopped = CancellationToken::new();
        let _stopping = stopped.clone().drop_guard();
        match serve_routes(listener, routes::all(self, guard, &stopped)?).await {}
    }
}

/// Serves any routes over HTTP/1. Dropping it closes every connection that has not become a WebSocket.
pub async fn serve_routes(mut listener: TcpListener, routes: Router) -> Infallible {
    let service = TowerToHyperService::new(routes);
    let stopped = CancellationToken::new();
    let _stopping = stopped.clone().drop_guard();
    loop {
        // axum's `accept` tries again when the process is out of file descriptors.
        let (socket, _) = Listener::accept(&mut listener).await;
        // A reply is several small writes, and each would wait for the last one's acknowledgement.
        _ = socket.set_nodelay(true);
        // With a timer, unlike in `axum::serve`, a peer that sends no headers is dropped after 30 s.
        let connection =
            http1::Builder::new().timer(TokioTimer::new()).serve_connection(TokioIo::new(socket), service.clone());
        tokio::spawn(stopped.clone().run_until_cancelled_owned(connection.with_upgrades()));
    }
}
