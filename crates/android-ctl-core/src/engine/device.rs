//! One device, and what is kept for it between calls.

use std::{
    fmt,
    path::Path,
    sync::{Arc, Mutex},
};

use android_ctl_support::locked;

use super::{
    Approvals, Call, Options, Reach, Standing, Store,
    catalog::Operation,
    extensions::Extensions,
    gate::{BackendSwitch, Cleanups, GuardedBackend},
    turn::Queue,
};
use crate::{
    backend::{DeviceBackend, Identity},
    engine::Invocation,
    transport::Connector,
};

/// One Android device. Clones are cheap and share its connection.
///
/// Each operation is a method that returns a [`Call`] to await. Input is sent in the order in which calls arrive,
/// and never twice. Dropping a call cancels it.
#[derive(Clone)]
pub struct Device {
    pub(super) shared: Arc<Shared>,
    /// Within a call, the backend that it began with.
    pinned_backend: Option<GuardedBackend>,
}

pub(super) struct Shared {
    pub(super) backends: BackendSwitch,
    pub(super) options: Options,
    pub(super) approvals: Approvals,
    /// The approvals that are remembered for every caller of this device.
    pub(super) standing: Standing,
    pub(super) store: Store,
    pub(super) queue: Queue,
    pub(super) cleanups: Cleanups,
    extensions: Mutex<Extensions>,
}

impl Device {
    /// Puts any backend behind the gate.
    pub fn new(backend: impl DeviceBackend, options: Options) -> Self {
        Self::from_shared(Arc::new(backend), None, options)
    }

    pub(super) fn from_shared(
        backend: Arc<dyn DeviceBackend>,
        connector: Option<Arc<dyn Connector>>,
        options: Options,
    ) -> Self {
        let store = Store::new(options.state_folder.as_deref(), &backend.identity().phone());
        let queue = Queue::new(store.folder().map(|folder| folder.join("queue")));
        let shared = Shared {
            backends: BackendSwitch::new(GuardedBackend::new(backend), connector),
            options,
            approvals: Approvals::default(),
            standing: Standing::default(),
            store,
            queue,
            cleanups: Cleanups::default(),
            extensions: Mutex::default(),
        };
        Self { shared: Arc::new(shared), pinned_backend: None }
    }

    pub(super) fn guarded(&self) -> GuardedBackend {
        self.pinned_backend.clone().unwrap_or_else(|| self.shared.backends.current())
    }

    /// This device for one call, which keeps its backend whatever other calls change.
    pub(super) fn pinned(&self, caller: Option<&Standing>) -> Self {
        let clients_own = match caller.map(|standing| &standing.reach) {
            Some(Reach::Client(own)) if self.pinned_backend.is_none() => own.for_phone(&self.hardware()),
            _ => None,
        };
        Self { shared: self.shared.clone(), pinned_backend: Some(clients_own.unwrap_or_else(|| self.guarded())) }
    }

    /// Which device this is, and through which backend.
    pub fn identity(&self) -> Identity {
        self.guarded().identity()
    }

    /// Calls any operation, including one that another crate defines.
    pub fn call<O: Operation>(&self, operation: O) -> Call<O> {
        Call::new(self.clone(), operation, Invocation::default())
    }

    pub(crate) fn options(&self) -> &Options {
        &self.shared.options
    }

    /// Waits until what cancelled calls left on the device, such as half a file, has been removed. A program that
    /// cancels a call and then exits should await this first.
    pub async fn tidied(&self) {
        self.shared.cleanups.finished().await;
    }

    pub(crate) fn hardware(&self) -> String {
        self.identity().phone()
    }

    pub(crate) fn state_folder(&self) -> Option<&Path> {
        self.shared.store.folder()
    }

    /// What a feature keeps for this device between calls. There is one value of each type.
    pub(crate) fn extension<T: Default + Send + Sync + 'static>(&self) -> Arc<T> {
        let mut extensions = locked(&self.shared.extensions);
        extensions.get().unwrap_or_else(|| {
            let first = Arc::new(T::default());
            extensions.insert(first.clone());
            first
        })
    }
}

impl fmt::Debug for Device {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_tuple("Device").field(&self.identity()).finish()
    }
}
