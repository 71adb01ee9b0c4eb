//! Running an operation: a device, a session, a call, and the gate that each call passes.

mod approvals;
mod asking;
mod background;
mod call;
mod call_stream;
pub(crate) mod catalog;
mod device;
mod erased;
mod extensions;
pub(crate) mod gate;
pub(crate) mod helper;
mod invocation;
mod last_device;
pub(crate) mod observe;
mod options;
pub(crate) mod oversight;
mod put_back;
mod question;
mod readback;
mod runner;
mod saved_file;
pub(crate) mod session;
mod standing;
mod store;
mod timeouts;
pub(crate) mod turn;
mod updates;

pub(crate) use self::{
    approvals::Approvals,
    catalog::{Catalog, Envelope, Operation, operation},
    gate::{ClientBackends, Meter, RANDOM, Stream, TransferFailure, TransferProgress},
    invocation::{Caller, Invocation, Origin, RunOptions},
    options::Builtins,
    standing::Reach,
    store::Store,
    updates::Watcher,
};
pub use self::{
    call::Call,
    call_stream::{CallEvent, CallStream, Subscription, Updates},
    device::Device,
    gate::{Context, Permit},
    last_device::LastDevice,
    options::Options,
    put_back::has_settings_to_put_back,
    question::Question,
    readback::{Changed, Probe},
    saved_file::SavedFile,
    session::Session,
    standing::Standing,
    store::default_state_folder,
    updates::{News, Running, Update},
};
