//! Answers that a person has let stand, so that the same question is not asked again.

use std::sync::{Arc, Mutex};

use schemars::JsonSchema;
use serde::Deserialize;

use crate::{
    Change, Risk,
    catalog::{Category, Info},
    device::ClientBackends,
    locked,
};

/// An operation that runs without asking.
#[derive(Debug, Clone, PartialEq, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub(crate) struct Grant {
    /// The operation's name.
    pub(crate) operation: String,
    /// The app that it may be done to. Without one, only what concerns no app is approved.
    pub(crate) package: Option<String>,
    /// The highest risk that is approved. Default: the operation's least, and at least `modify`.
    pub(crate) risk: Option<Risk>,
}

impl Grant {
    /// `None` where the operation and package say too little about what would be approved next.
    pub(crate) fn for_change(operation: Info, change: &Change) -> Option<Self> {
        // Input to a terminal is a shell command by other means.
        let is_open_ended = operation.open_ended
            || operation.category == Category::Input && (change.package.is_none() || change.risk > Risk::Modify);
        (change.risk < Risk::Root && !is_open_ended).then(|| Self {
            operation: operation.name.to_owned(),
            package: change.package.clone(),
            risk: Some(change.risk),
        })
    }

    pub(crate) fn covers(&self, operation: Info, change: &Change) -> bool {
        (self.operation.as_str(), &self.package) == (operation.name, &change.package)
            && change.risk <= self.risk.unwrap_or(operation.risk.max(Risk::Modify))
    }
}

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
