//! What a connection remembers between calls: its approvals, and the backend that it chose.

use std::sync::{
    Arc, Mutex,
    atomic::{AtomicU64, Ordering},
};

use android_ctl_support::locked;

use super::{ClientBackends, Device};
use crate::{
    policy::Grant,
    types::{Change, Info},
};

/// The answers that stand for one connection. Clones share them.
#[derive(Debug, Clone, Default)]
pub struct Standing {
    grants: Arc<Mutex<Vec<(String, Grant)>>>,
    pub(crate) reach: Reach,
    /// For one of several clients, whose connection can end before the session does.
    pub(super) client: Option<Arc<Client>>,
    /// Whether its calls put back the settings of connections that have ended.
    pub(super) is_putting_back: bool,
}

/// Dropping it ends the client's connection.
#[derive(Debug)]
pub(super) struct Client {
    pub(super) id: u64,
    /// Those on which it has settings to put back.
    devices: Mutex<Vec<Device>>,
}

impl Client {
    pub(super) fn has_changed(&self, device: &Device) {
        locked(&self.devices).push(device.clone());
    }
}

impl Drop for Client {
    fn drop(&mut self) {
        for device in locked(&self.devices).iter() {
            device.end_connection_of(self.id);
        }
    }
}

/// For whom a change of backend holds.
#[derive(Debug, Clone, Default)]
pub(crate) enum Reach {
    #[default]
    Session,
    Client(ClientBackends),
    /// A request that belongs to no client.
    Request,
}

impl Standing {
    /// For one of several clients that share a session. A backend that it changes to is its own.
    pub fn of_a_client() -> Self {
        static NEXT_ID: AtomicU64 = AtomicU64::new(0);
        let client = Client { id: NEXT_ID.fetch_add(1, Ordering::Relaxed), devices: Mutex::default() };
        Self { reach: Reach::Client(ClientBackends::default()), client: Some(Arc::new(client)), ..Self::default() }
    }

    /// For a request that cannot be told from other clients' requests, and so cannot move to root.
    pub fn of_one_request() -> Self {
        Self { reach: Reach::Request, ..Self::default() }
    }

    pub(crate) fn without_answers(&self) -> Self {
        Self { grants: Arc::default(), ..self.clone() }
    }

    pub(super) fn putting_back() -> Self {
        Self { is_putting_back: true, ..Self::default() }
    }

    pub(crate) fn add(&self, device: &str, grant: Grant) {
        locked(&self.grants).push((device.to_owned(), grant));
    }

    pub(crate) fn covers(&self, device: &str, operation: Info, change: &Change) -> bool {
        locked(&self.grants).iter().any(|(serial, grant)| serial == device && grant.covers(operation, change))
    }
}
