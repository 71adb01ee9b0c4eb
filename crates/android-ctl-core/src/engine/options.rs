//! What is fixed when a device is made.

use std::{path::PathBuf, sync::Arc, time::Duration};

use android_ctl_support::redact::Redactor;

use super::{Catalog, Device, background::Background, extensions::Extensions, observe::StepRecorder, timeouts};
use crate::{
    configuration::Config,
    engine::observe::Observer,
    policy::{Approver, Policy},
    transport::Connector,
    types::{Code, Error, Result, RouteChoice},
};

/// How a [`Device`] behaves.
#[derive(Clone)]
pub struct Options {
    pub(crate) policy: Policy,
    pub(super) approver: Option<Arc<dyn Approver>>,
    pub(crate) observer: Option<Arc<dyn Observer>>,
    pub(super) approval_timeout: Option<Duration>,
    pub(super) is_unattended: bool,
    pub(crate) timeout: Option<Duration>,
    pub(super) route: Option<RouteChoice>,
    pub(crate) state_folder: Option<PathBuf>,
    pub(crate) config: Arc<Config>,
    pub(crate) background: Background,
    /// The options of features, such as where tasks run.
    pub(crate) extensions: Extensions,
    /// Learns the secrets that are typed through any device with these options.
    pub(crate) redactor: Redactor,
    pub(super) catalog: Option<Catalog>,
    pub(super) builtins: Builtins,
}

/// What the engine needs from the layers above it. `Options::default` supplies it.
#[derive(Clone, Copy)]
pub(crate) struct Builtins {
    /// A function, because most programs never need the list.
    pub(crate) catalog: fn() -> Catalog,
    pub(crate) recorder: &'static dyn StepRecorder,
}

impl Options {
    pub(crate) fn new(builtins: Builtins) -> Self {
        Self {
            policy: Policy::default(),
            approver: None,
            observer: None,
            approval_timeout: None,
            is_unattended: false,
            timeout: None,
            route: None,
            state_folder: None,
            config: Arc::default(),
            background: Background::default(),
            extensions: Extensions::default(),
            redactor: Redactor::default(),
            catalog: None,
            builtins,
        }
    }

    /// The catalog that was set, or else this crate's.
    pub(crate) fn known_operations(&self) -> Catalog {
        self.catalog.clone().unwrap_or_else(self.builtins.catalog)
    }

    /// Sets what the caller may do. The default is permissive.
    #[must_use]
    pub fn policy(self, policy: Policy) -> Self {
        Self { policy, ..self }
    }

    /// Sets the way to reach a person when the policy asks for one.
    #[must_use]
    pub fn approver(self, approver: impl Approver) -> Self {
        Self { approver: Some(Arc::new(approver)), ..self }
    }

    /// Sets who is told of each call, such as a recorder of sessions.
    #[must_use]
    pub fn observer(self, observer: impl Observer) -> Self {
        Self { observer: Some(Arc::new(observer)), ..self }
    }

    /// Sets how long a question waits for a person, up to a day. The default is the configured time, or two minutes.
    #[must_use]
    pub fn approval_timeout(self, timeout: Duration) -> Self {
        Self { approval_timeout: Some(timeout.min(Duration::from_secs(24 * 60 * 60))), ..self }
    }

    /// Never waits for a person at a [`Desk`](crate::oversight::Desk): with no approver, a question is a refusal.
    #[must_use]
    pub fn unattended(self) -> Self {
        Self { is_unattended: true, ..self }
    }

    /// Sets [`Call::timeout`](crate::Call::timeout) for every call.
    #[must_use]
    pub fn timeout(self, timeout: Duration) -> Self {
        Self { timeout: Some(timeout), ..self }
    }

    /// Sets how the screen is read and input is sent. The default is the configured route, or else automatic.
    #[must_use]
    pub fn route(self, route: RouteChoice) -> Self {
        Self { route: Some(route), ..self }
    }

    /// Shares refs, turns, tasks, the audit log and a halt with every process that uses this folder. By default nothing
    /// is shared, and there is no audit log.
    #[must_use]
    pub fn state_folder(self, folder: impl Into<PathBuf>) -> Self {
        Self { state_folder: Some(folder.into()), ..self }
    }

    /// Sets the profiles, the project and its app. By default there are none.
    #[must_use]
    pub fn config(self, config: Config) -> Self {
        Self { config: Arc::new(config), ..self }
    }

    /// Sets the operations that the policy's rules may name, for typed calls. The default is those of this crate.
    #[must_use]
    pub fn catalog(self, catalog: Catalog) -> Self {
        Self { catalog: Some(catalog), ..self }
    }

    pub(crate) fn command_limit(&self) -> Duration {
        timeouts::for_command(self.timeout)
    }

    pub(crate) async fn connect(&self, connector: Arc<dyn Connector>) -> Result<Device> {
        let backend = self.in_time(connector.connect()).await?;
        Ok(Device::from_shared(backend, Some(connector), self.clone()))
    }

    /// Reaches a device within the time for one command, and a margin for starting the adb server.
    pub(super) async fn in_time<T>(&self, connecting: impl Future<Output = Result<T>>) -> Result<T> {
        let limit = self.command_limit().saturating_add(Duration::from_secs(3));
        tokio::time::timeout(limit, connecting).await.map_err(|_| {
            Error::new(Code::Timeout, format!("the device did not answer within {limit:.0?}"))
                .with_hint("check the cable or the network")
        })?
    }
}
