//! One session or a fleet, for a caller whose user may name either.

use serde_json::Value;

use super::Fleet;
use crate::engine::{Catalog, Envelope, Session, catalog::CallOptions};

/// What the name of a device stands for. [`SessionBuilder::open_all`](super::SessionBuilder::open_all) makes it.
#[derive(Clone)]
pub enum Sessions {
    /// A single device.
    One(Session),
    /// `all`, a group or a list, even if it has only one member.
    Several(Fleet),
}

impl Sessions {
    /// The fleet's members, with their names. A single session has no name, so this is then empty.
    pub fn members(&self) -> &[(String, Session)] {
        match self {
            Self::One(_) => &[],
            Self::Several(fleet) => fleet.members(),
        }
    }

    /// Runs an operation by name, as [`Catalog::call`] or [`Fleet::call`] does.
    pub async fn call(&self, catalog: &Catalog, name: &str, arguments: Value, options: CallOptions) -> Envelope {
        match self {
            Self::One(session) => catalog.call(session, name, arguments, options).await,
            Self::Several(fleet) => fleet.call(catalog, name, arguments, options).await,
        }
    }

    /// [Closes](Session::close) each session in turn.
    pub async fn close(&self) {
        match self {
            Self::One(session) => session.close().await,
            Self::Several(fleet) => {
                for (_, session) in fleet.members() {
                    session.close().await;
                }
            }
        }
    }
}
