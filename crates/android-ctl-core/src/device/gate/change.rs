//! What an operation wants to do, in the form that the gate judges.

use std::fmt;

use schemars::JsonSchema;
use serde::Serialize;

use crate::{Decision, Risk, backend::Command, catalog::Report, text::word};

/// Commands that change the device, with what a person needs to know to approve them.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Change {
    pub(crate) risk: Risk,
    pub(crate) action: String,
    pub(crate) package: Option<String>,
    pub(super) commands: Vec<Command>,
}

impl Change {
    /// `action` says in words what `commands` do, such as `tap button "OK"`.
    pub fn new(risk: Risk, action: impl Into<String>, commands: Vec<Command>) -> Self {
        Self { risk, action: action.into(), package: None, commands }
    }

    /// Names the app that is affected.
    #[must_use]
    pub fn in_package(self, package: Option<&str>) -> Self {
        Self { package: package.map(str::to_owned), ..self }
    }

    pub(crate) fn shown_commands(&self) -> Vec<String> {
        self.commands.iter().map(Command::to_string).collect()
    }
}

impl fmt::Display for Change {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.action)?;
        self.package.iter().try_for_each(|package| write!(f, " in {}", word(package)))
    }
}

/// What a dry run found.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, JsonSchema)]
#[non_exhaustive]
pub struct Plan {
    /// What would be done, in words.
    pub action: String,
    /// The risk that it would be judged at.
    pub risk: Risk,
    /// What the policy would say.
    pub decision: Decision,
    /// The commands that would change the device. For a call that changes nothing, the commands that read it.
    pub commands: Vec<String>,
}

impl Report for Plan {
    fn text(&self) -> String {
        let commands: String = self.commands.iter().map(|command| format!("\n$ {command}")).collect();
        format!("{}\nrisk: {}, decision: {}{commands}", self.action, self.risk, self.decision)
    }
}
