//! Finding and reaching a device.

use std::sync::Arc;

use async_trait::async_trait;

use crate::{
    backend::{BackendKind, DeviceBackend},
    transport::adb::AdbServer,
    types::{Check, Code, DeviceEntry, Error, Result},
};

/// A way to find and reach a device.
#[async_trait]
pub trait Connector: Send + Sync + 'static {
    /// Every device that it can see.
    async fn devices(&self) -> Result<Vec<DeviceEntry>>;

    /// Reaches the device that it was made for.
    async fn connect(&self) -> Result<Arc<dyn DeviceBackend>>;

    /// Reaches the same device through another backend.
    async fn connect_through(&self, backend: BackendKind) -> Result<Arc<dyn DeviceBackend>> {
        Err(Error::new(Code::Unsupported, format!("this device cannot be reached through the {backend} backend")))
    }

    /// What `doctor` should say about this computer's side.
    async fn checks(&self) -> Vec<Check> {
        Vec::new()
    }

    /// The adb server behind it, which wireless links and emulators need.
    fn adb_server(&self) -> Option<&AdbServer> {
        None
    }
}
