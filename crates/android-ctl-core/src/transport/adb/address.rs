//! Where the adb server listens, by adb's own rules.

use std::{fmt, net::IpAddr};

use android_ctl_support::text::quoted;

use crate::types::{Code, Error, Result};

const DEFAULT_HOST: &str = "127.0.0.1";
pub(crate) const DEFAULT_PORT: u16 = 5037;

#[derive(Debug, Clone, PartialEq, Eq)]
pub(crate) struct HostPort {
    pub(crate) host: String,
    pub(crate) port: u16,
}

impl HostPort {
    pub(crate) fn from_variables(variable: impl Fn(&str) -> Option<String>) -> Result<Self> {
        let (host, port) = match variable("ADB_SERVER_SOCKET") {
            Some(socket) => {
                let Some(place) = socket.trim().strip_prefix("tcp:") else {
                    let message = format!("ADB_SERVER_SOCKET is {}, and only TCP is supported", quoted(&socket));
                    return Err(Error::new(Code::Unsupported, message).with_hint("write it as tcp:HOST:PORT"));
                };
                let (host, port) = place.rsplit_once(':').unwrap_or((DEFAULT_HOST, place));
                (Some(host.to_owned()), parse_port("ADB_SERVER_SOCKET", port)?)
            }
            None => {
                let name = "ANDROID_ADB_SERVER_PORT";
                let port = variable(name).map_or(Ok(DEFAULT_PORT), |port| parse_port(name, &port))?;
                (variable("ANDROID_ADB_SERVER_ADDRESS"), port)
            }
        };
        Ok(Self { host: host.as_deref().unwrap_or(DEFAULT_HOST).trim().trim_matches(['[', ']']).to_owned(), port })
    }

    /// From `HOST:PORT`, `HOST` or `PORT`, with or without `tcp:`.
    pub(crate) fn parse(text: &str, default_port: u16) -> Result<Self> {
        let place = text.trim().trim_start_matches("tcp:");
        let (host, port) = match place.rsplit_once(':').filter(|_| !place.ends_with(']')) {
            Some((host, port)) => (host, parse_port(&quoted(text), port)?),
            None if place.bytes().all(|byte| byte.is_ascii_digit()) => {
                (DEFAULT_HOST, parse_port(&quoted(text), place)?)
            }
            None => (place, default_port),
        };
        let bracketed =
            host.strip_prefix('[').and_then(|host| host.strip_suffix(']')).filter(|ip| ip.parse::<IpAddr>().is_ok());
        let is_name = !host.is_empty() && host.chars().all(|c| c.is_ascii_alphanumeric() || ".-_".contains(c));
        match bracketed.or(is_name.then_some(host)) {
            Some(host) => Ok(Self { host: host.to_owned(), port }),
            None => {
                Err(Error::invalid(format!("{} is not an address", quoted(text))).with_hint("write it as HOST:PORT"))
            }
        }
    }

    /// One name for it however it was written, or none for the local server on its usual port.
    pub(crate) fn unless_usual(&self) -> Option<String> {
        if self.is_local() {
            (self.port != DEFAULT_PORT).then(|| self.port.to_string())
        } else {
            Some(self.to_string().to_lowercase())
        }
    }

    /// Whether a server that we start would be this one.
    pub(crate) fn is_local(&self) -> bool {
        self.host.eq_ignore_ascii_case("localhost") || self.host.parse().is_ok_and(|ip: IpAddr| ip.is_loopback())
    }
}

fn parse_port(variable: &str, text: &str) -> Result<u16> {
    let port = text.trim().parse().ok().filter(|port| *port != 0);
    port.ok_or_else(|| Error::invalid(format!("the port in {variable} must be 1 to 65535, not {}", quoted(text))))
}

impl fmt::Display for HostPort {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match android_ctl_support::text::word(&self.host) {
            host if host.contains(':') => write!(f, "[{host}]:{}", self.port),
            host => write!(f, "{host}:{}", self.port),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn address(variables: &[(&str, &str)]) -> Result<String> {
        let lookup = |name: &str| variables.iter().find(|(key, _)| *key == name).map(|(_, value)| value.to_string());
        HostPort::from_variables(lookup).map(|address| address.to_string())
    }

    #[test]
    fn the_socket_variable_beats_address_and_port() {
        let parts = [("ANDROID_ADB_SERVER_ADDRESS", "farm"), ("ANDROID_ADB_SERVER_PORT", "6000")];
        assert_eq!(address(&[]).unwrap(), "127.0.0.1:5037");
        assert_eq!(address(&parts).unwrap(), "farm:6000");
        assert_eq!(address(&[parts[0], parts[1], ("ADB_SERVER_SOCKET", "tcp:[::1]:7")]).unwrap(), "[::1]:7");
        assert_eq!(address(&[parts[0], ("ADB_SERVER_SOCKET", "tcp:7")]).unwrap(), "127.0.0.1:7");
    }

    #[test]
    fn an_address_may_leave_out_its_host_or_its_port() {
        let parsed = |text| HostPort::parse(text, 5037).map(|address| address.to_string()).ok();
        for (text, address) in
            [("farm", "farm:5037"), (" tcp:farm:6 ", "farm:6"), ("6", "127.0.0.1:6"), ("[::1]", "[::1]:5037")]
        {
            assert_eq!(parsed(text).as_deref(), Some(address));
        }
        assert_eq!(["", "farm:", ":6", "a b:6", "farm:70000", "::1"].map(parsed), [const { None }; 6]);
    }

    #[test]
    fn a_bad_variable_is_named() {
        for setting in [("ANDROID_ADB_SERVER_PORT", "70000"), ("ADB_SERVER_SOCKET", "localfilesystem:/x")] {
            assert!(address(&[setting]).unwrap_err().message().contains(setting.0));
        }
    }
}
