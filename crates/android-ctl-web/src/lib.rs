//! The dashboard: a local page where a person watches, steers and approves.
//!
//! The page is embedded here, and speaks to this crate over one WebSocket. Whatever it does to a device is a call of the
//! catalog on a session that its [`Host`] gave it.

mod assets;
mod calls;
mod downloads;
mod link;
mod models;
mod oversight;
mod routes;

use std::{
    collections::HashMap,
    path::PathBuf,
    sync::{Arc, Mutex},
};

use android_ctl_core::{
    Error, Result, Session,
    catalog::{Catalog, Envelope},
};
use android_ctl_flow::Recorder;
use android_ctl_mcp::{Guard, Token, serve_routes};
use android_ctl_support::locked;
use tokio::net::TcpListener;
use tokio_util::{sync::CancellationToken, task::TaskTracker};

use crate::downloads::Downloads;

const MAX_DEVICES: usize = 100;

/// What the dashboard needs of the program that serves it. A `device` of `None` is the configured or the only one.
pub trait Host: Send + Sync + 'static {
    /// A session for the person at the page. With no approver of its own, its questions are shown there.
    fn session(&self, device: Option<&str>) -> Result<Session>;

    /// A session under an agent's policy, for the chat.
    fn agent_session(&self, device: Option<&str>) -> Result<Session>;

    /// A recorder for a new session of this name.
    fn recorder(&self, name: &str) -> Result<Recorder>;

    /// The entry for an MCP client's configuration, which is added to it if `writes`.
    fn set_up_agent(&self, client: &str, device: Option<&str>, writes: bool) -> Result<Envelope>;
}

/// A dashboard that is not yet served.
pub struct Dashboard(Arc<Shared>);

struct Shared {
    catalog: Catalog,
    host: Box<dyn Host>,
    state_folder: PathBuf,
    guard: Guard,
    sessions: Mutex<HashMap<Option<String>, Session>>,
    ticket: Mutex<Option<Token>>,
    downloads: Downloads,
    stopped: CancellationToken,
    work: TaskTracker,
}

impl Dashboard {
    /// Whoever has the guard's token can approve anything, so it must not be one that an agent has.
    pub fn new(catalog: Catalog, host: impl Host, state_folder: impl Into<PathBuf>, guard: Guard) -> Self {
        Self(Arc::new(Shared {
            catalog,
            host: Box::new(host),
            state_folder: state_folder.into(),
            guard,
            sessions: Mutex::default(),
            ticket: Mutex::default(),
            downloads: Downloads::default(),
            stopped: CancellationToken::new(),
            work: TaskTracker::new(),
        }))
    }

    /// What follows the server's address in a link that opens the page.
    pub fn link(&self) -> String {
        format!("/#token={}", self.0.guard.token().reveal())
    }

    /// The same for a link that works once. Any user can read the command line of a browser that is started with it.
    pub fn single_use_link(&self) -> Result<String> {
        Ok(format!("/#ticket={}", locked(&self.0.ticket).insert(Token::random()?).reveal()))
    }

    /// Serves the page until `stop` ends, and then ends its calls and gives what `stop` gave.
    pub async fn serve<T>(self, listener: TcpListener, stop: impl Future<Output = T>) -> T {
        let _stopping = self.0.stopped.clone().drop_guard();
        let output = tokio::select! {
            never = serve_routes(listener, routes::all(self.0.clone())) => match never {},
            output = stop => output,
        };
        self.0.stopped.cancel();
        self.0.work.close();
        self.0.work.wait().await;
        let sessions = std::mem::take(&mut *locked(&self.0.sessions));
        for session in sessions.values() {
            session.close().await;
        }
        output
    }
}

impl Shared {
    async fn close_session(&self, device: Option<&str>) {
        let session = locked(&self.sessions).remove(&device.map(str::to_owned));
        if let Some(session) = session {
            session.close().await;
        }
    }

    fn session(&self, device: Option<&str>) -> Result<Session> {
        let name = device.map(str::to_owned);
        let mut sessions = locked(&self.sessions);
        match sessions.get(&name) {
            Some(session) => Ok(session.clone()),
            None if sessions.len() >= MAX_DEVICES => Err(Error::invalid(format!("the limit is {MAX_DEVICES} devices"))),
            None => Ok(sessions.entry(name).or_insert(self.host.session(device)?).clone()),
        }
    }
}
