//! A device as it is listed, before anything connects to it.

use std::net::SocketAddr;

use super::record;

pub(crate) const HOW_TO_ATTACH: &str =
    "plug in a phone with USB debugging on, start an emulator, or try `--device virtual`";

record! {
    /// A device that is attached, and may or may not be ready.
    #[derive(Default)]
    DeviceEntry {
        /// The name to choose it by.
        serial: String,
        /// adb's word for its state. `device` means ready.
        state: String,
        /// Its model name.
        model: Option<String>,
        /// The profile that stands for it.
        profile: Option<String>,
        /// The phone's own serial, which a profile is keyed by.
        hardware_serial: Option<String>,
        /// For an emulator, the name of its virtual device.
        avd: Option<String>,
        /// adb's number for this connection.
        transport_id: Option<u64>,
        /// The other serials under which adb lists the same phone.
        also: Vec<String>,
        /// What to do when it is not ready.
        remedy: Option<String>,
    }

}

pub(crate) fn is_network_address(serial: &str) -> bool {
    serial.parse::<SocketAddr>().is_ok()
        || serial.split_once(':').is_some_and(|(host, port)| !host.is_empty() && port.parse::<u16>().is_ok())
}

impl DeviceEntry {
    /// An entry with no more than a serial and a state.
    pub fn new(serial: impl Into<String>, state: impl Into<String>) -> Self {
        Self { serial: serial.into(), state: state.into(), ..Self::default() }
    }

    /// Whether it takes commands.
    pub fn is_ready(&self) -> bool {
        self.state == "device"
    }

    pub(crate) fn is_wireless(&self) -> bool {
        is_network_address(&self.serial) || self.serial.contains("._tcp")
    }
}
