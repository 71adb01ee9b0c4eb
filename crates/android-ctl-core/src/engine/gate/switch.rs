//! Changing a device's backend. A call keeps the one that it began with, because that is what the gate judged it by.

use std::{
    collections::HashMap,
    fmt,
    sync::{Arc, Mutex},
};

use android_ctl_support::locked;

use super::{Context, GuardedBackend, Permit};
use crate::{
    backend::{BackendKind, Identity, Privilege},
    engine::Reach,
    transport::Connector,
    types::{Code, Error, Result},
};

/// The backend that new calls get, and the way to others.
pub(in crate::engine) struct BackendSwitch {
    current: Mutex<GuardedBackend>,
    connector: Option<Arc<dyn Connector>>,
}

impl BackendSwitch {
    pub(in crate::engine) fn new(first: GuardedBackend, connector: Option<Arc<dyn Connector>>) -> Self {
        Self { current: Mutex::new(first), connector }
    }

    pub(in crate::engine) fn current(&self) -> GuardedBackend {
        locked(&self.current).clone()
    }
}

/// The backends that one client has changed to, each with its phone.
#[derive(Clone, Default)]
pub(crate) struct ClientBackends(Arc<Mutex<HashMap<String, GuardedBackend>>>);

impl ClientBackends {
    pub(in crate::engine) fn for_phone(&self, phone: &str) -> Option<GuardedBackend> {
        locked(&self.0).get(phone).cloned()
    }
}

impl fmt::Debug for ClientBackends {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_set().entries(locked(&self.0).keys()).finish()
    }
}

/// A backend that has answered, and runs nothing until a permit has put it to use.
pub(crate) struct ConnectedBackend(GuardedBackend);

impl ConnectedBackend {
    pub(crate) fn identity(&self) -> Identity {
        self.0.identity()
    }
}

impl Context {
    pub(crate) async fn connect_through(&self, backend: BackendKind) -> Result<ConnectedBackend> {
        let (options, now) = (self.device.options(), self.device.identity());
        let connector = self.device.shared.backends.connector.as_deref().ok_or_else(|| {
            Error::new(Code::Unsupported, format!("this device was made with the {} backend alone", now.backend))
                .with_hint("open it with Session::open or Device::connect_with")
        })?;
        let reached = ConnectedBackend(GuardedBackend::new(options.in_time(connector.connect_through(backend)).await?));
        // Refs, turns and approvals all belong to one phone.
        if reached.identity().hardware != now.hardware {
            return Err(Error::new(Code::NoDevice, format!("the {backend} backend leads to another phone")));
        }
        Ok(reached)
    }
}

impl Permit<'_> {
    /// Carries out the next command, which is how the command line would be asked for this.
    pub(crate) async fn change_backend(&mut self, reached: ConnectedBackend) -> Result<()> {
        let cx = self.cx;
        self.on_host(async {
            match cx.invocation.caller.standing.as_ref().map(|standing| &standing.reach) {
                Some(Reach::Client(own)) => {
                    _ = locked(&own.0).insert(cx.device.shared.backends.current().identity().phone(), reached.0)
                }
                _ => *locked(&cx.device.shared.backends.current) = reached.0,
            }
            Ok(())
        })
        .await
    }

    /// Carries out the next command, which is how `adb` would be asked for this.
    pub(crate) async fn restart_daemon(&mut self, privilege: Privilege) -> Result<()> {
        self.on_host(self.cx.device.guarded().backend.restart_as(privilege)).await
    }
}
