//! What all of a server's connections share: the operations, and the devices that they run on.

use std::sync::Arc;

use android_ctl_core::{
    Code, Error, Fleet, Policy, Result, Session,
    catalog::{CallOptions, Catalog, Envelope},
    observe::Observer,
};
use rmcp::model::{JsonObject, Tool};
use serde_json::{Value, json};

use crate::{Tools, approval::Parking, tools};

/// An MCP server for one session, or for a fleet. Clones are cheap, and are the same server.
#[derive(Clone)]
pub struct Server {
    pub(crate) shared: Arc<Shared>,
    /// Not in `shared`, which a parked call holds, so that such calls end with the server.
    pub(crate) parking: Arc<Parking>,
    pub(crate) elicits: bool,
    pub(crate) new_observer: Option<Arc<dyn Fn() -> Arc<dyn Observer> + Send + Sync>>,
}

pub(crate) struct Shared {
    pub(crate) catalog: Catalog,
    pub(crate) policy: Policy,
    pub(crate) listed: Vec<Tool>,
    devices: Devices,
    tools: Tools,
}

enum Devices {
    One(Session),
    /// Each call names those that it is for.
    Several(Fleet),
}

impl Devices {
    fn members(&self) -> &[(String, Session)] {
        match self {
            Self::One(_) => &[],
            Self::Several(fleet) => fleet.members(),
        }
    }

    fn names(&self) -> Vec<&str> {
        self.members().iter().map(|(name, _)| name.as_str()).collect()
    }
}

impl Server {
    /// A server that has not touched the device yet. It fails only if `tools` or a rule has an unknown name.
    pub fn new(catalog: Catalog, session: Session, tools: &Tools) -> Result<Self> {
        Self::of(catalog, session.policy().clone(), Devices::One(session), tools)
    }

    /// A server whose tools take a `device`: one of the fleet's names, several with commas, or `all`. Its sessions
    /// should share a policy, as the first one's decides what is listed.
    pub fn for_fleet(catalog: Catalog, fleet: Fleet, tools: &Tools) -> Result<Self> {
        let policy = fleet.members().first().map(|(_, session)| session.policy().clone()).unwrap_or_default();
        Self::of(catalog, policy, Devices::Several(fleet), tools)
    }

    fn of(catalog: Catalog, policy: Policy, devices: Devices, tools: &Tools) -> Result<Self> {
        policy.check_names(&catalog)?;
        let (listed, tools) = (tools.list(&catalog, &policy, &devices.names())?, tools.clone());
        let shared = Arc::new(Shared { catalog, policy, listed, devices, tools });
        Ok(Self { shared, parking: Arc::default(), elicits: true, new_observer: None })
    }

    /// Treats every client as one that cannot show a form, so that no approval comes through a client.
    #[must_use]
    pub fn without_elicitation(self) -> Self {
        Self { elicits: false, ..self }
    }

    /// Gives each connection an observer of its own, in place of the session's. Stateless requests keep the session's.
    #[must_use]
    pub fn observing_connections(self, new_observer: impl Fn() -> Arc<dyn Observer> + Send + Sync + 'static) -> Self {
        Self { new_observer: Some(Arc::new(new_observer)), ..self }
    }

    /// What `tools/list` answers.
    pub fn tool_list(&self) -> Value {
        json!({"tools": self.shared.listed})
    }

    /// The names that a call chooses among; none if there is no choice.
    pub(crate) fn device_names(&self) -> Vec<&str> {
        self.shared.devices.names()
    }

    /// For each of those names, a server of that device alone.
    pub(crate) fn for_each_device(&self) -> Result<Vec<(String, Self)>> {
        let alone = |session: &Session| Self::new(self.shared.catalog.clone(), session.clone(), &self.shared.tools);
        let members = self.shared.devices.members().iter();
        members
            .map(|(name, session)| {
                Ok((
                    name.clone(),
                    Self { elicits: self.elicits, new_observer: self.new_observer.clone(), ..alone(session)? },
                ))
            })
            .collect()
    }

    pub(crate) fn offers(&self, operation: &str) -> bool {
        self.shared.catalog.entry(operation).is_ok_and(|entry| self.shared.policy.offers(entry.info))
    }
}

impl Shared {
    pub(crate) async fn call(&self, name: &str, mut arguments: JsonObject, options: CallOptions) -> Envelope {
        let catalog = &self.catalog;
        match &self.devices {
            Devices::One(session) => catalog.call(session, name, arguments.into(), options).await,
            Devices::Several(fleet) => match self.choose(fleet, name, arguments.remove(tools::DEVICE)) {
                Ok(chosen) => match chosen.members() {
                    [(_, session)] => catalog.call(session, name, arguments.into(), options).await,
                    _ => chosen.call(catalog, name, arguments.into(), options).await,
                },
                Err(error) => error.into(),
            },
        }
    }

    fn choose(&self, fleet: &Fleet, operation: &str, named: Option<Value>) -> Result<Fleet> {
        match named {
            Some(Value::String(names)) => fleet.only(&names),
            _ if self.catalog.entry(operation)?.info.concerns_a_device() => {
                let names = self.devices.names().join(", ");
                Err(Error::new(Code::AmbiguousDevice, format!("give `device`: {names} or all")))
            }
            _ => Ok(fleet.clone()),
        }
    }
}
