//! Running an operation: a device, a session, a call, and the gate that each call passes.

mod approvals;
mod asking;
mod call;
pub(crate) mod catalog;
mod device;
pub(crate) mod gate;
pub(crate) mod helper;
pub(crate) mod host_files;
mod last_device;
mod limits;
pub(crate) mod observe;
mod options;
pub(crate) mod oversight;
mod readback;
mod saved_file;
pub(crate) mod session;
mod standing;
mod store;
pub(crate) mod turn;
mod updates;

pub(crate) use self::{
    approvals::{Approvals, Withdrawal},
    catalog::{Catalog, Envelope, Operation, operation},
    gate::{ClientBackends, RANDOM, Settings, Stream, TransferProgress},
    readback::Probe,
    standing::Reach,
    store::Store,
    updates::Watcher,
};
pub use self::{
    call::Call,
    device::Device,
    gate::{Context, Permit},
    last_device::LastDevice,
    options::Options,
    readback::Changed,
    saved_file::SavedFile,
    session::Session,
    standing::Standing,
    store::default_state_folder,
    updates::{News, Running, Update},
};
use crate::types::{Code, Error, Result};

/// Does work that would hold up other calls, such as parsing a large file, on a thread of its own.
pub async fn blocking<T: Send + 'static>(work: impl FnOnce() -> Result<T> + Send + 'static) -> Result<T> {
    let ended = tokio::task::spawn_blocking(work).await;
    ended.map_err(|cause| Error::new(Code::Cancelled, format!("work on another thread did not finish: {cause}")))?
}
