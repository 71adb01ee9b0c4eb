//! Reaching a device through adb when a session first needs one.

use std::sync::Arc;

use async_trait::async_trait;

use super::{AdbBackend, AdbServer, variable};
use crate::{Check, Connector, DeviceEntry, Result, backend::DeviceBackend, text::quoted};

/// Connects through the adb server that the environment names.
#[derive(Debug, Clone)]
pub struct AdbConnector {
    serial: Option<String>,
}

impl AdbConnector {
    /// For the device with this serial. Given none: the one in `ANDROID_SERIAL`, or the only one that is ready.
    pub fn new(serial: Option<&str>) -> Self {
        let inherited = || Some(variable("ANDROID_SERIAL")?.to_string_lossy().into_owned());
        Self { serial: serial.map(str::to_owned).or_else(inherited) }
    }
}

#[async_trait]
impl Connector for AdbConnector {
    async fn devices(&self) -> Result<Vec<DeviceEntry>> {
        AdbServer::from_environment()?.devices().await
    }

    async fn connect(&self) -> Result<Arc<dyn DeviceBackend>> {
        Ok(Arc::new(AdbBackend::connect(AdbServer::from_environment()?, self.serial.as_deref()).await?))
    }

    async fn checks(&self) -> Vec<Check> {
        let server = async {
            let server = AdbServer::from_environment()?;
            let count = server.devices().await?.len();
            // A server that is already running makes the program unnecessary.
            let program = AdbServer::program().map_or("not found".to_owned(), |path| quoted(&path.to_string_lossy()));
            Ok(format!("server at {}, devices listed: {count}, program: {program}", server.address))
        };
        vec![Check::new("adb", server.await)]
    }
}
