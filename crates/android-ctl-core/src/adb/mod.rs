//! The ADB backend: a client for the adb server's socket protocol.

mod address;
mod backend;
mod connector;
mod devices;
mod locate;
mod server;
mod shell;
mod sync;
mod wire;

pub use self::{
    backend::AdbBackend,
    connector::AdbConnector,
    server::{AdbServer, DeviceTracker},
};

/// Reads one of this process's environment variables. An empty one counts as unset, as it does for adb.
fn variable(name: &str) -> Option<std::ffi::OsString> {
    std::env::var_os(name).filter(|value| !value.is_empty())
}
