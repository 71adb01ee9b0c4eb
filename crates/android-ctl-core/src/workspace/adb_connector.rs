//! Reaching a device through adb when a session first needs one.

use std::sync::Arc;

use android_ctl_support::text::{closest, shown};
use async_trait::async_trait;

use crate::{
    backend::{DeviceBackend, warm::WarmLauncher},
    configuration::Config,
    engine::LastDevice,
    transport::{
        Connector,
        adb::{AdbBackend, AdbServer, identify, target::Target},
        relay::THIS_PHONE,
    },
    types::{Check, Code, DeviceEntry, Error, Profile, Reason, Result, is_network_address},
};

/// Connects through an adb server.
#[derive(Debug, Clone)]
pub struct AdbConnector {
    server: AdbServer,
    target: Target,
    profile_names: Vec<String>,
}

impl AdbConnector {
    /// For the profile of this name, or else the device with this serial. Given none: the only device that is ready.
    pub fn new(config: &Config, name: Option<&str>) -> Result<Self> {
        let profile = name.and_then(|name| config.profile(name));
        let server = match profile.and_then(|profile| profile.server.as_deref()).or(config.server()) {
            Some(address) => AdbServer::parse(address)?,
            None => AdbServer::from_environment()?,
        };
        let target = match (profile, name) {
            (Some(profile), _) => Target::Profile(profile.clone()),
            (None, Some(serial)) => Target::Serial(serial.to_owned()),
            (None, None) => Target::Only,
        };
        Ok(Self { server, target, profile_names: config.names() })
    }

    /// For the connection that adb gave this number, which tells apart devices with one serial.
    #[must_use]
    pub fn transport_id(self, id: u64) -> Self {
        Self { target: Target::Transport(id), ..self }
    }

    /// For the phone that was used last, and not for another that has taken its address.
    #[must_use]
    pub fn last(self, last: LastDevice) -> Self {
        let target = match last.hardware.filter(|_| last.device != THIS_PHONE) {
            Some(serial) => {
                let address = Some(last.device).filter(|device| is_network_address(device));
                Target::Profile(Profile {
                    name: "--last".to_owned(),
                    serial: Some(serial),
                    address,
                    ..Profile::default()
                })
            }
            None => Target::Serial(last.device),
        };
        Self { target, ..self }
    }

    pub(crate) fn keep_warm(mut self, launcher: Option<Arc<WarmLauncher>>) -> Self {
        self.server.warm = launcher;
        self
    }

    pub(crate) fn names_no_device(&self) -> bool {
        matches!(self.target, Target::Only)
    }

    pub(crate) fn names(&self, serial: &str) -> bool {
        matches!(&self.target, Target::Serial(name) if name.eq_ignore_ascii_case(serial))
    }

    pub(crate) async fn bind(&self) -> Result<AdbBackend> {
        AdbBackend::bind(self.server.clone(), self.target.clone()).await.map_err(|error| self.suggest_profile(error))
    }

    /// A serial that adb does not list may be a misspelt profile.
    fn suggest_profile(&self, error: Error) -> Error {
        let Target::Serial(name) = &self.target else { return error };
        if error.code() != Code::NoDevice || is_network_address(name) || !error.is(Reason::NotListed) {
            return error;
        }
        match closest(name, self.profile_names.iter().map(String::as_str)) {
            Some(likely) => error.noting("no profile has that name").with_hint(format!("did you mean {likely}?")),
            None if self.profile_names.is_empty() => error,
            None => error.noting(format!("the profiles and groups are {}", self.profile_names.join(", "))),
        }
    }
}

#[async_trait]
impl Connector for AdbConnector {
    async fn devices(&self) -> Result<Vec<DeviceEntry>> {
        Ok(identify::phones(&self.server, self.server.devices().await?).await)
    }

    async fn connect(&self) -> Result<Arc<dyn DeviceBackend>> {
        Ok(Arc::new(self.bind().await?))
    }

    async fn checks(&self) -> Vec<Check> {
        let finding = self.server.devices().await.map(|listed| {
            // A server that is already running makes the program unnecessary.
            let program = AdbServer::program().map_or("not found".to_owned(), |path| shown(&path));
            format!("server at {}, devices listed: {}, program: {program}", self.server.address, listed.len())
        });
        vec![Check::new("adb", finding)]
    }

    fn adb_server(&self) -> Option<&AdbServer> {
        Some(&self.server)
    }
}
