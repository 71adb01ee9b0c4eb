//! The global flags, and the session that they describe.

use std::{
    io::{IsTerminal, stderr, stdin},
    path::PathBuf,
    time::Duration,
};

use android_ctl_core::{
    Code, Error, Options, Policy, Result, Safety, Session, adb::AdbConnector, default_state_folder, quoted,
};
use android_ctl_virtual::VirtualPhone;
use clap::{
    Arg, ArgAction, ArgMatches,
    builder::{FalseyValueParser, PossibleValuesParser, TypedValueParser},
    value_parser,
};

use crate::prompt::Terminal;

const LONGEST_TIMEOUT: Duration = Duration::from_secs(24 * 60 * 60);

pub(crate) struct Settings {
    device: Option<String>,
    backend: String,
    safety: Option<Safety>,
    project: Option<PathBuf>,
    timeout: Option<Duration>,
    non_interactive: bool,
    pub(crate) allow_destructive: bool,
    pub(crate) dry_run: bool,
    pub(crate) json: bool,
    pub(crate) verbose: bool,
}

pub(crate) fn flags() -> [Arg; 10] {
    let global = |name: &'static str, help: &'static str| {
        Arg::new(name).long(name).help(help).global(true).help_heading("Global options")
    };
    let inherited = |name: &'static str, help| {
        let variable = format!("ANDROID_CTL_{}", name.to_uppercase().replace('-', "_"));
        // An empty variable counts as unset, as it does for adb.
        let is_empty = std::env::var_os(&variable).is_some_and(|value| value.is_empty());
        if is_empty { global(name, help) } else { global(name, help).env(variable).hide_env_values(true) }
    };
    let switch = |flag: Arg| flag.action(ArgAction::SetTrue).value_parser(FalseyValueParser::new());
    let modes =
        PossibleValuesParser::new(Safety::ALL.iter().map(Safety::to_string)).try_map(|name| name.parse::<Safety>());
    [
        inherited("device", "The device's serial, or `virtual`").short('s').value_name("SERIAL"),
        inherited("backend", "How to reach the device")
            .value_parser(["auto", "adb", "shizuku", "root"])
            .ignore_case(true)
            .hide_possible_values(true)
            .value_name("auto|adb"),
        inherited("safety", "Which risks run, ask or are refused")
            .value_name("MODE")
            .value_parser(modes)
            .ignore_case(true),
        inherited("project", "The folder whose android-ctl-output an agent saves files in")
            .value_name("DIR")
            .value_parser(value_parser!(PathBuf)),
        inherited("timeout", "The longest wait for an element or a command, such as 10s")
            .value_name("TIME")
            .value_parser(timeout),
        switch(global("json", "Print one JSON envelope")),
        switch(inherited("non-interactive", "Never ask: refuse what needs approval")),
        switch(global("dry-run", "Show the risk, the decision and the commands, and change nothing")),
        switch(global("allow-destructive", "Approve destructive actions in advance")),
        switch(inherited("verbose", "Log each device command to stderr").short('v')),
    ]
}

fn timeout(text: &str) -> Result<Duration, String> {
    let time = humantime::parse_duration(text).map_err(|_| "give a time with its unit, such as 500ms, 10s or 2m")?;
    if time > LONGEST_TIMEOUT { Err("the limit is 24h".to_owned()) } else { Ok(time) }
}

impl Settings {
    pub(crate) fn from_matches(matches: &ArgMatches) -> Self {
        Self {
            device: matches.get_one("device").cloned(),
            backend: matches.get_one::<String>("backend").map_or("auto".to_owned(), |name| name.to_lowercase()),
            safety: matches.get_one("safety").copied(),
            project: matches.get_one("project").cloned(),
            timeout: matches.get_one("timeout").copied(),
            non_interactive: matches.get_flag("non-interactive"),
            allow_destructive: matches.get_flag("allow-destructive"),
            dry_run: matches.get_flag("dry-run"),
            json: matches.get_flag("json"),
            verbose: matches.get_flag("verbose"),
        }
    }

    pub(crate) fn session_for_person(&self) -> Result<Session> {
        let policy = self.in_mode(Policy::person());
        let options =
            Options::default().policy(if self.allow_destructive { policy.allow_destructive() } else { policy });
        let can_ask = !self.non_interactive && stdin().is_terminal() && stderr().is_terminal();
        self.session(if can_ask { options.approver(Terminal) } else { options })
    }

    pub(crate) fn session_for_agent(&self) -> Result<Session> {
        // Clients start a server in any folder, often the root, so the current one is not taken for the project.
        let output = match &self.project {
            Some(project) if project.is_dir() => project.join("android-ctl-output"),
            Some(other) => {
                return Err(Error::new(
                    Code::InvalidInput,
                    format!("the project {} is not a folder", quoted(&other.to_string_lossy())),
                ));
            }
            None => default_state_folder()?.join("output"),
        };
        self.session(Options::default().policy(self.in_mode(Policy::agent(output))))
    }

    fn in_mode(&self, policy: Policy) -> Policy {
        self.safety.into_iter().fold(policy, Policy::safety)
    }

    fn session(&self, options: Options) -> Result<Session> {
        if !["auto", "adb"].contains(&self.backend.as_str()) {
            return Err(Error::new(Code::Unsupported, format!("this version has no {} backend", self.backend))
                .with_hint("use adb"));
        }
        let folder = default_state_folder()?;
        let options = self.timeout.into_iter().fold(options.state_folder(&folder), Options::timeout);
        Ok(match self.device.as_deref().map(str::trim) {
            Some(name) if name.eq_ignore_ascii_case(VirtualPhone::NAME) => {
                Session::new(VirtualPhone::in_file(folder.join("virtual-phone.json")), options)
            }
            serial => Session::new(AdbConnector::new(serial), options),
        })
    }
}
