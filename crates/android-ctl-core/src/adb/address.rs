//! Where the adb server listens, by adb's own rules.

use std::{fmt, net::IpAddr};

use crate::{Code, Error, Result, text::quoted};

const DEFAULT_HOST: &str = "127.0.0.1";
const DEFAULT_PORT: u16 = 5037;

#[derive(Debug, Clone, PartialEq, Eq)]
pub(super) struct Address {
    pub(super) host: String,
    pub(super) port: u16,
}

impl Address {
    pub(super) fn from_variables(variable: impl Fn(&str) -> Option<String>) -> Result<Self> {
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

    /// Whether a server that we start would be this one.
    pub(super) fn is_local(&self) -> bool {
        self.host.eq_ignore_ascii_case("localhost") || self.host.parse().is_ok_and(|ip: IpAddr| ip.is_loopback())
    }
}

fn parse_port(variable: &str, text: &str) -> Result<u16> {
    let port = text.trim().parse().ok().filter(|port| *port != 0);
    port.ok_or_else(|| Error::invalid(format!("the port in {variable} must be 1 to 65535, not {}", quoted(text))))
}

impl fmt::Display for Address {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}:{}", crate::text::word(&self.host), self.port)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn address(variables: &[(&str, &str)]) -> Result<String> {
        let lookup = |name: &str| variables.iter().find(|(key, _)| *key == name).map(|(_, value)| value.to_string());
        Address::from_variables(lookup).map(|address| address.to_string())
    }

    #[test]
    fn the_socket_variable_beats_address_and_port() {
        let parts = [("ANDROID_ADB_SERVER_ADDRESS", "farm"), ("ANDROID_ADB_SERVER_PORT", "6000")];
        assert_eq!(address(&[]).unwrap(), "127.0.0.1:5037");
        assert_eq!(address(&parts).unwrap(), "farm:6000");
        assert_eq!(address(&[parts[0], parts[1], ("ADB_SERVER_SOCKET", "tcp:[::1]:7")]).unwrap(), "::1:7");
        assert_eq!(address(&[parts[0], ("ADB_SERVER_SOCKET", "tcp:7")]).unwrap(), "127.0.0.1:7");
    }

    #[test]
    fn a_bad_variable_is_named() {
        for setting in [("ANDROID_ADB_SERVER_PORT", "70000"), ("ADB_SERVER_SOCKET", "localfilesystem:/x")] {
            assert!(address(&[setting]).unwrap_err().message().contains(setting.0));
        }
    }
}
