//! What the global flags say, and the sessions that they describe.

use std::{
    ffi::OsString,
    io::{self, IsTerminal, stderr, stdin},
    path::{Path, PathBuf},
};

use android_ctl_core::{
    Error, Options, Policy, Result, Safety, Session, SessionBuilder, Sessions, config::Config, default_state_folder,
    host::LastDevice, tasks::Detached, termux::Dialog,
};
use android_ctl_flow::Recorder;
use android_ctl_virtual::VirtualPhone;
use clap::{ArgMatches, parser::ValueSource};

use crate::{
    extras::AgentExtras, flags, grammar::WORKER, output::Format, prompt::TerminalApprover, put_back, recording::OUTPUT,
    warm,
};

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
    /// A limiting flag that [`is_split`]. It is refused, because part of the limit would be lost.
    split_limit: Option<&'static str>,
    worker_flags: Vec<OsString>,
    pub(crate) transport_id: Option<u64>,
    pub(crate) last: bool,
    pub(crate) project: Option<PathBuf>,
    pub(crate) non_interactive: bool,
    pub(crate) allow_destructive: bool,
    pub(crate) dry_run: bool,
    pub(crate) background: bool,
    pub(crate) trace: bool,
    keeps_warm: bool,
    pub(crate) format: Format,
    pub(crate) verbose: bool,
    /// Whether questions may go to this process's terminal.
    has_terminal: bool,
}

pub(crate) enum Caller {
    Person,
    Agent(AgentExtras),
    /// An agent that a person has started at this terminal.
    WatchedAgent,
}

/// The values of a flag, with commas between, if it was on the command line and did not come from a variable.
fn typed_value(matches: &ArgMatches, name: &str) -> Option<String> {
    if matches.value_source(name) != Some(ValueSource::CommandLine) {
        return None;
    }
    let values: Vec<_> = matches.get_many::<String>(name)?.map(String::as_str).collect();
    Some(values.join(","))
}

/// Whether a flag was given both before and after the command. clap then keeps only the later values.
fn is_split(matches: &ArgMatches, arguments: &[OsString], name: &str) -> bool {
    let flag = format!("--{name}");
    let words = arguments.iter().take_while(|word| *word != "--").map(|word| word.to_string_lossy());
    let times_typed = words.filter(|word| word.split('=').next() == Some(&flag)).count();
    matches.get_many::<String>(name).is_some_and(|kept| kept.len() < times_typed)
}

impl Settings {
    pub(crate) fn from_matches(matches: &ArgMatches, launch: Vec<OsString>, arguments: Vec<OsString>) -> Self {
        // `run` also takes the names of reports there.
        let is_for_output = |name: &&String| ["text", "json", "ndjson"].contains(&name.to_lowercase().as_str());
        let format = match matches.get_one::<String>("format").filter(is_for_output) {
            Some(name) => Format::named(name),
            None if matches.get_flag("json") => Format::Json,
            None => Format::Text,
        };
        let typed = |name| Some((name, typed_value(matches, name)?));
        Self {
            split_limit: LIMITS.into_iter().find(|name| is_split(matches, &arguments, name)),
            worker_flags: flags::for_workers(matches),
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
            keeps_warm: !matches.get_flag("no-warm"),
            format,
            verbose: matches.get_flag("verbose"),
            has_terminal: true,
        }
    }

    /// The session or the fleet that the flags and the configuration name.
    pub(crate) async fn choose(&self, caller: Caller, recorder: Option<Recorder>) -> Result<Sessions> {
        let selectors = [self.override_of("device").is_some(), self.transport_id.is_some(), self.last];
        if selectors.into_iter().filter(|is_used| *is_used).count() > 1 {
            return Err(Error::invalid("give only one of --device, --transport-id and --last"));
        }
        let mut builder = self.session_builder(&caller, recorder)?;
        // A server lives long enough to keep its own helper, and a dry run leaves nothing on the phone.
        if self.keeps_warm
            && !self.dry_run
            && !matches!(caller, Caller::Agent(_))
            && let Ok((program, arguments)) = self.relaunch_command([warm::COMMAND.into()])
        {
            builder = builder.keep_warm(program, arguments);
        }
        if !matches!(caller, Caller::Person) && !self.dry_run && self.is_developing()? {
            put_back::start(self);
        }
        builder.open_all().await
    }

    fn is_developing(&self) -> Result<bool> {
        Ok(self.config()?.agent_policy("").mode() == Safety::Develop)
    }

    /// As [`relaunch_command`](Self::relaunch_command), with the flags that choose these devices and limit a caller.
    pub(crate) fn command_for_the_same_devices(&self, command: &str) -> io::Result<(PathBuf, Vec<OsString>)> {
        self.relaunch_command(self.worker_arguments(self.override_of("device"), command))
    }

    fn override_of(&self, name: &str) -> Option<&str> {
        self.overrides.iter().find(|(other, _)| *other == name).map(|(_, value)| value.as_str())
    }

    pub(crate) fn without_a_terminal(&self) -> Self {
        Self { has_terminal: false, ..self.clone() }
    }

    /// As if `--device` had named this one, if there is one.
    pub(crate) fn with_device(&self, device: Option<&str>) -> Self {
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
        self.session_builder(caller, None)?.open_one()
    }

    pub(crate) fn config(&self) -> Result<Config> {
        if let Some(name) = self.split_limit {
            return Err(Error::invalid(format!("--{name} is given both before and after the command"))
                .with_hint("give them all on one side"));
        }
        let mut config = self.project.as_ref().map_or_else(Config::discover, Config::of_project)?;
        for (name, value) in &self.overrides {
            config.set(name, value, &format!("--{name}"))?;
        }
        Ok(config)
    }

    /// The program and the arguments that start this command in another process.
    pub(crate) fn relaunch_command(
        &self,
        words: impl IntoIterator<Item = OsString>,
    ) -> io::Result<(PathBuf, Vec<OsString>)> {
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

    /// An agent writes in the project only if `--project` named it, and not in one that was merely discovered.
    pub(crate) fn agent_output_folder(&self, state: &Path) -> PathBuf {
        self.project.as_ref().map_or(state.join("output"), |project| project.join(OUTPUT))
    }

    fn policy(&self, caller: &Caller, config: &Config, state: &Path) -> Policy {
        match caller {
            Caller::Person => self.policy_of_a_person(config),
            Caller::Agent(extras) => extras.add_to(config.agent_policy(self.agent_output_folder(state))),
            Caller::WatchedAgent => config.agent_policy(self.agent_output_folder(state)),
        }
    }

    fn options(&self, caller: &Caller, config: Config, state: &Path) -> Options {
        let mut options = Options::default().state_folder(state).catalog(crate::catalog());
        if let Some(timeout) = config.timeout() {
            options = options.timeout(timeout);
        }
        if self.non_interactive {
            options = options.unattended();
        } else if self.can_ask() && !matches!(caller, Caller::Agent(_)) {
            options = options.approver(TerminalApprover::OWN);
        } else if let Some(termux_dialog) = Dialog::available() {
            options = options.approver(termux_dialog);
        }
        options.policy(self.policy(caller, &config, state)).config(config)
    }

    pub(crate) fn session_builder(&self, caller: &Caller, recorder: Option<Recorder>) -> Result<SessionBuilder> {
        let config = self.config()?;
        let state = default_state_folder()?;
        let mut options = self.options(caller, config, &state);
        if let Some(recorder) = recorder {
            options = options.observer(recorder);
        }
        let phone_file = state.join("virtual-phone.json");
        let mut builder = SessionBuilder::new(options)
            .virtual_phone(move || VirtualPhone::in_file(&phone_file))
            .requested_backend(self.override_of("backend"));
        if let Some(id) = self.transport_id {
            builder = builder.transport_id(id);
        }
        if self.last {
            builder = builder.last(LastDevice::load(&state)?);
        }
        if matches!(caller, Caller::Person) {
            let settings = self.clone();
            builder = builder.adjust_options(move |options, device| settings.with_worker_launcher(options, device));
        }
        Ok(builder)
    }

    /// Runs each task in a process of its own, so that it outlives this command.
    fn with_worker_launcher(&self, options: Options, device: Option<&str>) -> Options {
        match self.relaunch_command(self.worker_arguments(device, WORKER)) {
            Ok((program, arguments)) => options.launcher(Detached::new(program, arguments)),
            Err(_) => options,
        }
    }

    /// The arguments with which a task's own process gets the same session.
    fn worker_arguments(&self, device: Option<&str>, command: &str) -> Vec<OsString> {
        let mut arguments = self.worker_flags.clone();
        if let Some(name) = device {
            arguments.push(format!("--device={name}").into());
        } else if let Some(id) = self.transport_id {
            arguments.push(format!("--transport-id={id}").into());
        }
        if self.last {
            arguments.push("--last".into());
        }
        arguments.push(command.into());
        arguments
    }
}
