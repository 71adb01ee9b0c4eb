//! The typed API: a device, calls on it, and the gate that they pass.

mod asking;
mod call;
mod gate;
mod limits;
mod options;
mod readback;
pub(crate) mod turn;
mod updates;

use std::{
    fmt,
    path::Path,
    sync::{Arc, Mutex},
};

pub use self::{
    call::Call,
    gate::{Change, Context, DebuggableApp, Debuggee, Permit, Plan, hex},
    options::Options,
    readback::Changed,
    updates::{News, Running, Update},
};
pub(crate) use self::{
    gate::{ClientBackends, RANDOM, Settings, Stream, Tally, described},
    readback::Probe,
    updates::Watcher,
};
use self::{
    gate::{Guarded, Selector, Tidying},
    turn::Queue,
};
use crate::{
    Connector, Result, Session, Standing,
    backend::{DeviceBackend, Identity},
    catalog::Operation,
    locked,
    logs::Bookmark,
    policy::{Approvals, Reach},
    state::Store,
    ui::engine::PopupHandler,
};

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
    popup_handlers: Mutex<Vec<PopupHandler>>,
    /// The one that is read and touched.
    display: Mutex<u32>,
    trace_bookmark: Mutex<Bookmark>,
}

impl Device {
    /// Connects to the device that the [`Config`](crate::config::Config) names, or else to the only one that is ready, through the backend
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
        let store = Store::new(options.state_folder.as_deref(), &backend.identity().phone());
        let queue = Queue::new(store.folder().map(|folder| folder.join("queue")));
        let shared = Shared {
            backend: Selector::new(Guarded::new(backend), connector),
            display: Mutex::new(options.config.display().unwrap_or(0)),
            options,
            approvals: Approvals::default(),
            standing: Standing::default(),
            store,
            queue,
            tidying: Tidying::default(),
            popup_handlers: Mutex::default(),
            trace_bookmark: Mutex::default(),
        };
        Self(Arc::new(shared), None)
    }

    fn guarded(&self) -> Guarded {
        self.1.clone().unwrap_or_else(|| self.0.backend.current())
    }

    fn pinned(&self, caller: Option<&Standing>) -> Self {
        let own = match caller.map(|standing| &standing.reach) {
            Some(Reach::Client(own)) if self.1.is_none() => own.for_phone(&self.hardware()),
            _ => None,
        };
        Self(self.0.clone(), own.or_else(|| Some(self.guarded())))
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
        self.identity().phone()
    }

    pub(crate) fn state_folder(&self) -> Option<&Path> {
        self.0.store.folder()
    }

    pub(crate) fn display(&self) -> u32 {
        *locked(&self.0.display)
    }

    pub(crate) fn set_display(&self, id: u32) {
        *locked(&self.0.display) = id;
    }

    pub(crate) fn trace_bookmark(&self) -> &Mutex<Bookmark> {
        &self.0.trace_bookmark
    }

    pub(crate) fn popup_handlers(&self) -> &Mutex<Vec<PopupHandler>> {
        &self.0.popup_handlers
    }
}

impl fmt::Debug for Device {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_tuple("Device").field(&self.identity()).finish()
    }
}
