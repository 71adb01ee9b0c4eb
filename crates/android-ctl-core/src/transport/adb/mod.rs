//! The ADB backend: a client for the adb server's socket protocol.

mod address;
mod backend;
mod connection;
mod devices;
pub(crate) mod emulator;
pub(crate) mod identify;
mod locate;
#[cfg(feature = "wireless")]
mod pairing;
mod restart;
mod server;
mod shell;
mod socket;
mod sync;
pub(crate) mod target;
mod tunnels;
mod warm;
mod wireless;

pub(crate) use self::identify::own_serial;
pub use self::{
    backend::AdbBackend,
    server::{AdbServer, DeviceTracker},
    warm::keep_warm,
    wireless::{Advertised, Offer},
};

/// Reads one of this process's environment variables. An empty one counts as unset, as it does for adb.
pub(crate) fn variable(name: &str) -> Option<std::ffi::OsString> {
    std::env::var_os(name).filter(|value| !value.is_empty())
}
