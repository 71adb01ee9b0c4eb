//! Locks between processes. The system releases those of a process that dies, so none can be left stuck.

use std::{
    fs::{self, File},
    io,
    path::Path,
    time::Duration,
};

// The standard library's own file locks are missing on Android.
use fs4::{FileExt, TryLockError};

use crate::{FileError, platform, poll_until};

const POLL: Duration = Duration::from_millis(5);
/// A watcher holds a shared lock for an instant, unless its process is stopped just then.
const MOST_RETRIES: usize = 100;

/// An exclusive lock on a file, held until it is dropped. The file and its folder are created as needed.
#[derive(Debug)]
#[must_use = "the lock is released when this is dropped"]
pub struct FileLock(File);

impl FileLock {
    /// Waits for the lock.
    pub async fn acquire(path: &Path) -> Result<Self, FileError> {
        let file = open(path)?;
        let attempt = || succeeded(FileExt::try_lock(&file)).map(|has_it| has_it.then_some(())).transpose();
        poll_until(POLL, attempt).await.map_err(FileError::io("lock", path))?;
        Ok(Self(file))
    }

    /// Waits for a lock that is only ever held briefly, and blocks the thread meanwhile.
    pub fn acquire_blocking(path: &Path) -> Result<Self, FileError> {
        let file = open(path)?;
        FileExt::lock(&file).map_err(FileError::io("lock", path))?;
        Ok(Self(file))
    }

    /// `None` if the lock has an owner. Somebody who is only asking whether it has one does not count.
    pub fn try_acquire(path: &Path) -> Result<Option<Self>, FileError> {
        let file = open(path)?;
        for _ in 0..MOST_RETRIES {
            if succeeded(FileExt::try_lock(&file)).map_err(FileError::io("lock", path))? {
                return Ok(Some(Self(file)));
            }
            if has_owner(&file).map_err(FileError::io("lock", path))? {
                break;
            }
            std::thread::sleep(Duration::from_millis(1));
        }
        Ok(None)
    }

    /// Whether a living process has the lock. It creates nothing, and a file that cannot be opened has no owner.
    pub fn is_held(path: &Path) -> bool {
        File::open(path).and_then(|file| has_owner(&file)).unwrap_or(false)
    }

    /// Follows this one file's lock, even if its name is later given to another. `None` if it has no owner now.
    pub fn watch(path: &Path) -> Result<Option<LockWatcher>, FileError> {
        let file = open(path)?;
        let is_held = has_owner(&file).map_err(FileError::io("lock", path))?;
        Ok(is_held.then_some(LockWatcher(file)))
    }

    /// The locked file, for an owner that keeps notes in it. On Windows nobody else can read it.
    pub fn file(&self) -> &File {
        &self.0
    }
}

impl Drop for FileLock {
    fn drop(&mut self) {
        // Closing is not enough: a child that is being started has a copy of the descriptor.
        _ = FileExt::unlock(&self.0);
    }
}

/// Another's lock.
#[derive(Debug)]
pub struct LockWatcher(File);

impl LockWatcher {
    /// Ends when the owner has released the lock, or has died.
    pub async fn released(self) -> io::Result<()> {
        poll_until(POLL, || has_owner(&self.0).map(|is_held| (!is_held).then_some(())).transpose()).await
    }
}

fn open(path: &Path) -> Result<File, FileError> {
    if let Some(folder) = path.parent() {
        fs::create_dir_all(folder).map_err(FileError::io("keep state in", folder))?;
    }
    let mut options = File::options();
    platform::private(&mut options).read(true).write(true).create(true).truncate(false);
    options.open(path).map_err(FileError::io("lock", path))
}

/// Owners lock exclusively, so a shared lock fails only if there is one.
fn has_owner(file: &File) -> io::Result<bool> {
    let is_free = succeeded(FileExt::try_lock_shared(file))?;
    if is_free {
        FileExt::unlock(file)?;
    }
    Ok(!is_free)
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

    #[tokio::test]
    async fn it_has_one_owner_until_it_is_dropped() {
        let folder = tempfile::tempdir().unwrap();
        let path = folder.path().join("new/lock");
        assert!(!FileLock::is_held(&path) && !path.exists());

        let lock = FileLock::acquire(&path).await.unwrap();
        assert!(FileLock::is_held(&path));
        assert!(FileLock::try_acquire(&path).unwrap().is_none());
        let watcher = FileLock::watch(&path).unwrap().unwrap();

        drop(lock);
        watcher.released().await.unwrap();
        assert!(FileLock::watch(&path).unwrap().is_none());
        assert!(FileLock::try_acquire(&path).unwrap().is_some());
    }

    #[test]
    fn asking_whether_it_is_held_keeps_nobody_from_taking_it() {
        let folder = tempfile::tempdir().unwrap();
        let path = folder.path().join("lock");
        std::thread::scope(|scope| {
            let asker = scope.spawn(|| (0..20_000).filter(|_| FileLock::is_held(&path)).count());
            while !asker.is_finished() {
                assert!(FileLock::try_acquire(&path).unwrap().is_some());
            }
        });
    }
}
