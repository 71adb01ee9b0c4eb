//! Taking turns at a device, in order of arrival, within this process and across processes.
//!
//! Each waiter holds a lock on a numbered ticket file, and its turn comes when no earlier ticket is locked. The
//! system releases the locks of a process that dies, so nothing can be left stuck.

use std::{
    fs,
    path::{Path, PathBuf},
    sync::{
        Arc,
        atomic::{AtomicUsize, Ordering},
    },
    time::Duration,
};

use android_ctl_support::{FileLock, LockWatcher};
use tokio::sync::{Mutex, OwnedMutexGuard};

use crate::types::{Code, Error, Result};

/// Held while a ticket is drawn. Its name is shared with other versions that may be running.
const QUEUE_LOCK: &str = "desk";

pub(crate) struct Queue {
    in_process: Arc<Mutex<()>>,
    folder: Option<PathBuf>,
}

/// Ends when dropped.
pub(crate) struct Turn {
    _ticket: Option<FileLock>,
    _in_process: OwnedMutexGuard<()>,
}

/// A call's turn, which the calls inside it share. It ends when the last clone is dropped.
#[derive(Clone, Default)]
pub(crate) struct SharedTurn {
    turn: Arc<Mutex<Option<Turn>>>,
    releases: Arc<AtomicUsize>,
}

impl SharedTurn {
    pub(crate) fn is_held(&self) -> bool {
        self.turn.try_lock().is_ok_and(|turn| turn.is_some())
    }

    pub(crate) async fn hold(&self, queue: &Queue, limit: Duration) -> Result<()> {
        let mut turn = self.turn.lock().await;
        if turn.is_none() {
            *turn = Some(queue.wait(limit).await?);
        }
        Ok(())
    }

    pub(crate) async fn release(&self) {
        *self.turn.lock().await = None;
        self.releases.fetch_add(1, Ordering::Relaxed);
    }

    /// How often other callers have been let in, and so may have changed the screen.
    pub(crate) fn releases(&self) -> usize {
        self.releases.load(Ordering::Relaxed)
    }
}

impl Queue {
    pub(crate) fn new(folder: Option<PathBuf>) -> Self {
        Self { in_process: Arc::default(), folder }
    }

    pub(crate) async fn wait(&self, limit: Duration) -> Result<Turn> {
        let turn = async {
            let in_process = self.in_process.clone().lock_owned().await;
            let Some(folder) = &self.folder else { return Ok(Turn { _ticket: None, _in_process: in_process }) };
            let ticket = wait_in_folder(folder).await;
            let ticket = ticket.map_err(|error| error.with_hint("set ANDROID_CTL_HOME to a writable folder"))?;
            Ok(Turn { _ticket: Some(ticket), _in_process: in_process })
        };
        tokio::time::timeout(limit, turn).await.unwrap_or_else(|_| {
            let error = Error::new(Code::Busy, format!("other android-ctl calls kept this device for {limit:.0?}"));
            Err(match self.folder.as_deref().and_then(first_in_line) {
                Some(pid) => error.noting(format!("process {pid} is first in line")).with_detail("pid", pid).with_hint(
                    "let it finish, or allow more time; if it is stopped, as by Ctrl-Z, resume it or end it",
                ),
                None => error.with_hint("let them finish, or allow more time"),
            })
        })
    }
}

/// A ticket's owner is in a file beside it, since Windows lets nobody read a locked one.
fn owner_file(ticket: &Path) -> PathBuf {
    ticket.with_extension("pid")
}

/// Every ticket in the folder, with its number.
fn tickets(folder: &Path) -> Result<Vec<(u64, PathBuf)>> {
    let entries = fs::read_dir(folder).and_then(|entries| entries.collect::<Result<Vec<_>, _>>());
    let entries = entries.map_err(|cause| Error::io("keep state in", folder, &cause))?;
    Ok(entries.iter().filter_map(|entry| Some((entry.file_name().to_str()?.parse().ok()?, entry.path()))).collect())
}

fn first_in_line(folder: &Path) -> Option<u32> {
    let (_, first) = tickets(folder).ok()?.into_iter().filter(|(_, path)| FileLock::is_held(path)).min()?;
    fs::read_to_string(owner_file(&first)).ok()?.parse().ok()
}

async fn wait_in_folder(folder: &Path) -> Result<FileLock> {
    let queue_lock = FileLock::acquire(&folder.join(QUEUE_LOCK)).await?;
    let earlier = live_tickets(folder)?;
    let number = earlier.iter().map(|(number, _)| number.saturating_add(1)).max().unwrap_or(0);
    let path = folder.join(number.to_string());
    let ticket = FileLock::acquire(&path).await?;
    _ = fs::write(owner_file(&path), std::process::id().to_string());
    drop(queue_lock);
    for (_, watcher) in earlier {
        watcher.released().await.map_err(|cause| Error::io("keep state in", folder, &cause))?;
    }
    Ok(ticket)
}

/// The tickets that are still held. The others are removed, which is safe only under the queue's lock.
fn live_tickets(folder: &Path) -> Result<Vec<(u64, LockWatcher)>> {
    let mut live = Vec::new();
    for (number, path) in tickets(folder)? {
        if let Some(watcher) = FileLock::watch(&path)? {
            live.push((number, watcher));
        } else {
            fs::remove_file(&path).map_err(|cause| Error::io("remove", &path, &cause))?;
            _ = fs::remove_file(owner_file(&path));
        }
    }
    Ok(live)
}

#[cfg(test)]
mod tests {
    use super::*;

    const LONG: Duration = Duration::from_secs(60);

    #[tokio::test]
    async fn separate_queues_on_one_folder_serve_in_order_of_arrival() {
        let folder = tempfile::tempdir().unwrap();
        let queue = || Queue::new(Some(folder.path().into()));
        let served = Arc::new(std::sync::Mutex::new(Vec::new()));
        let first = queue().wait(LONG).await.unwrap();

        let mut waiters = Vec::new();
        for arrival in 0..6 {
            let (queue, served) = (queue(), served.clone());
            waiters.push(tokio::spawn(async move {
                let _turn = queue.wait(LONG).await.unwrap();
                served.lock().unwrap().push(arrival);
            }));
            tokio::task::yield_now().await;
        }
        waiters.remove(2).abort();
        let busy = queue().wait(Duration::from_millis(20)).await.err().unwrap();
        assert_eq!((busy.code(), &busy.details()["pid"]), (Code::Busy, &std::process::id().into()));
        assert!(served.lock().unwrap().is_empty());

        drop(first);
        for waiter in waiters {
            waiter.await.unwrap();
        }
        assert_eq!(*served.lock().unwrap(), [0, 1, 3, 4, 5]);
    }
}
