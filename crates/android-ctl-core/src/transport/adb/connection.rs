//! One socket to the adb server: length-prefixed requests, answered by `OKAY` or `FAIL`.

use std::io;

use android_ctl_support::text::excerpt;
use tokio::{
    io::{AsyncReadExt, AsyncWriteExt},
    net::TcpStream,
};

use crate::types::{Code, Error, Result};

pub(super) fn link_lost(cause: io::Error) -> Error {
    let message = match cause.kind() {
        io::ErrorKind::UnexpectedEof => "the link to the device was lost".to_owned(),
        _ => format!("the link to the device was lost ({cause})"),
    };
    Error::link_lost(message)
}

pub(super) fn protocol_error(what: &str, bytes: &[u8]) -> Error {
    let received = excerpt(&String::from_utf8_lossy(bytes));
    Error::new(Code::AdbUnavailable, format!("expected {what} from the adb server, and got {received}"))
        .with_hint("check that it is adb that listens on this port")
}

pub(super) struct AdbConnection(pub(super) TcpStream);

impl AdbConnection {
    /// Asks for a service. The inner error is the server's reason for refusing.
    pub(super) async fn request(&mut self, service: &[u8]) -> Result<Result<(), String>> {
        let length = u16::try_from(service.len()).map_err(|_| {
            Error::invalid(format!("a command of {} bytes is over adb's limit of 65535", service.len()))
        })?;
        self.write(&[format!("{length:04x}").as_bytes(), service].concat()).await?;
        self.read_status().await
    }

    pub(super) async fn read_status(&mut self) -> Result<Result<(), String>> {
        match &self.read_array().await? {
            b"OKAY" => Ok(Ok(())),
            b"FAIL" => Ok(Err(self.read_text().await?)),
            other => Err(protocol_error("OKAY or FAIL", other)),
        }
    }

    /// Asks for a service that has no expected reason to be refused.
    pub(super) async fn request_or_fail(&mut self, service: &[u8]) -> Result<()> {
        self.request(service).await?.map_err(|reason| {
            let name = String::from_utf8_lossy(service.split(|byte| *byte == b':').next().unwrap_or_default());
            Error::new(Code::CommandFailed, format!("adb refused a {name} request: {}", excerpt(&reason)))
        })
    }

    pub(super) async fn read_text(&mut self) -> Result<String> {
        let digits = self.read_array().await?;
        self.read_text_of_length(digits).await
    }

    /// For a service that may put `FAIL` before its text.
    #[cfg(feature = "wireless")]
    pub(super) async fn read_text_or_reason(&mut self) -> Result<String> {
        match &self.read_array().await? {
            b"FAIL" => self.read_text().await,
            digits => self.read_text_of_length(*digits).await,
        }
    }

    async fn read_text_of_length(&mut self, digits: [u8; 4]) -> Result<String> {
        let length = str::from_utf8(&digits).ok().and_then(|digits| usize::from_str_radix(digits, 16).ok());
        let mut text = vec![0; length.ok_or_else(|| protocol_error("a length", &digits))?];
        self.read(&mut text).await?;
        Ok(String::from_utf8_lossy(&text).into_owned())
    }

    pub(super) async fn read_array<const N: usize>(&mut self) -> Result<[u8; N]> {
        let mut bytes = [0; N];
        self.read(&mut bytes).await?;
        Ok(bytes)
    }

    pub(super) async fn read(&mut self, into: &mut [u8]) -> Result<()> {
        self.0.read_exact(into).await.map(drop).map_err(link_lost)
    }

    pub(super) async fn write(&mut self, bytes: &[u8]) -> Result<()> {
        self.0.write_all(bytes).await.map_err(link_lost)
    }
}
