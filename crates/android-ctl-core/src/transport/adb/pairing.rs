//! Pairing with a device on the network, and connecting to it.

use std::{net::SocketAddrV4, time::Duration};

use adb_client::{RustADBError, server::ADBServer};
use android_ctl_support::text::excerpt;
use tokio::time::timeout;

use super::{AdbServer, wireless::resolve};
use crate::types::{Code, Error, Result, blocking};

/// The server waits for the phone, which may not be there.
const PAIRING_TIMEOUT: Duration = Duration::from_secs(30);

fn refusal(reason: &str) -> Error {
    Error::new(Code::NoDevice, format!("adb says {}", excerpt(reason)))
}

impl AdbServer {
    pub(crate) async fn dial_device(&self, address: SocketAddrV4) -> Result<()> {
        // Finding no server, adb_client would start one itself, and let it print on our stdout.
        self.devices().await?;
        let server = resolve(&self.address).await?;
        blocking(move || {
            ADBServer::new(server).connect_device(address).map_err(|cause| match cause {
                RustADBError::ADBRequestFailed(reason) => refusal(&reason),
                other => {
                    Error::new(Code::AdbUnavailable, format!("the adb server failed: {}", excerpt(&other.to_string())))
                }
            })
        })
        .await
    }

    /// Not through adb_client, which cannot read the `FAIL` that adb 34 sends after its `OKAY`.
    pub(crate) async fn pair(&self, address: SocketAddrV4, code: String) -> Result<()> {
        let mut connection = self.open().await?;
        let exchange = async {
            match connection.request(format!("host:pair:{code}:{address}").as_bytes()).await? {
                Ok(()) => connection.read_text_or_reason().await,
                Err(reason) => Ok(reason),
            }
        };
        let silence = |_| Error::new(Code::NoDevice, format!("{address} does not answer"));
        let said = timeout(PAIRING_TIMEOUT, exchange).await.map_err(silence)??;
        if said.starts_with("Successfully paired") { Ok(()) } else { Err(refusal(&said)) }
    }
}
