//! The device list.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::{
    Outcome, Result, Risk, Session,
    catalog::{Category, Info, Report, SessionOperation},
    text::word,
};

/// A device that is attached, and may or may not be ready.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, JsonSchema)]
#[non_exhaustive]
pub struct DeviceEntry {
    /// The name to choose it by.
    pub serial: String,
    /// adb's word for its state. `device` means ready.
    pub state: String,
    /// Its model name.
    pub model: Option<String>,
    /// adb's number for this connection.
    pub transport_id: Option<u64>,
    /// What to do when it is not ready.
    pub remedy: Option<String>,
}

impl DeviceEntry {
    /// An entry with no more than a serial and a state.
    pub fn new(serial: impl Into<String>, state: impl Into<String>) -> Self {
        Self { serial: serial.into(), state: state.into(), model: None, transport_id: None, remedy: None }
    }

    /// Whether it takes commands.
    pub fn is_ready(&self) -> bool {
        self.state == "device"
    }
}

/// List attached devices and their states.
///
/// A device that is not ready comes with the remedy.
#[derive(Deserialize, JsonSchema)]
pub(super) struct Devices {}

#[derive(Serialize, JsonSchema)]
pub(super) struct DeviceList {
    devices: Vec<DeviceEntry>,
    /// The serial of the device that this session is bound to.
    in_use: Option<String>,
}

impl SessionOperation for Devices {
    type Output = DeviceList;
    const INFO: Info = Info::new("devices", Category::Devices, Risk::Read).featured();

    async fn run(self, session: &Session) -> Result<Outcome<DeviceList>> {
        let devices = session.connector.devices().await?;
        let outcome = Outcome::observed(DeviceList { devices, in_use: session.bound_serial() });
        Ok(if outcome.data.devices.is_empty() {
            outcome.with_hint("plug in a phone with USB debugging on, start an emulator, or try `--device virtual`")
        } else {
            outcome
        })
    }
}

impl Report for DeviceList {
    fn text(&self) -> String {
        let width = self.devices.iter().map(|entry| word(&entry.serial).len()).max().unwrap_or(0).min(80);
        let lines = self.devices.iter().map(|entry| {
            let mut columns = vec![format!("{:width$}", word(&entry.serial)), entry.state.clone()];
            columns.extend(entry.model.as_deref().map(|model| word(model).into_owned()));
            columns.extend(entry.remedy.as_ref().map(|remedy| format!("({remedy})")));
            columns.extend((self.in_use.as_ref() == Some(&entry.serial)).then(|| "(in use)".to_owned()));
            columns.join("  ")
        });
        lines.reduce(|text, line| format!("{text}\n{line}")).unwrap_or_else(|| "no devices".to_owned())
    }
}
