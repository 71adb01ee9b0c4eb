//! What android-ctl's other crates of the same version build on. It is no part of the API, and changes freely.

pub(crate) mod apks;
mod tracker;

use std::path::{Path, PathBuf};

use serde_json::Value;

pub use self::{apks::installed_apks, tracker::Tracker};
use crate::{
    Context, Device, Result,
    catalog::{Catalog, Info},
    policy::host_files::Destination,
    tasks,
};
pub use crate::{
    android::clock::{host_now, utc},
    apk::{
        apks_in,
        archive::{Archive, Origin},
        binary_xml,
    },
    catalog::render::{lines, size},
    device::{DebuggableApp, Debuggee, hex},
    policy::host_files::{readable, writable, write_file},
    state::{Store, folder_name_for},
    text::{barred, excerpt, printable, regex, shown, wire_name, word},
};

pub mod file_lock {
    pub use crate::device::turn::{acquire, is_held, open, try_acquire};
}

/// Also for an operation that can do without one.
async fn device_of(cx: &Context) -> Result<&Device> {
    match &cx.settings.session {
        Some(session) if cx.device.identity() == session.host().identity() => session.device().await,
        _ => Ok(&cx.device),
    }
}

pub fn device_folder(cx: &Context) -> Option<&Path> {
    cx.store().folder()
}

/// Where a file would be written, if the caller may write it.
pub fn check_new_file(cx: &Context, path: &Path, replace: bool) -> Result<PathBuf> {
    Destination::check(cx.policy(), path, replace).map(|destination| destination.path)
}

/// Whether the user's rules hold back `operation` more than they do `within`, such as a script that could stand in for it.
pub fn withholds(cx: &Context, operation: Info, within: Info) -> bool {
    !cx.policy().offers(operation) || cx.policy().raises(operation) && !cx.policy().raises(within)
}

pub fn explicit_timeout(cx: &Context) -> Option<std::time::Duration> {
    cx.explicit_timeout()
}

pub async fn finish_is_wanted(cx: &Context) {
    cx.finish_is_wanted().await;
}

/// Whether work that is to outlive a call has to be [detached](detach), because this process will not.
pub fn detaches_tasks(cx: &Context) -> bool {
    cx.device.options().launcher.is_some()
}

/// Starts a task that the gate has allowed as part of this call.
pub async fn detach(cx: &Context, catalog: Catalog, operation: Info, arguments: Value) -> Result<()> {
    let plan = tasks::rehearse(cx, &catalog, operation, &arguments).await?;
    tasks::start(cx, catalog, operation, arguments, plan).await.map(drop)
}

/// Runs `work` until it ends, or the session is closed.
pub fn keep_until_closed(cx: &Context, work: impl Future<Output = Result<()>> + Send + 'static) {
    cx.device.options().board.run_here(work);
}
