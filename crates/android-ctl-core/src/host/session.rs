//! One caller's use of one device, which need not be attached yet.

use std::sync::Arc;

use async_trait::async_trait;
use tokio::sync::OnceCell;

use crate::{Check, Device, DeviceEntry, Options, Policy, Result, backend::DeviceBackend};

/// A way to find and reach a device.
#[async_trait]
pub trait Connector: Send + Sync + 'static {
    /// Every device that it can see.
    async fn devices(&self) -> Result<Vec<DeviceEntry>>;

    /// Reaches the device that it was made for.
    async fn connect(&self) -> Result<Arc<dyn DeviceBackend>>;

    /// What `doctor` should say about this computer's side.
    async fn checks(&self) -> Vec<Check> {
        Vec::new()
    }
}

/// What the catalog runs operations on. It connects when one first needs the device, and then never to another.
pub struct Session {
    pub(super) connector: Box<dyn Connector>,
    pub(super) options: Options,
    device: OnceCell<Device>,
}

impl Session {
    /// A session that has not connected yet.
    pub fn new(connector: impl Connector, options: Options) -> Self {
        Self { connector: Box::new(connector), options, device: OnceCell::new() }
    }

    /// What the caller may do.
    pub fn policy(&self) -> &Policy {
        &self.options.policy
    }

    /// The device. After a failure to connect, the next call tries again.
    pub async fn device(&self) -> Result<&Device> {
        self.device.get_or_try_init(|| self.options.connect(self.connector.as_ref())).await
    }

    pub(super) fn bound_serial(&self) -> Option<String> {
        self.device.get().map(|device| device.identity().device)
    }
}
