//! An app's state folder, and the locks in it that decide which android-ctl process is its debugger.
//!
//! An app's process accepts one debugger at a time. While the app has hooks, their keeper is that debugger, and runs
//! the jobs of other calls. Otherwise calls take turns.

use std::{
    path::{Path, PathBuf},
    time::Duration,
};

use android_ctl_core::{Code, Context, Error, Result};
use android_ctl_support::{FileLock, folder_name_for};

use crate::stored::lock_path;

const KEEPER_LOCK: &str = "keeper.lock";
const KEEPER_SOCKET: &str = "keeper.socket";
const DEBUGGER_LOCK: &str = "debugger.lock";
pub(crate) const POLL_INTERVAL: Duration = Duration::from_millis(25);

/// Where the state of one app on one device is kept.
#[derive(Clone)]
pub(crate) struct AppFolder {
    /// The parent folder, with the files that the device's apps share.
    pub(crate) device: PathBuf,
    pub(crate) path: PathBuf,
    pub(crate) package: String,
}

pub(crate) fn device_folder(cx: &Context) -> Result<PathBuf> {
    let missing = || Error::new(Code::Unsupported, "hooks need a state folder").with_hint("give the options one");
    cx.device_folder().map(|folder| folder.join("inspect")).ok_or_else(missing)
}

impl AppFolder {
    pub(crate) fn new(device: &Path, package: &str) -> Self {
        Self { device: device.to_owned(), path: device.join(folder_name_for(package)), package: package.to_owned() }
    }

    pub(crate) fn has_keeper(&self) -> bool {
        FileLock::is_held(&self.path.join(KEEPER_LOCK))
    }

    /// Where the keeper takes the jobs of other calls.
    pub(crate) fn keeper_socket(&self) -> PathBuf {
        self.path.join(KEEPER_SOCKET)
    }

    /// `None` if the app already has a keeper.
    pub(crate) fn try_lock_keeper(&self) -> Result<Option<FileLock>> {
        Ok(FileLock::try_acquire(&lock_path(&self.path, KEEPER_LOCK)?)?)
    }

    pub(crate) async fn lock_debugger(&self) -> Result<FileLock> {
        Ok(FileLock::acquire(&lock_path(&self.path, DEBUGGER_LOCK)?).await?)
    }

    /// `None` if another call is the app's debugger.
    pub(crate) fn try_lock_debugger(&self) -> Result<Option<FileLock>> {
        Ok(FileLock::try_acquire(&lock_path(&self.path, DEBUGGER_LOCK)?)?)
    }
}
