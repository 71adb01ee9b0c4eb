//! A name for a device, and telling which listed device it means.

use std::fmt;

use android_ctl_support::text::word;

use super::{DeviceEntry, record};

record! {
    /// A name for one phone or emulator, however it is attached.
    #[derive(Default)]
    Profile {
        /// The name.
        name: String,
        /// The phone's own serial.
        serial: Option<String>,
        /// The name of an emulator's virtual device.
        avd: Option<String>,
        /// Where to dial it.
        address: Option<String>,
        /// The adb server that it is attached to.
        server: Option<String>,
        /// The file and line that define it.
        source: String,
    }

}

impl Profile {
    pub(crate) fn is_for(&self, entry: &DeviceEntry) -> bool {
        let agree = |ours: &Option<String>, theirs: Option<&String>| {
            ours.as_ref().zip(theirs).is_some_and(|(a, b)| a.eq_ignore_ascii_case(b))
        };
        // On a cable, a phone that cannot be asked yet is listed under its own serial.
        agree(&self.avd, entry.avd.as_ref())
            || agree(&self.serial, entry.hardware_serial.as_ref().or(Some(&entry.serial)))
    }
}

impl fmt::Display for Profile {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{} ({})", self.name, word(self.serial.as_ref().or(self.avd.as_ref()).map_or("", String::as_str)))
    }
}
