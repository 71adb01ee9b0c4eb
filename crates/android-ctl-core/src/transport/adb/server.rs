//! The adb server: starting it, and the services that need no device.

use std::{io, path::PathBuf, process::Stdio, sync::Arc, time::Duration};

use android_ctl_support::{HostProgram, text::excerpt};
use tokio::{net::TcpStream, time::timeout};

use super::{
    address::{DEFAULT_PORT, HostPort},
    connection::AdbConnection,
    devices,
    locate::find_adb,
    target::TransportSelector,
    variable,
};
use crate::{
    backend::warm::WarmLauncher,
    types::{Code, DeviceEntry, Error, Result},
};

/// The server answers from memory, so silence for this long means that it hangs or is not adb.
const ANSWER_TIMEOUT: Duration = Duration::from_secs(5);
/// The first start makes a key and scans USB.
const START_TIMEOUT: Duration = Duration::from_secs(20);

/// An adb server, on this computer or another.
#[derive(Debug, Clone)]
pub struct AdbServer {
    pub(crate) address: HostPort,
    may_start: bool,
    /// Set if its devices are to be kept warm.
    pub(crate) warm: Option<Arc<WarmLauncher>>,
}

impl AdbServer {
    /// The server that `adb` itself would use, which is started when it is local and not running.
    ///
    /// Honours `ADB_SERVER_SOCKET`, `ANDROID_ADB_SERVER_ADDRESS` and `ANDROID_ADB_SERVER_PORT`.
    pub fn from_environment() -> Result<Self> {
        let address = HostPort::from_variables(|name| Some(variable(name)?.to_string_lossy().into_owned()))?;
        Ok(Self::started_if_local(address))
    }

    /// A server that is already running.
    pub fn at(host: impl Into<String>, port: u16) -> Self {
        Self { address: HostPort { host: host.into(), port }, may_start: false, warm: None }
    }

    /// The server at `HOST:PORT`, `HOST` or `PORT`, which is started when it is local and not running.
    pub fn parse(address: &str) -> Result<Self> {
        HostPort::parse(address, DEFAULT_PORT).map(Self::started_if_local)
    }

    fn started_if_local(address: HostPort) -> Self {
        Self { may_start: address.is_local(), address, warm: None }
    }

    pub(crate) fn address(&self) -> String {
        self.address.to_string()
    }

    pub(crate) fn is_local(&self) -> bool {
        self.address.is_local()
    }

    /// Every connection that the server has, ready or not.
    pub async fn devices(&self) -> Result<Vec<DeviceEntry>> {
        Ok(devices::parse(&self.ask("host:devices-l").await?))
    }

    /// Follows the device list.
    pub async fn track(&self) -> Result<DeviceTracker> {
        let mut connection = self.open().await?;
        self.with_timeout(connection.request_or_fail(b"host:track-devices-l")).await?;
        Ok(DeviceTracker(connection))
    }

    pub(crate) fn program() -> Result<PathBuf> {
        find_adb(variable)
    }

    /// Uses a service that answers with one text.
    pub(super) async fn ask(&self, service: &str) -> Result<String> {
        let mut connection = self.open().await?;
        self.with_timeout(async {
            connection.request_or_fail(service.as_bytes()).await?;
            connection.read_text().await
        })
        .await
    }

    /// A socket that takes one service on the device.
    pub(super) async fn open_device(&self, route: &TransportSelector) -> Result<AdbConnection> {
        let request = match route.transport_id {
            Some(id) => format!("host:transport-id:{id}"),
            None => format!("host:transport:{}", route.serial),
        };
        let mut connection = self.open().await?;
        match self.with_timeout(connection.request(request.as_bytes())).await? {
            Ok(()) => Ok(connection),
            Err(reason) => Err(Error::new(Code::NoDevice, format!("adb says {}", excerpt(&reason)))),
        }
    }

    pub(super) async fn open(&self) -> Result<AdbConnection> {
        let mut stream = self.dial().await;
        if self.may_start && stream.as_ref().is_err_and(|error| error.kind() == io::ErrorKind::ConnectionRefused) {
            self.start().await?;
            stream = self.dial().await;
        }
        stream.map(AdbConnection).map_err(|cause| self.unavailable(&format!("cannot be reached: {cause}")))
    }

    async fn dial(&self) -> io::Result<TcpStream> {
        let stream =
            timeout(ANSWER_TIMEOUT, TcpStream::connect((self.address.host.as_str(), self.address.port))).await??;
        stream.set_nodelay(true)?;
        Ok(stream)
    }

    async fn start(&self) -> Result<()> {
        let program = Self::program()?;
        log::debug!("starting the adb server with {program:?}");
        let adb = HostProgram::new(&program)
            .without_secrets()
            .args(["-P", &self.address.port.to_string(), "start-server"])
            // The daemon would hold a pipe open, so the output is discarded.
            .stdout(Stdio::null())
            .stderr(Stdio::null())
            // With these set, adb takes even this computer for a remote one and starts nothing.
            .env_remove("ADB_SERVER_SOCKET")
            .env_remove("ANDROID_ADB_SERVER_ADDRESS");
        let failure = match adb.run_within(START_TIMEOUT).await {
            Ok(output) if output.status.success() => return Ok(()),
            Ok(output) => output.status.to_string(),
            Err(cause) if cause.kind() == io::ErrorKind::TimedOut => "it hangs".to_owned(),
            Err(cause) => cause.to_string(),
        };
        Err(self.unavailable(&format!("could not be started with {program:?}: {failure}")))
    }

    async fn with_timeout<T>(&self, exchange: impl Future<Output = Result<T>>) -> Result<T> {
        timeout(ANSWER_TIMEOUT, exchange).await.unwrap_or_else(|_| Err(self.unavailable("does not answer")))
    }

    fn unavailable(&self, why: &str) -> Error {
        Error::new(Code::AdbUnavailable, format!("the adb server at {} {why}", self.address))
            .with_hint("run `adb devices` to see what adb itself says")
    }
}

/// The device list, as it changes.
pub struct DeviceTracker(AdbConnection);

impl DeviceTracker {
    /// The whole list: at once on the first call, and then after each change.
    pub async fn next(&mut self) -> Result<Vec<DeviceEntry>> {
        Ok(devices::parse(&self.0.read_text().await?))
    }
}
