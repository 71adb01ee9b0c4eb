//! What a connection remembers between calls: its approvals, and the backend that it chose.

use std::sync::{Arc, Mutex};

use android_ctl_support::locked;

use super::ClientBackends;
use crate::{
    policy::Grant,
    types::{Change, Info},
};

/// The answers that stand for one connection. Clones share them.
#[derive(Debug, Clone, Default)]
pub struct Standing {
    grants: Arc<Mutex<Vec<(String, Grant)>>>,
    pub(crate) reach: Reach,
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
        Self { reach: Reach::Client(ClientBackends::default()), ..Self::default() }
    }

    /// For a request that cannot be told from other clients' requests, and so cannot move to root.
    pub fn of_one_request() -> Self {
        Self { reach: Reach::Request, ..Self::default() }
    }

    pub(crate) fn without_answers(&self) -> Self {
        Self { reach: self.reach.clone(), ..Self::default() }
    }

    pub(crate) fn add(&self, device: &str, grant: Grant) {
        locked(&self.grants).push((device.to_owned(), grant));
    }

    pub(crate) fn covers(&self, device: &str, operation: Info, change: &Change) -> bool {
        locked(&self.grants).iter().any(|(serial, grant)| serial == device && grant.covers(operation, change))
    }
}
