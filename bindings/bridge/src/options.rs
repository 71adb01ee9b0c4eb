//! What a program passes to `connect` and `lease`.

use std::{path::PathBuf, time::Duration};

use android_ctl_core::{Code, Error, Options, Policy, Pool, Result, Session, catalog::Catalog, config::Config};
use android_ctl_virtual::VirtualPhone;
use serde::Deserialize;

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub(crate) struct Wishes {
    device: Option<String>,
    server: Option<String>,
    backend: Option<String>,
    route: Option<String>,
    timeout_ms: Option<f64>,
    project: Option<PathBuf>,
    policy: Option<Rules>,
    pub(crate) has_approver: bool,
}

/// A misspelt rule must not pass for no rule.
#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct Rules {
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
pub(crate) struct Search {
    devices: Vec<String>,
    servers: Vec<String>,
    wait_ms: Option<f64>,
}

pub(crate) fn duration(milliseconds: Option<f64>) -> Result<Option<Duration>> {
    const LONGEST: Duration = Duration::from_secs(24 * 60 * 60);
    let convert = |ms: f64| Duration::try_from_secs_f64(ms / 1000.0).ok().filter(|time| *time <= LONGEST);
    let wrong = || Error::new(Code::InvalidInput, "a time must be from 0 to 24 hours");
    milliseconds.map(|ms| convert(ms).ok_or_else(wrong)).transpose()
}

impl Rules {
    fn policy(&self) -> Result<Policy> {
        let safety = self.safety.as_deref().map(str::parse).transpose()?;
        let policy = safety.into_iter().fold(Policy::default(), Policy::safety);
        let policy = self.allow_only.iter().fold(policy, Policy::allow_only);
        let policy = self.deny.iter().fold(policy, Policy::deny);
        let policy = self.ask_before.iter().fold(policy, Policy::ask_before);
        Ok(self.only_apps.iter().fold(policy, Policy::only_apps))
    }
}

impl Wishes {
    pub(crate) fn config(&self) -> Result<Config> {
        self.project.as_ref().map_or_else(Config::discover, Config::of_project)
    }

    fn options(&self, catalog: &Catalog) -> Result<(Options, Config)> {
        let mut config = self.config()?;
        let given =
            [("device", &self.device), ("server", &self.server), ("backend", &self.backend), ("route", &self.route)];
        for (name, value) in given {
            value.iter().try_for_each(|value| config.set(name, value, &format!("the option `{name}`")))?;
        }
        let policy = self.policy.as_ref().map(Rules::policy).transpose()?.unwrap_or_default();
        policy.check_names(catalog)?;
        let options = Options::default().policy(policy).config(config.clone()).catalog(catalog.clone());
        Ok((duration(self.timeout_ms)?.into_iter().fold(options, Options::timeout), config))
    }

    pub(crate) fn session(&self, catalog: &Catalog) -> Result<Session> {
        match self.options(catalog)? {
            (options, config) if config.device().is_some_and(is_virtual) => self.virtual_session(options),
            (options, _) => Session::open(None, options),
        }
    }

    /// The virtual phone is not lent: each caller gets a new one.
    pub(crate) fn lender(&self, search: Search, catalog: &Catalog) -> Result<Lender> {
        let (options, config) = self.options(catalog)?;
        let names: Vec<_> = match search.devices.is_empty() {
            true => config.device().into_iter().collect(),
            false => search.devices.iter().map(String::as_str).collect(),
        };
        match names[..] {
            [only] if is_virtual(only) => return self.virtual_session(options).map(Lender::Virtual),
            _ if names.iter().any(|name| is_virtual(name)) => {
                return Err(Error::new(Code::InvalidInput, "the virtual phone cannot be one of several devices"));
            }
            _ => {}
        }
        let pool = Pool::new(options).devices(search.devices).servers(search.servers);
        Ok(Lender::Pool(Box::new(duration(search.wait_ms)?.into_iter().fold(pool, Pool::wait))))
    }

    fn virtual_session(&self, options: Options) -> Result<Session> {
        match self.backend.as_deref().filter(|backend| !["auto", "adb"].contains(&&*backend.to_lowercase())) {
            Some(backend) => Err(Error::new(Code::Unsupported, format!("the virtual phone has no {backend} backend"))),
            None => Ok(Session::new(VirtualPhone::default(), options.configured()?)),
        }
    }
}

pub(crate) enum Lender {
    Pool(Box<Pool>),
    Virtual(Session),
}

fn is_virtual(name: &str) -> bool {
    name.trim().eq_ignore_ascii_case(VirtualPhone::NAME)
}
