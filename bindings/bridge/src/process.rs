//! The state of the whole process: the runtime, and the connections to close when it exits.

use std::{
    future::poll_fn,
    io,
    pin::Pin,
    sync::{Arc, Mutex, Weak},
    task::Poll,
    time::Duration,
};

use android_ctl_core::{Error, Result, catalog::Catalog};
use tokio::{
    runtime::{Builder, Runtime},
    sync::mpsc,
};
use tokio_util::task::TaskTracker;

use crate::{connection::Shared, locked};

const WORKERS: usize = 2;
const CLOSE_TIMEOUT: Duration = Duration::from_secs(5);

pub(crate) type Work = Pin<Box<dyn Future<Output = ()> + Send>>;

static CURRENT: Mutex<Option<&'static Process>> = Mutex::new(None);

pub(crate) struct Process {
    id: u32,
    pub(crate) runtime: Runtime,
    pub(crate) catalog: Catalog,
    pub(crate) closing: TaskTracker,
    start_queue: mpsc::UnboundedSender<Work>,
    connections: Mutex<Vec<Weak<Shared>>>,
}

impl Process {
    /// A forked child has its parent's memory but not its threads, so it makes its own.
    pub(crate) fn current() -> io::Result<&'static Self> {
        let mut current = locked(&CURRENT);
        if let Some(process) = current.filter(|process| process.is_current()) {
            return Ok(process);
        }
        let runtime =
            Builder::new_multi_thread().worker_threads(WORKERS).thread_name("android-ctl").enable_all().build()?;
        let (start_queue, queue) = mpsc::unbounded_channel();
        runtime.spawn(begin_in_order(queue));
        Ok(*current.insert(Box::leak(Box::new(Self {
            id: std::process::id(),
            runtime,
            catalog: android_ctl_cli::catalog(),
            closing: TaskTracker::new(),
            start_queue,
            connections: Mutex::default(),
        }))))
    }

    pub(crate) fn is_current(&self) -> bool {
        self.id == std::process::id()
    }

    pub(crate) fn check_current(&self) -> Result<()> {
        if !self.is_current() {
            return Err(Error::invalid("this device was connected in the parent process")
                .with_hint("connect again after a fork"));
        }
        Ok(())
    }

    /// Runs `work` on the runtime, and begins it before any that is given later.
    pub(crate) fn begin(&self, work: impl Future<Output = ()> + Send + 'static) {
        _ = self.start_queue.send(Box::pin(work));
    }

    pub(crate) fn connections(&self) -> Vec<Arc<Shared>> {
        locked(&self.connections).iter().filter_map(Weak::upgrade).collect()
    }

    pub(crate) fn register(&self, connection: &Arc<Shared>) {
        let mut connections = locked(&self.connections);
        connections.retain(|other| other.strong_count() > 0);
        connections.push(Arc::downgrade(connection));
    }
}

/// Spawned tasks start in any order. A call takes its place in its device's queue when it is first polled.
async fn begin_in_order(mut queue: mpsc::UnboundedReceiver<Work>) {
    while let Some(mut work) = queue.recv().await {
        let first_step = poll_fn(|cx| Poll::Ready(work.as_mut().poll(cx)));
        if tokio::task::unconstrained(first_step).await.is_pending() {
            tokio::spawn(work);
        }
    }
}

/// Closes every connection, and waits a little for what their cancelled calls left on devices to be removed.
///
/// `first` runs only if this very process has made a connection: a forked child may have copied a lock that was held.
pub fn shut_down(first: impl FnOnce()) {
    let Some(process) = locked(&CURRENT).filter(|process| process.is_current()) else { return };
    first();
    for connection in std::mem::take(&mut *locked(&process.connections)).iter().filter_map(Weak::upgrade) {
        process.closing.spawn_on(async move { connection.close().await }, process.runtime.handle());
    }
    process.closing.close();
    _ = process.runtime.block_on(async { tokio::time::timeout(CLOSE_TIMEOUT, process.closing.wait()).await });
}
