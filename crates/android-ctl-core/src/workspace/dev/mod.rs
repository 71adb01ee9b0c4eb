//! A dev session: the project's dev command, its ports, its app and the app's log, kept together.

mod command;
mod flutter;
mod ports;
mod reload;
mod supervisor;

use std::{path::PathBuf, time::Duration};

use android_ctl_support::{Wait, text::shown};

pub use self::reload::ReloadApp;
use self::{command::DevCommand, ports::Ports, supervisor::Supervisor};
use crate::{
    android::activity::check_package,
    backend::Command,
    configuration::root,
    engine::{Catalog, Context, News, Operation, operation},
    ops::{
        logs::FollowLogs,
        system::{METRO_PORT, ReversePort, booted},
    },
    types::{Category, Change, Code, Decision, Error, Info, Outcome, Report, Result, Risk, Verification, record},
};

const BOOT_TIMEOUT: Duration = Duration::from_secs(120);

pub(crate) fn register(catalog: &mut Catalog) {
    catalog.add::<Dev>().add::<ReloadApp>();
}

operation! {
    /// Run a dev session: open the project's ports, run its dev command (Metro and the like), launch the app and follow its log.
    ///
    /// It waits for the device to boot, and wakes it. When the link drops it finds the same phone and restores the ports.
    /// It runs until it is told to end, and then closes the ports that it opened and ends the command. Agents and programs
    /// start it with submit_task, read it with task_output and end it with cancel_task. An agent gets only the configured
    /// command and ports, and a person is always asked about a command.
    ///
    /// Keywords: Metro, Expo start, flutter run, npm start, dev loop.
    Dev as dev {
        /// The app.
        package: String,
    }
    optional {
        /// A program and its arguments, to run in the project's folder. Default: `command` under `[dev]` in android-ctl.toml.
        command: Vec<String>,
        /// Ports of this computer that the device is to reach. Default: `ports` under `[dev]`, or 8081 for React Native.
        ports: Vec<String>,
    }
}

record! {
    /// How a dev session went.
    DevSummary {
        /// How often the device was lost and found again.
        reconnections: u32,
        /// The ports that it opened, and closed at the end.
        closed_ports: Vec<u32>,
        /// Those that it could not close.
        ports_left: Vec<u32>,
    }
}

impl Report for DevSummary {
    fn text(&self) -> String {
        let list = |what: &str, ports: &[u32]| {
            let numbers: Vec<_> = ports.iter().map(u32::to_string).collect();
            if ports.is_empty() { String::new() } else { format!("; {what}: {}", numbers.join(", ")) }
        };
        let closed = list("ports closed", &self.closed_ports);
        let left = list("could not be closed", &self.ports_left);
        format!("the dev session has ended{closed}{left}")
    }

    fn closing(&self) -> Option<String> {
        Some(self.text())
    }
}

/// What is to be done, once the configuration has filled the gaps.
struct Setup {
    package: String,
    command: Vec<String>,
    folder: PathBuf,
    ports: Vec<u32>,
    /// Those of the project's file that lead to some other service of this computer.
    foreign_ports: Vec<u32>,
}

impl Setup {
    fn new(cx: &Context, given: Dev) -> Result<Self> {
        if cx.policy().is_agent() && (given.command.is_some() || given.ports.is_some()) {
            return Err(Error::new(Code::Denied, "an agent can use only the configured command and ports")
                .with_hint("leave them out, or ask the user to set them under `[dev]` in android-ctl.toml"));
        }
        let config = &cx.device.options().config;
        let package = given.package.trim().to_owned();
        check_package(&package)?;
        cx.policy().check_app(&package)?;
        let folder = std::path::absolute(config.project().unwrap_or(".".as_ref())).unwrap_or_default();
        let is_from_the_file = given.ports.is_none();
        let mut ports = match (given.ports, &config.dev.ports) {
            (Some(lists), _) => {
                lists.iter().flat_map(|list| list.split(',')).map(ports::parse).collect::<Result<_>>()?
            }
            (None, Some(configured)) => configured.iter().map(|port| port.get().into()).collect(),
            (None, None) => Vec::from_iter(root::uses_metro(&folder).then_some(METRO_PORT)),
        };
        ports.sort_unstable();
        ports.dedup();
        let is_foreign =
            |port: &u32| is_from_the_file && *port != METRO_PORT && ports::belongs_to_another_service(*port);
        let foreign_ports = ports.iter().copied().filter(is_foreign).collect();
        let command = given.command.unwrap_or_else(|| config.dev.command.clone());
        Ok(Self { package, command, folder, ports, foreign_ports })
    }

    /// The whole session as one change, so that one approval also covers reopening the ports later.
    fn change(&self, cx: &Context) -> Result<Change> {
        let mut parts = vec![FollowLogs::INFO];
        if !self.ports.is_empty() {
            parts.push(ReversePort::INFO);
        }
        for part in &parts {
            cx.policy().admit(*part)?;
        }
        let program = self.command.split_first().map(|(program, arguments)| Command::new(program).args(arguments));
        let is_from_an_agent = program.is_some() && cx.policy().is_agent();
        let must_ask =
            is_from_an_agent || !self.foreign_ports.is_empty() || parts.iter().any(|part| cx.policy().raises(*part));
        let risk = if is_from_an_agent { Risk::Destructive } else { Risk::Modify };
        let remark =
            program.is_some().then(|| format!("# the first runs on this computer, in {}", shown(&self.folder)));
        let commands = program.into_iter().chain(self.ports.iter().map(|port| ports::open_command(*port))).collect();
        let foreign: String =
            self.foreign_ports.iter().map(|port| format!(", opening port {port}, which another service has")).collect();
        let change = Change::new(risk, format!("run a dev session for {}{foreign}", self.package), commands)
            .with_remarks(remark);
        Ok(change.decided(must_ask.then_some(Decision::Ask)))
    }
}

impl Operation for Dev {
    type Output = DevSummary;
    const INFO: Info =
        Info::new("dev", Category::Sessions, Risk::Modify).positional(1).open_ended().for_app().keeps_to_apps();

    async fn run(self, cx: &Context) -> Result<Outcome<DevSummary>> {
        let setup = Setup::new(cx, self)?;
        if !cx.is_watched() && !cx.is_dry_run() && cx.policy().decide(Self::INFO.risk) != Decision::Refuse {
            return Err(Error::invalid(
                "a dev session runs until it is told to end, so it has to be a task or a stream",
            )
            .with_hint(r#"call submit_task with {"operation": "dev"}"#));
        }
        let mut permit = cx.authorize(setup.change(cx)?)?;
        let ports = Ports::new(cx, &setup.ports);
        let supervisor = Supervisor::new(cx, &setup);
        let mut command = None;
        let work = async {
            make_ready(cx).await?;
            ports.begin().await?;
            if !setup.command.is_empty() {
                let socket = flutter::socket(cx, &setup.package).filter(|_| flutter::is_its_command(&setup.command));
                let starting = async { DevCommand::start(&setup.command, &setup.folder, socket.as_deref()) };
                command = Some(permit.on_host(starting).await?);
            }
            supervisor.run(&ports, command.as_mut()).await
        };
        let ending = tokio::select! {
            failure = work => failure.map(drop),
            () = cx.finish_is_wanted() => Ok(()),
        };
        if let Some(command) = command {
            command.end(cx).await;
        }
        let (closed_ports, ports_left) = ports.close().await;
        ending?;
        let verification =
            if ports_left.is_empty() { Verification::StateReadBack } else { Verification::StateUnreadable };
        Ok(Outcome::new(
            verification,
            DevSummary { reconnections: supervisor.reconnections(), closed_ports, ports_left },
        ))
    }
}

async fn report(cx: &Context, text: impl Into<String>) {
    cx.tell_and_keep(News::Status { text: text.into(), trouble: false }).await;
}

async fn warn(cx: &Context, text: impl Into<String>) {
    cx.tell_and_keep(News::Status { text: text.into(), trouble: true }).await;
}

async fn make_ready(cx: &Context) -> Result<()> {
    let wait = Wait::up_to(BOOT_TIMEOUT);
    let ready = loop {
        match booted(cx).await {
            Err(error) if error.is_link_failure() && wait.again().await => {}
            ready => break ready?,
        }
    };
    if ready.locked == Some(true)
        && let Err(error) = cx.inner_call(cx.device.unlock().operation).await
    {
        warn(cx, format!("the device stays locked: {error}")).await;
    }
    Ok(())
}
