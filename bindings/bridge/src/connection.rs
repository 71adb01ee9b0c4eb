//! A program's session, from its first use until it is closed or dropped.

use std::{
    io,
    sync::{Arc, Mutex},
    time::Duration,
};

use android_ctl_core::{Code, Error, Lease, Result, Session, Standing};
use android_ctl_flow::Recorder;
use tokio_util::{sync::CancellationToken, task::TaskTracker};

use crate::{
    Job, Spelling, locked,
    options::{Lender, Search, Wishes},
    parse,
    process::Process,
    request::Request,
};

/// A call whose thread is inside the program's approver cannot see that it was cancelled.
const TIME_TO_CANCEL: Duration = Duration::from_secs(1);

/// A session of one program. It reads no file and reaches no device until a request needs that.
pub struct Connection(Arc<Shared>);

pub(crate) struct Shared {
    pub(crate) process: &'static Process,
    pub(crate) spelling: Spelling,
    pub(crate) standing: Standing,
    pub(crate) closed: CancellationToken,
    pub(crate) jobs: TaskTracker,
    wishes: Result<Wishes>,
    held: Mutex<Option<Held>>,
    pub(crate) recorder: Mutex<Option<Recorder>>,
}

#[derive(Clone)]
struct Held {
    session: Session,
    lease: Option<Arc<Lease>>,
}

impl Connection {
    /// A fault in the options is the result of each request.
    pub fn new(options: &str, spelling: Spelling) -> io::Result<Self> {
        let process = Process::current()?;
        let shared = Arc::new(Shared {
            process,
            spelling,
            standing: Standing::default(),
            closed: CancellationToken::new(),
            jobs: TaskTracker::new(),
            wishes: parse(options, "options"),
            held: Mutex::default(),
            recorder: Mutex::default(),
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
    Error::new(Code::InvalidInput, "this device has been closed").with_hint("connect again")
}

impl Shared {
    pub(crate) fn wishes(&self) -> Result<&Wishes> {
        self.wishes.as_ref().map_err(Error::clone)
    }

    pub(crate) fn session(&self) -> Result<Session> {
        match &mut *locked(&self.held) {
            Some(held) => Ok(held.session.clone()),
            None if self.closed.is_cancelled() => Err(closed()),
            held @ None => {
                let session = self.wishes()?.session(&self.process.catalog)?;
                Ok(held.insert(Held { session, lease: None }).session.clone())
            }
        }
    }

    pub(crate) async fn lease(&self, search: Search) -> Result<()> {
        let held = match self.wishes()?.lender(search, &self.process.catalog)? {
            Lender::Virtual(session) => Held { session, lease: None },
            Lender::Pool(pool) => {
                let lease = pool.lease().await?;
                Held { session: lease.session().clone(), lease: Some(Arc::new(lease)) }
            }
        };
        *locked(&self.held) = Some(held);
        Ok(())
    }

    pub(crate) async fn can_keep(&self) -> bool {
        let lease = locked(&self.held).as_ref().and_then(|held| held.lease.clone());
        match lease {
            Some(lease) => lease.can_keep().await,
            None => false,
        }
    }

    pub(crate) async fn close(&self) {
        self.closed.cancel();
        self.jobs.close();
        _ = tokio::time::timeout(TIME_TO_CANCEL, self.jobs.wait()).await;
        if let Some(closing) = self.let_go() {
            _ = closing.await;
        }
        locked(&self.recorder).take();
    }

    /// In a task of its own, so that the device is tidied before its lease ends, whatever becomes of the caller.
    fn let_go(&self) -> Option<tokio::task::JoinHandle<()>> {
        let held = locked(&self.held).take()?;
        let closing = async move {
            held.session.close().await;
            drop(held);
        };
        Some(self.process.closing.spawn_on(closing, self.process.runtime.handle()))
    }
}

impl Drop for Shared {
    fn drop(&mut self) {
        if self.process.is_current() {
            self.let_go();
        } else {
            // Its sockets and files are the parent's too, which still uses them.
            std::mem::forget((std::mem::take(&mut self.held), std::mem::take(&mut self.recorder)));
        }
    }
}
