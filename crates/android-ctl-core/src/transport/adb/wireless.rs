//! Pairing with, connecting to and discovering devices on the network.

use std::net::{SocketAddr, SocketAddrV4};

use android_ctl_support::text::word;

use super::{AdbServer, address::HostPort};
use crate::types::{Code, Error, Result, choice, record};

const USUAL_DEVICE_PORT: u16 = 5555;

choice! {
    /// What a phone is waiting for.
    Offer {
        /// A connection from a computer that it knows.
        Connect,
        /// The code on its pairing dialog.
        Pair,
    }
}

record! {
    /// A phone's announcement on the local network.
    Advertised {
        /// Where it listens.
        address: String,
        /// What for.
        offer: Offer,
        /// The phone's serial, where the name gives it.
        hardware_serial: Option<String>,
        /// The announcement's name.
        name: String,
    }
}

/// adb_client's own reader rejects the whole list when one name has a space, as `adb-X-y (2)` does.
fn parse(list: &str) -> Vec<Advertised> {
    let service = |line: &str| {
        let [name, kind, address] = line.split('\t').map(str::trim).collect::<Vec<_>>().try_into().ok()?;
        let serial = name.strip_prefix("adb-").map(|rest| match rest.rsplit_once('-') {
            // Wireless debugging adds a random word to the serial.
            Some((serial, _)) if kind.contains("-tls-") => serial,
            _ => rest,
        });
        let offer = if kind.contains("pairing") { Offer::Pair } else { Offer::Connect };
        Some(Advertised {
            address: address.to_owned(),
            offer,
            hardware_serial: serial.map(str::to_owned),
            name: name.to_owned(),
        })
    };
    list.lines().filter_map(service).collect()
}

pub(super) async fn resolve(address: &HostPort) -> Result<SocketAddrV4> {
    let host = word(&address.host);
    let found = tokio::net::lookup_host((address.host.as_str(), address.port)).await;
    let mut found = found.map_err(|cause| Error::new(Code::NoDevice, format!("cannot find {host}: {cause}")))?;
    let ipv4 = found.find_map(|address| if let SocketAddr::V4(address) = address { Some(address) } else { None });
    ipv4.ok_or_else(|| {
        Error::new(Code::Unsupported, format!("{host} has no IPv4 address"))
            .with_hint("`--device ADDRESS` connects over IPv6 too")
    })
}

impl AdbServer {
    pub(crate) async fn advertised(&self) -> Result<Vec<Advertised>> {
        self.ask("host:mdns:services").await.map(|list| parse(&list)).map_err(|error| match error.code() {
            Code::CommandFailed => Error::new(Code::Unsupported, "this adb server cannot discover devices")
                .with_hint("use Google's platform-tools 30 or later; some Linux builds of adb lack mDNS"),
            _ => error,
        })
    }

    /// A device's `HOST` or `HOST:PORT` as adb will list it.
    pub(crate) async fn device_address(text: &str) -> Result<SocketAddrV4> {
        resolve(&HostPort::parse(text, USUAL_DEVICE_PORT)?).await
    }

    /// Not through adb_client, which cannot name a device that adb found by itself.
    pub(crate) async fn disconnect(&self, serial: &str) -> Result<()> {
        self.ask(&format!("host:disconnect:{serial}")).await.map(drop)
    }
}

#[cfg(not(feature = "wireless"))]
impl AdbServer {
    pub(crate) async fn dial_device(&self, _: SocketAddrV4) -> Result<()> {
        Err(Error::needs_feature("connecting", "wireless"))
    }

    pub(crate) async fn pair(&self, _: SocketAddrV4, _: String) -> Result<()> {
        Err(Error::needs_feature("pairing", "wireless"))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_serial_is_read_from_each_kind_of_name() {
        let found = parse(
            "adb-R5-CT1-aB3dEf (2)\t_adb-tls-connect._tcp\t10.0.0.5:37001\n\
             adb-R5-CT1\t_adb._tcp.\t10.0.0.5:5555\nnoise\nstudio-x\t_adb-tls-pairing._tcp\t10.0.0.6:4000\n",
        );
        let facts: Vec<_> = found.iter().map(|service| (service.hardware_serial.as_deref(), service.offer)).collect();
        assert_eq!(facts, [(Some("R5-CT1"), Offer::Connect), (Some("R5-CT1"), Offer::Connect), (None, Offer::Pair)]);
    }
}
