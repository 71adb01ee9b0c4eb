//! Taking turns at a device, in order of arrival, within this process and across processes.
//!
//! Each waiter holds a lock on a numbered ticket file, and its turn comes when no earlier ticket is locked. The
//! system releases the locks of a process that dies, so nothing can be left stuck.

use std::{
    fs::{self, File},
    io,
    path::{Path, PathBuf},
    sync::Arc,
    time::Duration,
};

// The standard library's own file locks are missing on Android.
use fs4::{FileExt, TryLockError};
use tokio::sync::{Mutex, OwnedMutexGuard};

use crate::{Code, Error, Result};

const POLL: Duration = Duration::from_millis(5);

pub(crate) struct Queue {
    in_process: Arc<Mutex<()>>,
    folder: Option<PathBuf>,
}

/// Ends when dropped.
pub(crate) struct Turn {
    _ticket: Option<File>,
    _in_process: OwnedMutexGuard<()>,
}

impl Queue {
    pub(crate) fn new(folder: Option<PathBuf>) -> Self {
        Self { in_process: Arc::default(), folder }
    }

    pub(crate) async fn wait(&self, limit: Duration) -> Result<Turn> {
        let turn = async {
            let in_process = self.in_process.clone().lock_owned().await;
            let Some(folder) = &self.folder else { return Ok(Turn { _ticket: None, _in_process: in_process }) };
            let ticket = wait_in_folder(folder).await.map_err(|cause| {
                Error::io("keep state in", folder, &cause).with_hint("set ANDROID_CTL_HOME to a writable folder")
            })?;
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

fn first_in_line(folder: &Path) -> Option<u32> {
    let numbers =
        fs::read_dir(folder).ok()?.flatten().filter_map(|entry| entry.file_name().to_str()?.parse::<u64>().ok());
    let ticket = |number: u64| folder.join(number.to_string());
    let first =
        numbers.filter(|number| File::open(ticket(*number)).and_then(|file| is_held(&file)).unwrap_or(false)).min()?;
    fs::read_to_string(owner_file(&ticket(first))).ok()?.parse().ok()
}

async fn wait_in_folder(folder: &Path) -> io::Result<File> {
    fs::create_dir_all(folder)?;
    let desk = open(&folder.join("desk"))?;
    acquire(&desk).await?;
    let earlier = live_tickets(folder)?;
    let number = earlier.iter().map(|(number, _)| number.saturating_add(1)).max().unwrap_or(0);
    let ticket = open(&folder.join(number.to_string()))?;
    acquire(&ticket).await?;
    _ = fs::write(owner_file(&folder.join(number.to_string())), std::process::id().to_string());
    drop(desk);
    for (_, file) in earlier {
        while is_held(&file)? {
            tokio::time::sleep(POLL).await;
        }
    }
    Ok(ticket)
}

/// The tickets that are still held. The others are removed, which is safe only at the desk.
fn live_tickets(folder: &Path) -> io::Result<Vec<(u64, File)>> {
    let mut live = Vec::new();
    for entry in fs::read_dir(folder)? {
        let entry = entry?;
        let Some(number) = entry.file_name().to_str().and_then(|name| name.parse().ok()) else { continue };
        let file = open(&entry.path())?;
        if is_held(&file)? {
            live.push((number, file));
        } else {
            fs::remove_file(entry.path())?;
            _ = fs::remove_file(owner_file(&entry.path()));
        }
    }
    Ok(live)
}

#[doc(hidden)]
pub fn open(path: &Path) -> io::Result<File> {
    File::options().read(true).write(true).create(true).truncate(false).open(path)
}

#[doc(hidden)]
pub async fn acquire(file: &File) -> io::Result<()> {
    while !try_acquire(file)? {
        tokio::time::sleep(POLL).await;
    }
    Ok(())
}

#[doc(hidden)]
pub fn try_acquire(file: &File) -> io::Result<bool> {
    succeeded(FileExt::try_lock(file))
}

#[doc(hidden)]
pub fn is_held(file: &File) -> io::Result<bool> {
    succeeded(FileExt::try_lock_shared(file)).map(|is_free| !is_free)
}

fn succeeded(attempt: Result<(), TryLockError>) -> io::Result<bool> {
    match attempt {
        Ok(()) => Ok(true),
        Err(TryLockError::WouldBlock) => Ok(false),
        Err(TryLockError::Error(cause)) => Err(cause),
    }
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
        let busy = queue().wait(POLL * 4).await.err().unwrap();
        assert_eq!((busy.code(), &busy.details()["pid"]), (Code::Busy, &std::process::id().into()));
        assert!(served.lock().unwrap().is_empty());

        drop(first);
        for waiter in waiters {
            waiter.await.unwrap();
        }
        assert_eq!(*served.lock().unwrap(), [0, 1, 3, 4, 5]);
    }
}
