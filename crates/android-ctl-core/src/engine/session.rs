//! One caller's use of one device, which need not be attached yet.

use std::sync::Arc;

use async_trait::async_trait;
use tokio::sync::OnceCell;

use super::{Call, Caller, Device, LastDevice, Operation, Options};
use crate::{
    backend::{Command, DeviceBackend, Identity, Output},
    configuration::Config,
    engine::Invocation,
    policy::{Grant, Policy},
    transport::{Connector, adb::AdbServer},
    types::{Code, DeviceEntry, Error, Info, Result, Scope},
};

pub(crate) const HOST: &str = "this computer";

/// What the catalog runs operations on. It connects when one first needs the device, and then never to another.
///
/// Its methods are the operations that work with no device attached. Clones are cheap, and are the same session.
#[derive(Clone)]
pub struct Session(Arc<Shared>);

struct Shared {
    connector: Arc<dyn Connector>,
    options: Options,
    device: OnceCell<Device>,
    /// Stands for this computer, so that changes to it pass the same gate.
    host: Device,
}

struct NoBackend;

#[async_trait]
impl DeviceBackend for NoBackend {
    fn identity(&self) -> Identity {
        Identity::new("host", HOST)
    }

    async fn run(&self, _: &Command) -> Result<Output> {
        Err(Error::new(Code::Unsupported, "that needs a device"))
    }
}

impl Session {
    /// A session that has not connected yet.
    pub fn new(connector: impl Connector, options: Options) -> Self {
        let host = Device::new(NoBackend, options.clone());
        Self(Arc::new(Shared { connector: Arc::new(connector), options, device: OnceCell::new(), host }))
    }

    /// What the caller may do.
    pub fn policy(&self) -> &Policy {
        &self.0.options.policy
    }

    /// `text` without the secrets that were typed in this session, and without what looks like a credential.
    pub fn masked(&self, text: &str) -> String {
        self.0.options.redactor.text(text)
    }

    /// The device. After a failure to connect, the next call tries again.
    pub async fn device(&self) -> Result<&Device> {
        let connecting = || async {
            let device = self.0.options.connect(self.0.connector.clone()).await?;
            LastDevice::remember(&self.0.options, &device);
            Ok(device)
        };
        self.0.device.get_or_try_init(connecting).await
    }

    /// As [`device`](Self::device), for a caller that may not go on to use it.
    pub(crate) async fn bind(&self) -> Result<&Device> {
        self.0.device.get_or_try_init(|| self.0.options.connect(self.0.connector.clone())).await
    }

    /// Ends the tasks that run in this process, puts back the settings of the mode `develop`, and waits until the device
    /// is [tidied](Device::tidied). Await it before the process exits.
    pub async fn close(&self) {
        self.0.options.background.end_all().await;
        if let Some(device) = self.0.device.get() {
            device.end_connections().await;
        }
        self.tidied().await;
    }

    pub(crate) async fn tidied(&self) {
        if let Some(device) = self.0.device.get() {
            device.tidied().await;
        }
    }

    /// Calls an operation that needs no device, including one that another crate defines.
    pub fn call<O: Operation>(&self, operation: O) -> Call<O> {
        let caller = Caller { session: Some(self.clone()), ..Caller::default() };
        Call::new(self.0.host.clone(), operation, Invocation { caller, ..Invocation::default() })
    }

    pub(crate) async fn device_for(&self, operation: Info) -> Result<&Device> {
        if operation.scope == Scope::Device { self.device().await } else { Ok(self.host()) }
    }

    /// A session that is bound to `device` from the start.
    pub(crate) fn of(device: &Device) -> Self {
        let session = Self::new(NoBackend, device.options().clone());
        _ = session.0.device.set(device.clone());
        session
    }

    pub(crate) fn host(&self) -> &Device {
        &self.0.host
    }

    pub(crate) fn options(&self) -> &Options {
        &self.0.options
    }

    /// What the user has approved for always, in their own `android-ctl.toml`.
    pub fn standing_approvals(&self) -> Result<Vec<Grant>> {
        self.config().current_grants()
    }

    /// Removes one of those. Every process asks again from its next call on.
    pub fn withdraw_approval(&self, grant: &Grant) -> Result<()> {
        self.config().remove_grant(grant)
    }

    pub(crate) fn config(&self) -> &Config {
        &self.0.options.config
    }

    pub(crate) fn connector(&self) -> &dyn Connector {
        self.0.connector.as_ref()
    }

    pub(crate) fn adb_server(&self) -> Result<&AdbServer> {
        self.connector()
            .adb_server()
            .ok_or_else(|| Error::new(Code::Unsupported, "that needs adb, and this device is not reached through it"))
    }

    pub(crate) fn bound_device(&self) -> Option<&Device> {
        self.0.device.get()
    }

    pub(crate) fn bound_serial(&self) -> Option<String> {
        self.bound_device().map(|device| device.identity().device)
    }
}

#[async_trait]
impl Connector for NoBackend {
    async fn devices(&self) -> Result<Vec<DeviceEntry>> {
        Ok(Vec::new())
    }

    async fn connect(&self) -> Result<Arc<dyn DeviceBackend>> {
        Ok(Arc::new(Self))
    }
}
