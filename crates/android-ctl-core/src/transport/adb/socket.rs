//! A connection to a socket on the device, with no port on this computer.

use async_trait::async_trait;
use tokio::{
    io::{AsyncReadExt, AsyncWriteExt},
    net::tcp::{OwnedReadHalf, OwnedWriteHalf},
};

use super::connection::{AdbConnection, link_lost};
use crate::{
    backend::{Process, ProcessEvent, ProcessInput, ProcessOutput},
    types::Result,
};

const CHUNK: usize = 64 * 1024;

pub(super) async fn open(mut device: AdbConnection, address: &str) -> Result<Process> {
    device.request_or_fail(address.as_bytes()).await?;
    let (reader, writer) = device.0.into_split();
    Ok(Process::new(Writer(writer), Reader(reader)))
}

struct Writer(OwnedWriteHalf);

#[async_trait]
impl ProcessInput for Writer {
    async fn write(&mut self, bytes: &[u8]) -> Result<()> {
        self.0.write_all(bytes).await.map_err(link_lost)
    }

    async fn close(&mut self) -> Result<()> {
        self.0.shutdown().await.map_err(link_lost)
    }
}

struct Reader(OwnedReadHalf);

#[async_trait]
impl ProcessOutput for Reader {
    async fn next(&mut self) -> Result<ProcessEvent> {
        let mut bytes = Vec::with_capacity(CHUNK);
        let length = self.0.read_buf(&mut bytes).await.map_err(link_lost)?;
        Ok(if length == 0 { ProcessEvent::Exit(0) } else { ProcessEvent::Stdout(bytes) })
    }
}
