//! The typed API: a device, calls on it, and the gate that they pass.

mod asking;
mod call;
mod gate;
mod limits;
mod readback;
pub(crate) mod turn;
mod updates;

use std::{fmt, path::PathBuf, sync::Arc, time::Duration};

pub use self::{
    call::Call,
    gate::{Change, Context, Permit, Plan},
    readback::Changed,
    updates::{News, Running, Update},
};
use self::{
    gate::{Guarded, Selector, Tidying},
    turn::Queue,
};
pub(crate) use self::{
    gate::{RANDOM, Settings, Stream, Tally, described, hex},
    readback::Probe,
    updates::Watcher,
};
use crate::{
    Approver, Code, Connector, Error, Policy, Result, Session, Standing,
    backend::{DeviceBackend, Identity},
    catalog::Operation,
    config::Config,
    policy::Approvals,
    state::Store,
    tasks::{Board, Launcher},
};

/// How a [`Device`] behaves.
#[derive(Clone, Default)]
pub struct Options {
    pub(crate) policy: Policy,
    approver: Option<Arc<dyn Approver>>,
    approval_timeout: Option<Duration>,
    is_unattended: bool,
    pub(crate) timeout: Option<Duration>,
    pub(crate) state_folder: Option<PathBuf>,
    pub(crate) config: Arc<Config>,
    pub(crate) launcher: Option<Arc<dyn Launcher>>,
    pub(crate) board: Board,
}

impl Options {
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

    /// Sets [`Call::timeout`] for every call.
    #[must_use]
    pub fn timeout(self, timeout: Duration) -> Self {
        Self { timeout: Some(timeout), ..self }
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

    /// Sets where tasks run. By default they run in this process, and end with it.
    #[must_use]
    pub fn launcher(self, launcher: impl Launcher) -> Self {
        Self { launcher: Some(Arc::new(launcher)), ..self }
    }

    pub(crate) fn command_limit(&self) -> Duration {
        limits::for_command(self.timeout)
    }

    pub(crate) async fn connect(&self, connector: Arc<dyn Connector>) -> Result<Device> {
        let backend = self.in_time(connector.connect()).await?;
        Ok(Device::from_shared(backend, Some(connector), self.clone()))
    }

    /// Reaches a device within the time for one command, and a margin for starting the adb server.
    async fn in_time<T>(&self, connecting: impl Future<Output = Result<T>>) -> Result<T> {
        let limit = self.command_limit().saturating_add(Duration::from_secs(3));
        tokio::time::timeout(limit, connecting).await.map_err(|_| {
            Error::new(Code::Timeout, format!("the device did not answer within {limit:.0?}"))
                .with_hint("check the cable or the network")
        })?
    }
}

/// One Android device. Clones are cheap and share its connection.
///
/// Each operation is a method that returns a [`Call`] to await. Input is sent in the order in which calls arrive,
/// and never twice. Dropping a call cancels it.
#[derive(Clone)]
pub struct Device(
    Arc<Shared>,
    /// Within a call, the backend that it began with.
    Option<Guarded>,
);

struct Shared {
    backend: Selector,
    options: Options,
    approvals: Approvals,
    /// Answers that stand for every caller of this device.
    standing: Standing,
    store: Store,
    queue: Queue,
    tidying: Tidying,
}

impl Device {
    /// Connects to the device that the [`Config`] names, or else to the only one that is ready, through the backend
    /// that it names.
    pub async fn connect() -> Result<Self> {
        Self::connect_with(None, Options::default()).await
    }

    /// Connects to the device with this serial or profile name, or as [`connect`](Self::connect) does.
    ///
    /// It is [`Session::open`]'s device.
    pub async fn connect_with(name: Option<&str>, options: Options) -> Result<Self> {
        Session::open(name, options)?.device().await.cloned()
    }

    /// Puts any backend behind the gate.
    pub fn new(backend: impl DeviceBackend, options: Options) -> Self {
        Self::from_shared(Arc::new(backend), None, options)
    }

    fn from_shared(backend: Arc<dyn DeviceBackend>, connector: Option<Arc<dyn Connector>>, options: Options) -> Self {
        let store = Store::new(options.state_folder.as_deref(), backend.identity().phone());
        let queue = Queue::new(store.folder().map(|folder| folder.join("queue")));
        let shared = Shared {
            backend: Selector::new(Guarded::new(backend), connector),
            options,
            approvals: Approvals::default(),
            standing: Standing::default(),
            store,
            queue,
            tidying: Tidying::default(),
        };
        Self(Arc::new(shared), None)
    }

    fn guarded(&self) -> Guarded {
        self.1.clone().unwrap_or_else(|| self.0.backend.current())
    }

    fn pinned(&self) -> Self {
        Self(self.0.clone(), Some(self.guarded()))
    }

    /// Which device this is, and through which backend.
    pub fn identity(&self) -> Identity {
        self.guarded().identity()
    }

    /// Calls any operation, including one that another crate defines.
    pub fn call<O: Operation>(&self, operation: O) -> Call<O> {
        Call::new(self.clone(), operation, Settings::default())
    }

    pub(crate) fn options(&self) -> &Options {
        &self.0.options
    }

    /// Waits until what cancelled calls left on the device, such as half a file, has been removed. A program that
    /// cancels a call and then exits should await this first.
    pub async fn tidied(&self) {
        self.0.tidying.finished().await;
    }

    pub(crate) fn hardware(&self) -> String {
        self.identity().phone().to_owned()
    }
}

impl fmt::Debug for Device {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_tuple("Device").field(&self.identity()).finish()
    }
}
