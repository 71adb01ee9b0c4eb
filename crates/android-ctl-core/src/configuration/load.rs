//! Gathering the configuration from its files and variables.

use std::path::PathBuf;

use android_ctl_support::text::{closest, excerpt};

use super::{
    Config, Group, SETTINGS, Setting,
    file::{self, Source},
    limits::LISTS,
    profile,
};
use crate::{
    backend::BackendKind,
    transport::adb::{AdbServer, variable},
    types::{Error, Profile, Result, Safety},
};

impl Config {
    /// `is_open_ended` tells the operations for which a file may not store an approval.
    pub(crate) fn load(project: Option<PathBuf>, is_open_ended: fn(&str) -> bool) -> Result<Self> {
        let home =
            variable("ANDROID_CTL_HOME").map(PathBuf::from).or_else(|| Some(dirs::config_dir()?.join("android-ctl")));
        let mut config =
            Self { project, user_file: Some(home.unwrap_or_default().join(file::NAME)), ..Self::default() };
        let project_file = config.project.as_ref().map(|folder| folder.join(file::NAME));
        for (path, is_project) in [(config.user_file.clone(), false), (project_file, true)] {
            if let Some(path) = path {
                config.add_file(&Source::read(&path)?, is_project, is_open_ended)?;
            }
        }
        let adb_variables = ["ADB_SERVER_SOCKET", "ANDROID_ADB_SERVER_ADDRESS", "ANDROID_ADB_SERVER_PORT"];
        if let Some(name) = adb_variables.into_iter().find(|name| variable(name).is_some()) {
            config.set("server", &AdbServer::from_environment()?.address(), name)?;
        }
        let own_variables =
            SETTINGS.into_iter().chain(LISTS).map(|name| (name, format!("ANDROID_CTL_{}", name.to_uppercase())));
        for (name, source) in [("device", "ANDROID_SERIAL".to_owned())].into_iter().chain(own_variables) {
            if let Some(value) = variable(&source) {
                config.set(name, &value.to_string_lossy(), &source)?;
            }
        }
        Ok(config)
    }

    fn add_file(&mut self, file: &Source, is_project: bool, is_open_ended: fn(&str) -> bool) -> Result<()> {
        let mut content = file.content()?;
        let mut own_names: Vec<String> = Vec::new();
        let tables = content
            .devices
            .keys()
            .map(|name| ["devices", name])
            .chain(content.groups.keys().map(|name| ["groups", name]));
        for keys @ [_, name] in tables {
            profile::check_name(name).map_err(|error| file.refuse(&keys, &error))?;
            if own_names.iter().any(|other| other.eq_ignore_ascii_case(name)) {
                return Err(file.refuse(&keys, &Error::invalid(format!("the name {name} is used twice"))));
            }
            own_names.push(name.to_owned());
        }
        // A checkout must not turn the user's name for a test phone into another phone.
        let taken = self.names();
        let mut is_free = |table: &str, name: &String| {
            let is_taken = taken.iter().any(|other| other.eq_ignore_ascii_case(name));
            self.settings.extend(is_taken.then(|| {
                let source = format!("{} (a project cannot redefine the user's)", file.place(&[table, name]));
                Setting { name: table.to_owned(), value: name.clone(), in_effect: false, source }
            }));
            !is_taken
        };
        content.devices.retain(|name, _| is_free("devices", name));
        content.groups.retain(|name, _| is_free("groups", name));
        for (name, device) in content.devices {
            self.profiles.push(Profile::read(&name, device, file)?);
        }
        for (name, given) in content.groups {
            let member = |member: &String| {
                self.profile(member).map(|profile| profile.name.clone()).ok_or_else(|| self.unknown(member))
            };
            let members = given
                .iter()
                .map(member)
                .collect::<Result<_>>()
                .map_err(|error| file.refuse(&["groups", &name], &error))?;
            self.groups.push(Group { source: file.place(&["groups", &name]), name, members });
        }
        match content.dev {
            Some(dev) if is_project => self.dev = dev,
            Some(_) => return Err(file.refuse(&["dev"], &Error::invalid("only a project's file can have `[dev]`"))),
            None => {}
        }
        self.add_grants(content.approved, file, is_project, is_open_ended)?;
        for (name, list) in LISTS.into_iter().zip([content.allow, content.deny, content.ask, content.app]) {
            let added = list.map_or(Ok(()), |list| self.record_limit(name, &list.join(", "), &file.place(&[name])));
            added.map_err(|error| file.refuse(&[name], &error))?;
        }
        let values = [
            content.default,
            content.backend,
            content.route,
            content.display.map(|id| id.to_string()),
            content.server,
            content.safety,
            content.timeout,
            content.approval_timeout,
            content.package,
            content.variant,
        ];
        for (name, value) in SETTINGS.into_iter().zip(values).filter_map(|(name, value)| Some((name, value?))) {
            let key = [if name == "device" { "default" } else { name }];
            let is_known = self.profile(&value).is_some()
                || self.members(&value).is_some()
                || value.trim().eq_ignore_ascii_case("virtual");
            if name == "device" && !is_known {
                return Err(file.refuse(&key, &self.unknown(&value)));
            }
            // A checkout is not trusted to loosen what its user chose, or the default.
            let limit = self.safety().map_or(Safety::Confirm, |chosen| chosen.min(Safety::Confirm));
            let loosens = match name {
                "safety" => value.parse().is_ok_and(|mode: Safety| mode > limit),
                "backend" => BackendKind::list(&value).is_ok_and(|all| all.into_iter().any(BackendKind::can_gain_root)),
                _ => false,
            };
            if is_project && loosens {
                let source = format!("{} (a project can only tighten it)", file.place(&key));
                self.settings.push(Setting { name: name.to_owned(), value, in_effect: false, source });
                continue;
            }
            self.record(name, &value, &file.place(&key)).map_err(|error| file.refuse(&key, &error))?;
        }
        Ok(())
    }

    fn unknown(&self, name: &str) -> Error {
        let (error, names) = (Error::invalid(format!("there is no profile {}", excerpt(name))), self.names());
        closest(name, names.iter().map(String::as_str))
            .iter()
            .fold(error, |error, likely| error.with_hint(format!("did you mean {likely}?")))
    }
}
