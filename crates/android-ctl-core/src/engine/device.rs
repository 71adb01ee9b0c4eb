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
    gate::{Cleanups, GuardedBackend, Selector, Settings},
    turn::Queue,
};
use crate::{
    backend::{DeviceBackend, Identity},
    ops::{logs::Bookmark, ui::driver::PopupHandler},
    transport::Connector,
};

/// One Android device. Clones are cheap and share its connection.
///
/// Each operation is a method that returns a [`Call`] to await. Input is sent in the order in which calls arrive,
/// and never twice. Dropping a call cancels it.
#[derive(Clone)]
pub struct Device(
    pub(super) Arc<Shared>,
    /// Within a call, the backend that it began with.
    Option<GuardedBackend>,
);

pub(super) struct Shared {
    pub(super) backend: Selector,
    pub(super) options: Options,
    pub(super) approvals: Approvals,
    /// Answers that stand for every caller of this device.
    pub(super) standing: Standing,
    pub(super) store: Store,
    pub(super) queue: Queue,
    pub(super) tidying: Cleanups,
    popup_handlers: Mutex<Vec<PopupHandler>>,
    /// The one that is read and touched.
    display: Mutex<u32>,
    trace_bookmark: Mutex<Bookmark>,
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
            backend: Selector::new(GuardedBackend::new(backend), connector),
            display: Mutex::new(options.config.display().unwrap_or(0)),
            options,
            approvals: Approvals::default(),
            standing: Standing::default(),
            store,
            queue,
            tidying: Cleanups::default(),
            popup_handlers: Mutex::default(),
            trace_bookmark: Mutex::default(),
        };
        Self(Arc::new(shared), None)
    }

    pub(super) fn guarded(&self) -> GuardedBackend {
        self.1.clone().unwrap_or_else(|| self.0.backend.current())
    }

    pub(super) fn pinned(&self, caller: Option<&Standing>) -> Self {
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
