//! The words in which a policy is stated.

use std::{fmt, str::FromStr};

use android_ctl_support::text::{quoted, wire_name};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::Error;

/// How much harm an operation can do, from least to most.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum Risk {
    /// Changes nothing on the device.
    Read,
    /// What a person does in an ordinary app: tap, type, launch, open a web link.
    Interact,
    /// Changes the device's set-up: installing, settings, writing files, raw intents, input to Settings.
    Modify,
    /// Can lose data or run anything: uninstalling, deleting, rebooting, shell commands, input to terminals.
    Destructive,
    /// A caller's own command, run as uid 0.
    Root,
}

/// Which risks run, ask or are refused.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Serialize, JsonSchema)]
#[serde(rename_all = "kebab-case")]
#[non_exhaustive]
pub enum Safety {
    /// Only [`Risk::Read`] runs.
    ReadOnly,
    /// [`Risk::Interact`] runs too. The rest is refused.
    Strict,
    /// [`Risk::Interact`] runs, and the rest asks a person.
    Confirm,
    /// As [`Confirm`](Self::Confirm), but [`Risk::Modify`] runs for the project's own debuggable app, and for an agent's
    /// display, language and network settings, which are put back when its connection ends.
    Develop,
    /// Everything runs, except that [`Risk::Root`] asks.
    Permissive,
}

impl Safety {
    /// Every mode, from the tightest.
    pub const ALL: &[Self] = &[Self::ReadOnly, Self::Strict, Self::Confirm, Self::Develop, Self::Permissive];
}

impl FromStr for Safety {
    type Err = Error;

    fn from_str(name: &str) -> Result<Self, Error> {
        let mode = Self::ALL.iter().find(|mode| mode.to_string().eq_ignore_ascii_case(name.trim()));
        mode.copied().ok_or_else(|| {
            Error::invalid(format!(
                "{} is not a safety mode: use read-only, strict, confirm, develop or permissive",
                quoted(name)
            ))
        })
    }
}

/// What a policy says about a risk.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum Decision {
    /// It runs.
    Run,
    /// It runs once a person has approved.
    Ask,
    /// It never runs.
    Refuse,
}

macro_rules! display_as_in_json {
    ($($name:ty),*) => {$(
        impl fmt::Display for $name {
            fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
                f.pad(&wire_name(self))
            }
        }
    )*};
}
display_as_in_json!(Risk, Safety, Decision);
