//! One finding about the set-up.

use schemars::JsonSchema;
use serde::Serialize;

use super::{Code, Error, Result};

/// One thing that `doctor` looked at.
#[derive(Debug, Clone, Serialize, JsonSchema)]
#[non_exhaustive]
pub struct Check {
    /// What was looked at.
    pub name: String,
    /// Whether it works.
    pub ok: bool,
    /// Whether the set-up fails without it.
    pub required: bool,
    /// What was found.
    pub finding: String,
    /// What to do when it does not work.
    pub remedy: Option<String>,
    #[serde(skip)]
    pub(crate) code: Option<Code>,
}

impl Check {
    pub(crate) fn of_unwanted_helper() -> Self {
        Self::new("helper", Err(Error::new(Code::Unsupported, "not tried, since the route is set to shell"))).optional()
    }

    /// A check that found something, or failed.
    pub fn new(name: impl Into<String>, result: Result<String>) -> Self {
        let name = name.into();
        match result {
            Ok(finding) => Self { name, ok: true, required: true, finding, remedy: None, code: None },
            Err(error) => {
                let remedy = error.hint().map(str::to_owned);
                Self { name, ok: false, required: true, finding: error.to_string(), remedy, code: Some(error.code()) }
            }
        }
    }

    /// For a thing that is not needed, such as a backend that is not in use.
    #[must_use]
    pub fn optional(self) -> Self {
        Self { required: false, code: None, ..self }
    }
}
