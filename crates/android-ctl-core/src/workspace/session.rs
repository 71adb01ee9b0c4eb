//! Opening a session, or a device, as the user has configured it.

use std::sync::Arc;

use super::SessionBuilder;
use crate::{
    configuration::Config,
    engine::{Device, Options, Session, default_state_folder},
    types::Result,
};

impl Session {
    /// A session through the configured backend, for this serial or profile name, or else for the configured or only
    /// device.
    ///
    /// The options are [configured](Options::configured), and the state folder is the
    /// [default](crate::default_state_folder) unless one was set.
    pub fn open(name: Option<&str>, options: Options) -> Result<Self> {
        SessionBuilder::new(options.configured()?).open(name)
    }
}

impl Device {
    /// Connects to the device that the [`Config`](crate::config::Config) names, or else to the only one that is ready, through the backend
    /// that it names.
    pub async fn connect() -> Result<Self> {
        Self::connect_with(None, Options::default()).await
    }

    /// Connects to the device with this serial or profile name, or as [`connect`](Self::connect) does.
    ///
    /// It is [`Session::open`]'s device.
    pub async fn connect_with(name: Option<&str>, options: Options) -> Result<Self> {
        Session::open(name, options)?.device().await.cloned()
    }
}

impl Options {
    /// With what the user has configured. [`Config::discover`] is used unless a [config](Self::config) was set. Its
    /// timeout applies if none was set, its safety mode where that is tighter than the policy, and its limits always.
    pub fn configured(mut self) -> Result<Self> {
        if !self.config.is_loaded() {
            self = self.config(Config::discover()?);
        }
        self.timeout = self.timeout.or(self.config.timeout());
        self.policy = self.config.limit(self.policy);
        if let Some(safety) = self.config.safety() {
            self.policy = self.policy.at_most(safety);
        }
        Ok(self)
    }

    pub(crate) fn with_default_state(self) -> Result<Self> {
        let folder = self.state_folder.clone().map_or_else(default_state_folder, Ok)?;
        Ok(self.state_folder(folder))
    }

    pub(crate) fn on_server(mut self, address: &str) -> Result<Self> {
        Arc::make_mut(&mut self.config).set("server", address, "the list of servers")?;
        Ok(self)
    }
}
