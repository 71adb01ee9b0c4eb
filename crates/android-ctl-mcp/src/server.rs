//! What all of a server's connections share: the operations, and the devices that they run on.

use std::sync::Arc;

use android_ctl_core::{
    Code, Error, Fleet, Policy, Result, Session, Sessions,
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
    pub(crate) allows_elicitation: bool,
    pub(crate) new_observer: Option<Arc<dyn Fn() -> Arc<dyn Observer> + Send + Sync>>,
}

pub(crate) struct Shared {
    pub(crate) catalog: Catalog,
    pub(crate) policy: Policy,
    pub(crate) listed: Vec<Tool>,
    /// With several, each call names the devices that it is for.
    sessions: Sessions,
    tools: Tools,
}

impl Server {
    /// A server that has not touched the device yet. It fails only if `tools` or a rule has an unknown name.
    pub fn new(catalog: Catalog, session: Session, tools: &Tools) -> Result<Self> {
        Self::for_sessions(catalog, Sessions::One(session), tools)
    }

    /// A server whose tools take a `device`: one of the fleet's names, several with commas, or `all`. Its sessions
    /// should share a policy, as the first one's decides what is listed.
    pub fn for_fleet(catalog: Catalog, fleet: Fleet, tools: &Tools) -> Result<Self> {
        Self::for_sessions(catalog, Sessions::Several(fleet), tools)
    }

    /// As [`new`](Self::new) for one session, and as [`for_fleet`](Self::for_fleet) for several.
    pub fn for_sessions(catalog: Catalog, sessions: Sessions, tools: &Tools) -> Result<Self> {
        let first = match &sessions {
            Sessions::One(session) => Some(session),
            Sessions::Several(fleet) => fleet.members().first().map(|(_, session)| session),
        };
        let policy = first.map(|session| session.policy().clone()).unwrap_or_default();
        policy.check_names(&catalog)?;
        let listed = tools.list(&catalog, &policy, &device_names(&sessions))?;
        let shared = Arc::new(Shared { catalog, policy, listed, sessions, tools: tools.clone() });
        Ok(Self { shared, parking: Arc::default(), allows_elicitation: true, new_observer: None })
    }

    /// Treats every client as one that cannot show a form, so that no approval comes through a client.
    #[must_use]
    pub fn without_elicitation(self) -> Self {
        Self { allows_elicitation: false, ..self }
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
        device_names(&self.shared.sessions)
    }

    /// For each of those names, a server of that device alone.
    pub(crate) fn for_each_device(&self) -> Result<Vec<(String, Self)>> {
        let mut servers = Vec::new();
        for (name, session) in self.shared.sessions.members() {
            let mut server = Self::new(self.shared.catalog.clone(), session.clone(), &self.shared.tools)?;
            server.allows_elicitation = self.allows_elicitation;
            server.new_observer = self.new_observer.clone();
            servers.push((name.clone(), server));
        }
        Ok(servers)
    }

    pub(crate) fn offers(&self, operation: &str) -> bool {
        self.shared.catalog.entry(operation).is_ok_and(|entry| self.shared.policy.offers(entry.info))
    }
}

impl Shared {
    pub(crate) async fn call(&self, name: &str, mut arguments: JsonObject, options: CallOptions) -> Envelope {
        let chosen = match &self.sessions {
            Sessions::One(_) => self.sessions.clone(),
            Sessions::Several(fleet) => match self.choose(fleet, name, arguments.remove(tools::DEVICE)) {
                Ok(chosen) => unwrap_single(chosen),
                Err(error) => return error.into(),
            },
        };
        chosen.call(&self.catalog, name, arguments.into(), options).await
    }

    fn choose(&self, fleet: &Fleet, operation: &str, named: Option<Value>) -> Result<Fleet> {
        match named {
            Some(Value::String(names)) => fleet.only(&names),
            _ if self.catalog.entry(operation)?.info.concerns_a_device() => {
                let names = device_names(&self.sessions).join(", ");
                Err(Error::new(Code::AmbiguousDevice, format!("give `device`: {names} or all")))
            }
            _ => Ok(fleet.clone()),
        }
    }
}

fn device_names(sessions: &Sessions) -> Vec<&str> {
    sessions.members().iter().map(|(name, _)| name.as_str()).collect()
}

/// A call for one member of a fleet gets a plain result, and not a list of one.
fn unwrap_single(fleet: Fleet) -> Sessions {
    match fleet.members() {
        [(_, session)] => Sessions::One(session.clone()),
        _ => Sessions::Several(fleet),
    }
}
