//! Remembering which device a person used last.

use std::path::Path;

use serde::{Deserialize, Serialize};

use super::{Device, Options, Store, session::HOST};
use crate::types::{Code, Error, Result};

const FILE: &str = "last-device.json";

/// The device that was last connected to, by anyone but an agent.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct LastDevice {
    /// Its serial at the time.
    pub device: String,
    pub(crate) hardware: Option<String>,
}

impl LastDevice {
    /// From a state folder.
    pub fn load(state_folder: &Path) -> Result<Self> {
        let last = Store::new(Some(state_folder), HOST).load(FILE)?;
        last.ok_or_else(|| {
            Error::new(Code::NoDevice, "no device has been used yet").with_hint("name one with `--device`")
        })
    }

    /// A convenience, so a failure fails no call.
    pub(crate) fn remember(options: &Options, device: &Device) {
        let (store, identity) = (Store::new(options.state_folder.as_deref(), HOST), device.identity());
        let now = Self { device: identity.device, hardware: identity.hardware };
        if !options.policy.is_agent() && store.load(FILE).ok().flatten().as_ref() != Some(&now) {
            _ = store.save(FILE, &now).inspect_err(|error| log::debug!("{error}"));
        }
    }
}
