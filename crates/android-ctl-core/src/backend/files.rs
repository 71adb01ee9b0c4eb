//! The files of a transfer of several.

use tokio::io::{AsyncRead, AsyncWrite};

/// One file of [`DeviceBackend::push_all`](super::DeviceBackend::push_all).
pub struct FileToPush<'a> {
    /// Its content.
    pub source: &'a mut (dyn AsyncRead + Send + Unpin),
    /// Where it goes on the device.
    pub path: &'a str,
    /// Its permissions.
    pub mode: u32,
}

/// One file of [`DeviceBackend::pull_all`](super::DeviceBackend::pull_all).
pub struct FileToPull<'a> {
    /// Where it is on the device.
    pub path: &'a str,
    /// Takes its content.
    pub sink: &'a mut (dyn AsyncWrite + Send + Unpin),
}
