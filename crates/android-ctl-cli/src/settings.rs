//! What the global flags say, and the sessions that they describe.

use std::{
    ffi::OsString,
    io::{self, IsTerminal, stderr, stdin},
    path::{Path, PathBuf},
};

use android_ctl_core::{
    Code, Connector, Error, Fleet, Options, Policy, Result, Session,
    adb::AdbConnector,
    config::Config,
    default_state_folder,
    host::{Backends, LastDevice},
    tasks::Detached,
    termux::Dialog,
};
use android_ctl_flow::Recorder;
use android_ctl_virtual::VirtualPhone;
use clap::{ArgMatches, parser::ValueSource};

use crate::{extras::Extras, grammar::WORKER, output::Format, prompt::Terminal, recording::OUTPUT};

/// The flags that override a setting of the configuration.
const OVERRIDES: [&str; 8] = ["device", "backend", "route", "display", "server", "safety", "timeout", "variant"];
/// The flags that add to a limit of the configuration.
const LIMITS: [&str; 3] = ["allow", "deny", "app"];

#[derive(Clone)]
pub(crate) struct Settings {
    /// See [`run_as`](crate::run_as).
    launch: Vec<OsString>,
    /// The whole command line, from the program's name.
    pub(crate) arguments: Vec<OsString>,
    pub(crate) overrides: Vec<(&'static str, String)>,
    /// clap keeps only the values that follow the command, and a limit must not be lost.
    split_limit: Option<&'static str>,
    pub(crate) transport_id: Option<u64>,
    pub(crate) last: bool,
    pub(crate) project: Option<PathBuf>,
    pub(crate) non_interactive: bool,
    pub(crate) allow_destructive: bool,
    pub(crate) dry_run: bool,
    pub(crate) background: bool,
    pub(crate) trace: bool,
    pub(crate) format: Format,
    pub(crate) verbose: bool,
    /// Whether questions may go to this process's terminal.
    has_terminal: bool,
}

pub(crate) enum Caller {
    Person,
    Agent(Extras),
    /// An agent that a person has started at this terminal.
    WatchedAgent,
}

pub(crate) enum Chosen {
    One(Session),
    Several(Fleet),
}

impl Chosen {
    pub(crate) async fn close(&self) {
        match self {
            Self::One(session) => session.close().await,
            Self::Several(fleet) => {
                for (_, session) in fleet.members() {
                    session.close().await;
                }
            }
        }
    }
}

impl Settings {
    pub(crate) fn from_matches(matches: &ArgMatches, launch: Vec<OsString>, arguments: Vec<OsString>) -> Self {
        let typed = |name| {
            let values = matches.get_many::<String>(name)?.map(String::as_str).collect::<Vec<_>>();
            (matches.value_source(name) == Some(ValueSource::CommandLine)).then(|| (name, values.join(",")))
        };
        let format =
            matches.get_one::<String>("format").map(String::as_str).or(matches.get_flag("json").then_some("json"));
        let is_split = |name: &&str| {
            let words = arguments.iter().take_while(|word| *word != "--").map(|word| word.to_string_lossy());
            let typed = words.filter(|word| word.split('=').next() == Some(&format!("--{name}"))).count();
            matches.get_many::<String>(name).is_some_and(|kept| kept.len() < typed)
        };
        Self {
            split_limit: LIMITS.into_iter().find(is_split),
            launch,
            arguments,
            overrides: OVERRIDES.into_iter().chain(LIMITS).filter_map(typed).collect(),
            transport_id: matches.get_one("transport-id").copied(),
            last: matches.get_flag("last"),
            project: matches.get_one("project").cloned(),
            non_interactive: matches.get_flag("non-interactive"),
            allow_destructive: matches.get_flag("allow-destructive"),
            dry_run: matches.get_flag("dry-run"),
            background: matches.get_flag("background"),
            trace: matches.get_flag("trace"),
            format: Format::named(format.unwrap_or_default()),
            verbose: matches.get_flag("verbose"),
            has_terminal: true,
        }
    }

    pub(crate) async fn choose(&self, caller: Caller, recorder: Option<Recorder>) -> Result<Chosen> {
        let ways = [self.overrides.iter().any(|(name, _)| *name == "device"), self.transport_id.is_some(), self.last];
        if ways.into_iter().filter(|is_used| *is_used).count() > 1 {
            return Err(Error::new(Code::InvalidInput, "give only one of --device, --transport-id and --last"));
        }
        let config = self.config()?;
        let state = default_state_folder()?;
        let options = recorder.into_iter().fold(self.options(&caller, &config, &state), Options::observer);
        let session = |name: Option<&str>| self.session(&caller, &config, options.clone(), &state, name);
        let names = match config.device().filter(|_| !self.last && self.transport_id.is_none()) {
            Some(all) if all.eq_ignore_ascii_case("all") => Backends::new(AdbConnector::new(&config, None)?, &options)
                .devices()
                .await?
                .into_iter()
                .map(|entry| entry.serial)
                .collect(),
            name => match name.and_then(|name| config.members(name)) {
                Some(members) => members,
                None => return session(name).map(Chosen::One),
            },
        };
        let members = names.into_iter().map(|name| session(Some(&name)).map(|session| (name, session)));
        Fleet::new(members.collect::<Result<Vec<_>>>()?).map(Chosen::Several)
    }

    pub(crate) fn without_a_terminal(&self) -> Self {
        Self { has_terminal: false, ..self.clone() }
    }

    /// As if `--device` had named this one, if there is one.
    pub(crate) fn on(&self, device: Option<&str>) -> Self {
        let Some(device) = device else { return self.clone() };
        let others = self.overrides.iter().filter(|(name, _)| *name != "device").cloned();
        Self {
            overrides: others.chain([("device", device.to_owned())]).collect(),
            transport_id: None,
            last: false,
            ..self.clone()
        }
    }

    /// Where several devices are named, it is for the only one that is attached.
    pub(crate) fn one_session(&self, caller: &Caller) -> Result<Session> {
        let (config, state) = (self.config()?, default_state_folder()?);
        let is_one = |name: &&str| !name.eq_ignore_ascii_case("all") && config.members(name).is_none();
        let name = config.device().filter(is_one).filter(|_| !self.last && self.transport_id.is_none());
        self.session(caller, &config, self.options(caller, &config, &state), &state, name)
    }

    pub(crate) fn config(&self) -> Result<Config> {
        if let Some(name) = self.split_limit {
            return Err(Error::new(Code::InvalidInput, format!("--{name} is given both before and after the command"))
                .with_hint("give them all on one side"));
        }
        let mut config = self.project.as_ref().map_or_else(Config::discover, Config::of_project)?;
        for (name, value) in &self.overrides {
            config.set(name, value, &format!("--{name}"))?;
        }
        Ok(config)
    }

    /// The program and the arguments that start this command in another process.
    pub(crate) fn anew(&self, words: impl IntoIterator<Item = OsString>) -> io::Result<(PathBuf, Vec<OsString>)> {
        let mut launch = self.launch.iter().cloned();
        let program = launch.next().map_or_else(std::env::current_exe, |program| Ok(program.into()))?;
        Ok((program, launch.chain(words).collect()))
    }

    pub(crate) fn can_ask(&self) -> bool {
        self.has_terminal && !self.non_interactive && stdin().is_terminal() && stderr().is_terminal()
    }

    pub(crate) fn policy_of_a_person(&self, config: &Config) -> Policy {
        let policy = config.apply_to(Policy::person());
        if self.allow_destructive { policy.allow_destructive() } else { policy }
    }

    /// Nothing is written in a project that was merely found.
    pub(crate) fn output_of_an_agent(&self, state: &Path) -> PathBuf {
        self.project.as_ref().map_or(state.join("output"), |project| project.join(OUTPUT))
    }

    fn options(&self, caller: &Caller, config: &Config, state: &Path) -> Options {
        let options = Options::default().state_folder(state).config(config.clone()).catalog(crate::catalog());
        let options = config.timeout().into_iter().fold(options, Options::timeout);
        let options = if self.non_interactive { options.unattended() } else { options };
        // On a phone. A terminal, where there is one, takes its place below.
        let options =
            Dialog::available().filter(|_| !self.non_interactive).into_iter().fold(options, Options::approver);
        let is_at_hand = self.can_ask() && !matches!(caller, Caller::Agent(_));
        let options = if is_at_hand { options.approver(Terminal::OWN) } else { options };
        let of_an_agent = || {
            let policy = config.apply_to(Policy::agent(self.output_of_an_agent(state)));
            config.project().into_iter().fold(policy, Policy::project)
        };
        options.policy(match caller {
            Caller::Person => self.policy_of_a_person(config),
            Caller::Agent(extras) => extras.add_to(of_an_agent()),
            Caller::WatchedAgent => of_an_agent(),
        })
    }

    fn session(
        &self,
        caller: &Caller,
        config: &Config,
        mut options: Options,
        state: &Path,
        name: Option<&str>,
    ) -> Result<Session> {
        if let (Caller::Person, Ok((program, words))) = (caller, self.anew(self.for_worker(name))) {
            options = options.launcher(Detached::new(program, words));
        }
        let last = self.last.then(|| LastDevice::load(state)).transpose()?;
        if last
            .as_ref()
            .map(|last| last.device.as_str())
            .or(name)
            .is_some_and(|name| name.eq_ignore_ascii_case(VirtualPhone::NAME))
        {
            let is_real_only =
                |(name, value): &&(_, String)| *name == "backend" && !["auto", "adb"].contains(&&*value.to_lowercase());
            if let Some((_, backend)) = self.overrides.iter().find(is_real_only) {
                return Err(Error::new(Code::Unsupported, format!("the virtual phone has no {backend} backend")));
            }
            return Ok(Session::new(VirtualPhone::in_file(state.join("virtual-phone.json")), options));
        }
        let connector =
            self.transport_id.into_iter().fold(AdbConnector::new(config, name)?, AdbConnector::transport_id);
        Ok(Session::new(Backends::new(last.into_iter().fold(connector, AdbConnector::last), &options), options))
    }

    /// The arguments with which a task's own process gets the same session.
    fn for_worker(&self, device: Option<&str>) -> Vec<OsString> {
        let overrides = self
            .overrides
            .iter()
            .filter(|(name, _)| *name != "device")
            .map(|(name, value)| format!("--{name}={value}"));
        let choice = device
            .map(|name| format!("--device={name}"))
            .or(self.transport_id.map(|id| format!("--transport-id={id}")));
        let switches = [
            (self.last, "--last"),
            (self.allow_destructive, "--allow-destructive"),
            (self.trace, "--trace"),
            (true, WORKER),
        ];
        let switches = switches.into_iter().filter(|(is_on, _)| *is_on).map(|(_, word)| word.to_owned());
        let project = self.project.iter().flat_map(|project| ["--project".into(), project.into()]);
        project.chain(overrides.chain(choice).chain(switches).map(OsString::from)).collect()
    }
}
