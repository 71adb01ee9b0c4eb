//! Answers that a person has let stand, so that the same question is not asked again.

use std::sync::{Arc, Mutex};

use schemars::JsonSchema;
use serde::Deserialize;

use crate::{
    Change, Risk,
    catalog::{Category, Info},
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
    pub(crate) const OPEN_ENDED: [&str; 10] = [
        "shell",
        "dev",
        "submit_task",
        "run_task",
        "lua_exec",
        "hook_lua",
        "hook_switch",
        "hook_keep",
        "plugin_load",
        "script_save",
    ];

    /// `None` where the operation and package say too little about what would be approved next.
    pub(crate) fn for_change(operation: Info, change: &Change) -> Option<Self> {
        // Input to a terminal is a shell command by other means.
        let is_open_ended = Self::OPEN_ENDED.contains(&operation.name)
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
pub struct Standing(Arc<Mutex<Vec<(String, Grant)>>>);

impl Standing {
    pub(crate) fn add(&self, device: &str, grant: Grant) {
        locked(&self.0).push((device.to_owned(), grant));
    }

    pub(crate) fn covers(&self, device: &str, operation: Info, change: &Change) -> bool {
        locked(&self.0).iter().any(|(serial, grant)| serial == device && grant.covers(operation, change))
    }
}
