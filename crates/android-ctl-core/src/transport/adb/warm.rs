//! The warm process of a device behind an adb server.

use std::{ffi::OsString, path::Path};

use async_trait::async_trait;

use super::{AdbServer, shell, target::TransportSelector};
use crate::{
    backend::{
        Process,
        warm::{self, ChannelOpener, WarmProcess},
    },
    types::{Error, Result},
};

/// `None` unless the session keeps devices warm.
pub(super) fn process_for(server: &AdbServer, route: &TransportSelector) -> Option<WarmProcess> {
    let mut device = vec![server.address.host.clone(), server.address.port.to_string(), route.serial.clone()];
    device.extend(route.transport_id.map(|id| id.to_string()));
    Some(server.warm.as_ref()?.process_for(device))
}

/// Does the work of the process that [`SessionBuilder::keep_warm`](crate::SessionBuilder::keep_warm) starts, given the
/// arguments that were added to its command. It returns after five idle minutes, or when the device has gone.
pub async fn keep_warm(arguments: &[OsString]) -> Result<()> {
    let invalid = || {
        Error::invalid("other commands start this process, which keeps a device's helper running between them")
            .with_hint("it ends after five idle minutes, and you can kill it at any time; `--no-warm` does without it")
    };
    let (socket, device) = arguments.split_first().ok_or_else(invalid)?;
    warm::serve(Path::new(socket), AdbDevice::from_arguments(device).ok_or_else(invalid)?).await
}

struct AdbDevice {
    server: AdbServer,
    route: TransportSelector,
}

impl AdbDevice {
    fn from_arguments(arguments: &[OsString]) -> Option<Self> {
        let words: Vec<_> = arguments.iter().map(|word| word.to_str()).collect::<Option<_>>()?;
        let [host, port, serial, rest @ ..] = words.as_slice() else { return None };
        let transport_id = rest.first().map(|id| id.parse()).transpose().ok()?;
        let route = TransportSelector { serial: (*serial).to_owned(), transport_id };
        Some(Self { server: AdbServer::at(*host, port.parse().ok()?), route })
    }
}

#[async_trait]
impl ChannelOpener for AdbDevice {
    async fn open(&self, script: &[u8]) -> Result<Process> {
        shell::start(self.server.open_device(&self.route).await?, script).await
    }
}
