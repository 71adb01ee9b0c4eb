//! The device list.

use android_ctl_support::text::word;

use crate::{
    engine::{Context, Operation, operation},
    types::{Category, DeviceEntry, HOW_TO_ATTACH, Info, Outcome, Report, Result, Risk, Scope, record, render},
};

record! {
    /// The attached devices.
    DeviceList {
        /// One entry for each.
        devices: Vec<DeviceEntry>,
        /// The serial of the device that this session is bound to.
        in_use: Option<String>,
    }
}

operation! {
    /// List attached devices and their states.
    ///
    /// A device that is not ready comes with the remedy. A phone that is attached in several ways is listed once.
    ///
    /// Keywords: list devices, adb devices, phones, plugged in, connected devices, connected phones, attached, serial
    /// number, available devices, which device.
    Devices as Session::devices {}
}

impl Operation for Devices {
    type Output = DeviceList;
    const INFO: Info =
        Info::new("devices", Category::Devices, Risk::Read).featured().scope(Scope::Host).keeps_to_apps();

    async fn run(self, cx: &Context) -> Result<Outcome<DeviceList>> {
        let session = cx.session()?;
        let mut devices = session.connector().devices().await?;
        for entry in &mut devices {
            entry.profile =
                session.config().profiles().find(|profile| profile.is_for(entry)).map(|profile| profile.name.clone());
        }
        let outcome = Outcome::observed(DeviceList { devices, in_use: session.bound_serial() });
        Ok(if outcome.data.devices.is_empty() { outcome.with_hint(HOW_TO_ATTACH) } else { outcome })
    }
}

impl Report for DeviceList {
    fn text(&self) -> String {
        if self.devices.is_empty() {
            return "no devices".to_owned();
        }
        // On a cable, the two serials are the same.
        let rows = self.devices.iter().cloned().map(|entry| DeviceEntry {
            hardware_serial: entry.hardware_serial.filter(|own| *own != entry.serial),
            ..entry
        });
        let table = render::lines(&rows.collect::<Vec<_>>());
        match &self.in_use {
            Some(serial) => format!("{table}\nin use: {}", word(serial)),
            None => table,
        }
    }
}
