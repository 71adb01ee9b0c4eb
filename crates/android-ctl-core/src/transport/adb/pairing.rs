//! Pairing with a device on the network and connecting to it, through adb_client.

use std::net::SocketAddrV4;

use adb_client::{RustADBError, server::ADBServer};
use android_ctl_support::text::excerpt;

use super::{AdbServer, wireless::resolve};
use crate::types::{Code, Error, Result, blocking};

impl AdbServer {
    pub(crate) async fn dial_device(&self, address: SocketAddrV4) -> Result<()> {
        self.through_client(move |mut client| client.connect_device(address)).await
    }

    pub(crate) async fn pair(&self, address: SocketAddrV4, code: String) -> Result<()> {
        self.through_client(move |mut client| client.pair(address, code)).await
    }

    async fn through_client(
        &self,
        work: impl FnOnce(ADBServer) -> adb_client::Result<()> + Send + 'static,
    ) -> Result<()> {
        // Finding no server, adb_client would start one itself, and let it print on our stdout.
        self.devices().await?;
        let server = resolve(&self.address).await?;
        blocking(move || {
            work(ADBServer::new(server)).map_err(|cause| match cause {
                RustADBError::ADBRequestFailed(reason) => {
                    Error::new(Code::NoDevice, format!("adb says {}", excerpt(&reason)))
                }
                other => {
                    Error::new(Code::AdbUnavailable, format!("the adb server failed: {}", excerpt(&other.to_string())))
                }
            })
        })
        .await
    }
}
