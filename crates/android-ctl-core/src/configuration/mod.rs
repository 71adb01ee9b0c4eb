//! Settings from flags, variables, the project's `android-ctl.toml` and the user's, in that order.

pub(crate) mod app;
mod edit;
pub(crate) mod file;
mod limits;
mod load;
pub(crate) mod profile;
#[cfg(feature = "project")]
pub(crate) mod project;
pub(crate) mod root;

use std::{
    path::{Path, PathBuf},
    time::Duration,
};

use android_ctl_support::text::excerpt;

pub(crate) use self::file::NAME as FILE_NAME;
pub use self::{app::ProjectApp, profile::Group};
use crate::{
    android::activity::check_package,
    backend::BackendKind,
    policy::{Grant, Policy},
    transport::adb::AdbServer,
    types::{Code, Error, Profile, Result, RouteChoice, Safety, record},
};

const LONGEST_TIMEOUT: Duration = Duration::from_secs(24 * 60 * 60);
const SETTINGS: [&str; 10] =
    ["device", "backend", "route", "display", "server", "safety", "timeout", "approval_timeout", "package", "variant"];

record! {
    /// A value that one source gives.
    Setting {
        /// Its key in `android-ctl.toml`, but `device` for `default`.
        name: String,
        /// As it was written.
        value: String,
        /// Whether it counts. Every `allow`, `deny`, `ask` and `app` does.
        in_effect: bool,
        /// A flag, a variable, or a file and line.
        source: String,
    }
}

/// Everything that is configured. The default is nothing.
#[derive(Debug, Clone, Default)]
pub struct Config {
    pub(crate) project: Option<PathBuf>,
    pub(crate) user_file: Option<PathBuf>,
    /// From the weakest source to the strongest.
    pub(crate) settings: Vec<Setting>,
    pub(crate) profiles: Vec<Profile>,
    pub(crate) groups: Vec<Group>,
    pub(crate) grants: Vec<Grant>,
    pub(crate) dev: file::Dev,
}

impl Config {
    /// A JSON Schema for the file.
    pub fn schema() -> serde_json::Value {
        schemars::generate::SchemaSettings::draft07()
            .into_generator()
            .into_root_schema_for::<file::Content>()
            .to_value()
    }

    /// Overrides one of the [settings](Setting::name). `source` says who did, such as `--timeout`.
    pub fn set(&mut self, name: &str, value: &str, source: &str) -> Result<()> {
        self.record(name, value, source).map_err(|error| error.noting(format!("see {source}")))
    }

    fn record(&mut self, name: &str, value: &str, source: &str) -> Result<()> {
        let value = value.trim();
        match name {
            _ if limits::LISTS.contains(&name) => return self.record_limit(name, value, source),
            _ if value.is_empty() => return Err(Error::invalid(format!("the {name} is empty"))),
            "backend" => _ = BackendKind::list(value)?,
            "route" => _ = value.parse::<RouteChoice>()?,
            "display" if value.parse::<u16>().is_err() => {
                return Err(Error::invalid(format!("{} is not the number of a display", excerpt(value))));
            }
            "server" => _ = AdbServer::parse(value)?,
            "safety" => _ = value.parse::<Safety>()?,
            "timeout" | "approval_timeout" => _ = parse_timeout(value)?,
            "package" => check_package(value)?,
            "device" | "display" | "variant" => {}
            _ => return Err(Error::new(Code::InvalidInput, format!("there is no setting {}", excerpt(name)))),
        }
        self.settings.iter_mut().filter(|other| other.name == name).for_each(|other| other.in_effect = false);
        self.settings.push(Setting {
            name: name.to_owned(),
            value: value.to_owned(),
            in_effect: true,
            source: source.to_owned(),
        });
        Ok(())
    }

    fn setting(&self, name: &str) -> Option<&Setting> {
        self.settings.iter().find(|setting| setting.name == name && setting.in_effect)
    }

    fn value(&self, name: &str) -> Option<&str> {
        self.setting(name).map(|setting| setting.value.as_str())
    }

    /// The project's folder.
    pub fn project(&self) -> Option<&Path> {
        self.project.as_deref()
    }

    /// The chosen serial, profile, group or list.
    pub fn device(&self) -> Option<&str> {
        self.value("device")
    }

    /// The chosen timeout.
    pub fn timeout(&self) -> Option<Duration> {
        parse_timeout(self.value("timeout")?).ok()
    }

    /// `policy`, in the chosen safety mode and with the configured limits.
    pub fn apply_to(&self, policy: Policy) -> Policy {
        self.safety().into_iter().fold(self.limit(policy), Policy::safety)
    }

    /// The devices that a group, or a list such as `tv,phones`, names. `None` for a name that is neither.
    pub fn members(&self, names: &str) -> Option<Vec<String>> {
        let group = |name: &str| self.groups.iter().find(|group| group.name.eq_ignore_ascii_case(name.trim()));
        let single = |name: &str| vec![self.profile(name).map_or(name.trim(), |profile| &profile.name).to_owned()];
        let members = names.split(',').filter(|name| !name.trim().is_empty());
        let members = members.flat_map(|name| group(name).map_or_else(|| single(name), |group| group.members.clone()));
        (names.contains(',') || group(names).is_some()).then(|| members.collect())
    }

    /// The backend to start with, and then the others that an agent may choose.
    pub(crate) fn backends(&self) -> Vec<BackendKind> {
        self.value("backend").and_then(|names| BackendKind::list(names).ok()).unwrap_or(vec![BackendKind::Auto])
    }

    pub(crate) fn route(&self) -> Option<RouteChoice> {
        self.value("route")?.parse().ok()
    }

    pub(crate) fn display(&self) -> Option<u32> {
        self.value("display")?.parse().ok()
    }

    pub(crate) fn safety(&self) -> Option<Safety> {
        self.value("safety")?.parse().ok()
    }

    pub(crate) fn approval_timeout(&self) -> Option<Duration> {
        parse_timeout(self.value("approval_timeout")?).ok()
    }

    pub(crate) fn server(&self) -> Option<&str> {
        self.value("server")
    }

    pub(crate) fn is_loaded(&self) -> bool {
        self.user_file.is_some()
    }

    pub(crate) fn profiles(&self) -> impl Iterator<Item = &Profile> {
        self.profiles.iter()
    }

    pub(crate) fn profile(&self, name: &str) -> Option<&Profile> {
        self.profiles().find(|profile| profile.name.eq_ignore_ascii_case(name.trim()))
    }

    pub(crate) fn names(&self) -> Vec<String> {
        self.profiles()
            .map(|profile| &profile.name)
            .chain(self.groups.iter().map(|group| &group.name))
            .cloned()
            .collect()
    }
}

fn parse_timeout(text: &str) -> Result<Duration> {
    match humantime::parse_duration(&text.to_lowercase()) {
        Ok(time) if time <= LONGEST_TIMEOUT => Ok(time),
        Ok(_) => Err(Error::invalid("the limit for a timeout is 24h")),
        Err(_) => {
            Err(Error::invalid(format!("{} is not a time with its unit, such as 500ms, 10s or 2m", excerpt(text))))
        }
    }
}
