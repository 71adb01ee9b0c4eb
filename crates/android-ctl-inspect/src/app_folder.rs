//! Who has an app's debugger. A process takes one at a time, so ours share it.
//!
//! While an app has hooks, their keeper has it, and does the jobs of other calls. Otherwise calls take turns.

use std::{
    path::{Path, PathBuf},
    sync::Arc,
    time::Duration,
};

use android_ctl_core::{Code, Context, Error, Result, debugger::Debuggee};
use android_ctl_support::{FileLock, folder_name_for};

use crate::{java::Process, jdwp::Attachment, stored};

const KEEPER: &str = "keeper.lock";
const DEBUGGER: &str = "debugger.lock";
pub(crate) const TICK: Duration = Duration::from_millis(25);
/// An app takes a moment to notice that its last debugger has gone.
const ATTEMPTS: u32 = 5;
const BETWEEN_ATTEMPTS: Duration = Duration::from_millis(200);

/// The state of one app on one device.
#[derive(Clone)]
pub(crate) struct Place {
    /// What the device's apps share.
    pub(crate) device: PathBuf,
    pub(crate) app: PathBuf,
    pub(crate) package: String,
}

pub(crate) fn of_device(cx: &Context) -> Result<PathBuf> {
    let missing = || Error::new(Code::Unsupported, "hooks need a state folder").with_hint("give the options one");
    cx.device_folder().map(|folder| folder.join("inspect")).ok_or_else(missing)
}

impl Place {
    pub(crate) fn new(device: &Path, package: &str) -> Self {
        Self { device: device.to_owned(), app: device.join(folder_name_for(package)), package: package.to_owned() }
    }

    pub(crate) fn has_a_keeper(&self) -> bool {
        stored::is_locked(&self.app, KEEPER)
    }

    /// `None` if there is one already. It tries for a while, since asking holds the lock for an instant too.
    pub(crate) async fn become_keeper(&self) -> Result<Option<FileLock>> {
        tokio::time::timeout(TICK * 10, stored::lock(&self.app, KEEPER)).await.ok().transpose()
    }

    pub(crate) async fn take_debugger(&self) -> Result<FileLock> {
        stored::lock(&self.app, DEBUGGER).await
    }

    pub(crate) fn try_debugger(&self) -> Result<Option<FileLock>> {
        stored::try_lock(&self.app, DEBUGGER)
    }
}

pub(crate) async fn attach(app: Arc<Debuggee>, process: (u32, String)) -> Result<(Attachment, Arc<Process>)> {
    let mut attempts = 1..ATTEMPTS;
    loop {
        match async { Attachment::open(app.connect(process.0).await?).await }.await {
            Err(error) if error.code() == Code::Busy && attempts.next().is_some() => {
                tokio::time::sleep(BETWEEN_ATTEMPTS).await
            }
            Err(error) => return Err(error.with_effect("the app was left as it was")),
            Ok(attachment) => {
                let process = Process::new(Arc::clone(&attachment), app, process);
                return Ok((attachment, process));
            }
        }
    }
}
