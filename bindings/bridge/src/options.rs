//! What a program passes to `connect` and `lease`.

use std::{path::PathBuf, time::Duration};

use android_ctl_core::{
    Error, Options, Policy, Pool, Result, Session, SessionBuilder, catalog::Catalog, config::Config,
};
use android_ctl_virtual::VirtualPhone;
use serde::Deserialize;

use crate::wording::Reader;

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub(crate) struct ConnectOptions {
    device: Option<String>,
    server: Option<String>,
    backend: Option<String>,
    route: Option<String>,
    timeout_ms: Option<f64>,
    project: Option<PathBuf>,
    policy: Option<PolicyOptions>,
    pub(crate) has_approver: bool,
    #[serde(default)]
    pub(crate) reader: Reader,
}

/// Unknown fields are refused, so that a misspelt rule is not silently ignored.
#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct PolicyOptions {
    safety: Option<String>,
    #[serde(alias = "allowOnly")]
    allow_only: Option<Vec<String>>,
    deny: Option<Vec<String>>,
    #[serde(alias = "askBefore")]
    ask_before: Option<Vec<String>>,
    #[serde(alias = "onlyApps")]
    only_apps: Option<Vec<String>>,
}

/// Where a lease looks.
#[derive(Deserialize)]
pub(crate) struct LeaseOptions {
    devices: Vec<String>,
    servers: Vec<String>,
    wait_ms: Option<f64>,
    wait_for_devices_ms: Option<f64>,
    /// See [`Pool::owner`].
    owner: Option<String>,
}

pub(crate) fn duration(milliseconds: Option<f64>) -> Result<Option<Duration>> {
    const LONGEST: Duration = Duration::from_secs(24 * 60 * 60);
    let convert = |ms: f64| Duration::try_from_secs_f64(ms / 1000.0).ok().filter(|time| *time <= LONGEST);
    let wrong = || Error::invalid("a time must be from 0 to 24 hours");
    milliseconds.map(|ms| convert(ms).ok_or_else(wrong)).transpose()
}

impl PolicyOptions {
    fn policy(&self) -> Result<Policy> {
        let mut policy = Policy::default();
        if let Some(safety) = &self.safety {
            policy = policy.safety(safety.parse()?);
        }
        if let Some(names) = &self.allow_only {
            policy = policy.allow_only(names);
        }
        if let Some(names) = &self.deny {
            policy = policy.deny(names);
        }
        if let Some(names) = &self.ask_before {
            policy = policy.ask_before(names);
        }
        if let Some(packages) = &self.only_apps {
            policy = policy.only_apps(packages);
        }
        Ok(policy)
    }
}

impl ConnectOptions {
    pub(crate) fn config(&self) -> Result<Config> {
        self.project.as_ref().map_or_else(Config::discover, Config::of_project)
    }

    pub(crate) fn timeout(&self) -> Result<Option<Duration>> {
        duration(self.timeout_ms)
    }

    fn config_with_overrides(&self) -> Result<Config> {
        let mut config = self.config()?;
        let overrides =
            [("device", &self.device), ("server", &self.server), ("backend", &self.backend), ("route", &self.route)];
        for (name, value) in overrides {
            if let Some(value) = value {
                config.set(name, value, &format!("the option `{name}`"))?;
            }
        }
        Ok(config)
    }

    fn device_options(&self, config: Config, catalog: &Catalog) -> Result<Options> {
        let policy = match &self.policy {
            Some(rules) => rules.policy()?,
            None => Policy::default(),
        };
        policy.check_names(catalog)?;
        let mut options = Options::default().policy(policy).config(config).catalog(catalog.clone());
        if let Some(timeout) = self.timeout()? {
            options = options.timeout(timeout);
        }
        Ok(options)
    }

    fn builder(&self, options: Options) -> Result<SessionBuilder> {
        let builder = SessionBuilder::new(options.configured()?);
        Ok(builder.virtual_phone(VirtualPhone::default).requested_backend(self.backend.as_deref()))
    }

    pub(crate) fn session(&self, catalog: &Catalog) -> Result<Session> {
        let options = self.device_options(self.config_with_overrides()?, catalog)?;
        self.builder(options)?.open(None)
    }

    /// The virtual phone is not leased: each caller gets a new one.
    pub(crate) fn lease_source(&self, lease: LeaseOptions, catalog: &Catalog) -> Result<LeaseSource> {
        let config = self.config_with_overrides()?;
        let options = self.device_options(config.clone(), catalog)?;
        let names: Vec<_> = if lease.devices.is_empty() {
            config.device().into_iter().collect()
        } else {
            lease.devices.iter().map(String::as_str).collect()
        };
        if names.iter().any(|name| is_virtual(name)) {
            if names.len() > 1 {
                return Err(Error::invalid("the virtual phone cannot be one of several devices"));
            }
            return self.builder(options).map(|builder| LeaseSource::Virtual(Box::new(builder)));
        }
        let mut pool = Pool::new(options).devices(lease.devices).servers(lease.servers);
        if let Some(wait) = duration(lease.wait_ms)? {
            pool = pool.wait(wait);
        }
        pool = pool.wait_for_devices(duration(lease.wait_for_devices_ms)?.unwrap_or_default());
        if let Some(owner) = lease.owner {
            pool = pool.owner(owner);
        }
        Ok(LeaseSource::Pool(Box::new(pool)))
    }
}

pub(crate) enum LeaseSource {
    Pool(Box<Pool>),
    Virtual(Box<SessionBuilder>),
}

fn is_virtual(name: &str) -> bool {
    name.trim().eq_ignore_ascii_case(VirtualPhone::NAME)
}
