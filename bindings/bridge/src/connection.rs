//! A program's session, from its first use until it is closed or dropped.

use std::{
    io,
    sync::{Arc, Mutex},
    time::Duration,
};

use android_ctl_core::{Error, Lease, Result, Session, Standing};
use android_ctl_flow::Recorder;
use android_ctl_support::random_token;
use android_ctl_virtual::VirtualPhone;
use serde_json::{Value, json};
use tokio_util::{sync::CancellationToken, task::TaskTracker};

use crate::{
    Job, Spelling, locked,
    options::{ConnectOptions, LeaseOptions, LeaseSource},
    parse,
    process::Process,
    request::Request,
    testing::{self, CurrentTest, OpenTests},
};

/// A call whose thread is inside the program's approver cannot see that it was cancelled.
const CANCEL_TIMEOUT: Duration = Duration::from_secs(1);

/// A session of one program. It reads no file and reaches no device until a request needs that.
pub struct Connection(Arc<Shared>);

pub(crate) struct Shared {
    pub(crate) process: &'static Process,
    pub(crate) spelling: Spelling,
    pub(crate) standing: Standing,
    pub(crate) closed: CancellationToken,
    pub(crate) jobs: TaskTracker,
    options: Result<ConnectOptions>,
    open: Mutex<Option<OpenSession>>,
    /// Devices that were leased together with this one, each under a ticket with which another connection adopts it.
    spares: Mutex<Vec<(String, OpenSession)>>,
    pub(crate) recorder: Mutex<Option<Recorder>>,
    pub(crate) tests: OpenTests,
    pub(crate) current_test: CurrentTest,
}

#[derive(Clone)]
struct OpenSession {
    session: Session,
    lease: Option<Arc<Lease>>,
}

impl Connection {
    /// Bad options do not fail here. Each request fails with their error instead.
    pub fn new(options: &str, spelling: Spelling) -> io::Result<Self> {
        let process = Process::current()?;
        let shared = Arc::new(Shared {
            process,
            spelling,
            standing: Standing::default(),
            closed: CancellationToken::new(),
            jobs: TaskTracker::new(),
            options: parse(options, "options"),
            open: Mutex::default(),
            spares: Mutex::default(),
            recorder: Mutex::default(),
            tests: OpenTests::default(),
            current_test: Mutex::default(),
        });
        process.register(&shared);
        Ok(Self(shared))
    }

    /// Starts a request. Unless it streams, it advances only while its next message is awaited.
    pub fn start(&self, request: &str) -> io::Result<Job> {
        let request = match self.0.process.check_current().and_then(|()| parse(request, "arguments")) {
            Ok(last @ (Request::Close | Request::CanKeep)) => Ok(last),
            _ if self.0.closed.is_cancelled() => Err(closed()),
            request => request,
        };
        Ok(Job::new(Process::current()?, self.0.clone(), request))
    }
}

fn closed() -> Error {
    Error::invalid("this device has been closed").with_hint("connect again")
}

impl Shared {
    pub(crate) fn options(&self) -> Result<&ConnectOptions> {
        self.options.as_ref().map_err(Error::clone)
    }

    pub(crate) fn session(&self) -> Result<Session> {
        match &mut *locked(&self.open) {
            Some(open) => Ok(open.session.clone()),
            None if self.closed.is_cancelled() => Err(closed()),
            open @ None => {
                let session = self.options()?.session(&self.process.catalog)?;
                Ok(open.insert(OpenSession { session, lease: None }).session.clone())
            }
        }
    }

    /// Takes `count` devices, and keeps the first. Gives a ticket for each of the others.
    pub(crate) async fn lease(&self, lease_options: LeaseOptions, count: usize) -> Result<Vec<String>> {
        let all: Vec<_> = match self.options()?.lease_source(lease_options, &self.process.catalog)? {
            LeaseSource::Virtual(builder) => {
                let open =
                    |_| builder.open(Some(VirtualPhone::NAME)).map(|session| OpenSession { session, lease: None });
                (0..count).map(open).collect::<Result<_>>()?
            }
            LeaseSource::Pool(pool) => {
                let open =
                    |lease: Lease| OpenSession { session: lease.session().clone(), lease: Some(Arc::new(lease)) };
                pool.lease_several(count).await?.into_iter().map(open).collect()
            }
        };
        let mut all = all.into_iter();
        *locked(&self.open) = Some(all.next().ok_or_else(|| Error::invalid("lease at least one device"))?);
        let spares = all.map(|open| Ok((random_token(8)?, open))).collect::<Result<Vec<_>>>()?;
        let tickets = spares.iter().map(|(ticket, _)| ticket.clone()).collect();
        *locked(&self.spares) = spares;
        Ok(tickets)
    }

    pub(crate) fn adopt(&self, ticket: &str) -> Result<()> {
        let take = |other: Arc<Self>| locked(&other.spares).extract_if(.., |(own, _)| own == ticket).next();
        let (_, open) = self.process.connections().into_iter().find_map(take).ok_or_else(closed)?;
        *locked(&self.open) = Some(open);
        Ok(())
    }

    pub(crate) async fn pool_members(&self, lease_options: LeaseOptions) -> Result<Value> {
        Ok(match self.options()?.lease_source(lease_options, &self.process.catalog)? {
            LeaseSource::Virtual(_) => json!([{"device": VirtualPhone::NAME, "server": null}]),
            LeaseSource::Pool(pool) => json!(pool.members().await?),
        })
    }

    /// `error` as this connection's program should see it.
    pub(crate) fn reworded(&self, error: &Error) -> Error {
        let session = locked(&self.open).as_ref().map(|open| open.session.clone());
        self.options().map(|options| options.reader).unwrap_or_default().reword(error, session.as_ref())
    }

    pub(crate) async fn can_keep(&self) -> bool {
        let lease = locked(&self.open).as_ref().and_then(|open| open.lease.clone());
        match lease {
            Some(lease) => lease.can_keep().await,
            None => false,
        }
    }

    pub(crate) async fn close(&self) {
        self.closed.cancel();
        self.jobs.close();
        _ = tokio::time::timeout(CANCEL_TIMEOUT, self.jobs.wait()).await;
        if let Some(closing) = self.release() {
            _ = closing.await;
        }
        let recorder = locked(&self.recorder).take();
        if locked(&self.current_test).take().is_some() {
            _ = recorder.map(|recorder| recorder.discard());
        }
    }

    /// Closes the session on a task of its own, so that the device is cleaned up before its lease ends even if the caller
    /// is cancelled.
    fn release(&self) -> Option<tokio::task::JoinHandle<()>> {
        locked(&self.spares).clear();
        let (open, tests) = (locked(&self.open).take()?, self.tests.clone());
        let closing = async move {
            testing::end_all(&tests).await;
            open.session.close().await;
            drop(open);
        };
        Some(self.process.closing.spawn_on(closing, self.process.runtime.handle()))
    }
}

impl Drop for Shared {
    fn drop(&mut self) {
        if self.process.is_current() {
            self.release();
        } else {
            // Its sockets and files are the parent's too, which still uses them.
            std::mem::forget((std::mem::take(&mut self.open), std::mem::take(&mut self.recorder), self.tests.clone()));
        }
    }
}
