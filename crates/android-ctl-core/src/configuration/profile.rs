//! Names for devices, and for groups of them.

use android_ctl_support::text::excerpt;

use super::file::{Device, Source};
use crate::{
    transport::adb::AdbServer,
    types::{Error, Profile, Result, is_network_address, record},
};

record! {
    /// A name for several profiles.
    Group {
        /// The name.
        name: String,
        /// The profiles.
        members: Vec<String>,
        /// The file and line that define it.
        source: String,
    }
}

/// A name must not be mistaken for an address, a list or a word with a meaning of its own.
pub(crate) fn check_name(name: &str) -> Result<()> {
    if ["all", "virtual"].iter().any(|reserved| name.eq_ignore_ascii_case(reserved)) {
        return Err(Error::invalid(format!("the name {name} is reserved")));
    }
    if name.starts_with(char::is_alphanumeric)
        && name.len() <= 64
        && name.chars().all(|c| c.is_alphanumeric() || "_-".contains(c))
    {
        return Ok(());
    }
    Err(Error::invalid(format!(
        "{} is not a name: use up to 64 letters, digits, hyphens and underscores",
        excerpt(name)
    )))
}

impl Profile {
    pub(crate) fn read(name: &str, device: Device, file: &Source) -> Result<Self> {
        let refuse = |key: &str, error: Error| file.refuse(&["devices", name, key], &error);
        let [serial, avd, address, server] = [device.serial, device.avd, device.address, device.server]
            .map(|value| Some(value?.trim().to_owned()).filter(|value| !value.is_empty()));
        if serial.is_some() == avd.is_some() {
            return Err(refuse("", Error::invalid(format!("the profile {name} needs either `serial` or `avd`"))));
        }
        if serial.as_deref().is_some_and(|serial| is_network_address(serial) || serial.starts_with("emulator-")) {
            let error = Error::invalid("`serial` is the phone's own serial, and not adb's name for a connection");
            return Err(refuse("serial", error.with_hint("`android-ctl config add NAME` writes the profile for you")));
        }
        if address.as_deref().is_some_and(|address| !is_network_address(address)) {
            return Err(refuse("address", Error::invalid("`address` must be HOST:PORT")));
        }
        server.as_deref().map(AdbServer::parse).transpose().map_err(|error| refuse("server", error))?;
        Ok(Self { name: name.to_owned(), serial, avd, address, server, source: file.place(&["devices", name]) })
    }
}
