//! Listing, starting and stopping emulators.

use std::{
    fs::File,
    io::{self, Read, Seek},
    time::Duration,
};

use android_ctl_support::{
    HostProgram, Wait,
    text::{closest, excerpt, word},
};

use super::wireless::wait_for_entry;
use crate::{
    backend::Command,
    engine::{Changed, Context, Device, Operation, operation},
    ops::system::booted,
    transport::adb::{AdbBackend, AdbServer, emulator},
    types::{Category, Change, Code, Error, Info, Listing, Outcome, Report, Result, Risk, Scope, Verification, record},
};

const BOOT_TIMEOUT: Duration = Duration::from_secs(300);
/// An emulator saves its state as it ends.
const STOP_TIMEOUT: Duration = Duration::from_secs(60);
const NAME_TIMEOUT: Duration = Duration::from_secs(2);

record! {
    /// A virtual device of the SDK.
    Emulator {
        /// Its AVD's name.
        name: String,
        /// Its serial, while it runs.
        serial: Option<String>,
    }
}

impl Report for Emulator {}

/// The console is a port on the emulator's own computer, so with another server it would be some other emulator's.
pub(super) fn local_server(cx: &Context) -> Result<&AdbServer> {
    let server = cx.session()?.adb_server()?;
    if !server.is_local() {
        let message = "emulators are controlled only on this computer, and the adb server is on another";
        return Err(Error::new(Code::Unsupported, message));
    }
    Ok(server)
}

async fn running(server: &AdbServer) -> Result<Vec<Emulator>> {
    let mut found = Vec::new();
    for entry in server.devices().await?.into_iter().filter(|entry| emulator::is_serial(&entry.serial)) {
        if let Ok(Ok(name)) = tokio::time::timeout(NAME_TIMEOUT, emulator::console(&entry.serial, "avd name")).await {
            found.push(Emulator { name: name.trim().to_owned(), serial: Some(entry.serial) });
        }
    }
    Ok(found)
}

async fn serial_of(server: &AdbServer, name: &str) -> Result<Option<String>> {
    Ok(running(server).await?.into_iter().find(|emulator| emulator.name == name).and_then(|emulator| emulator.serial))
}

operation! {
    /// List the SDK's virtual devices, and which of them are running.
    ///
    /// Keywords: AVD, virtual devices, simulators.
    ListEmulators as Session::list_emulators {}
}

impl Operation for ListEmulators {
    type Output = Listing<Emulator>;
    const INFO: Info = Info::new("list_emulators", Category::Devices, Risk::Read).scope(Scope::Host);

    async fn run(self, cx: &Context) -> Result<Outcome<Self::Output>> {
        let mut all = running(local_server(cx)?).await?;
        let stopped: Vec<_> =
            emulator::avds().await?.into_iter().filter(|name| all.iter().all(|one| one.name != *name)).collect();
        all.extend(stopped.into_iter().map(|name| Emulator { name, serial: None }));
        Ok(Outcome::observed(Listing::all(all)))
    }
}

operation! {
    /// Start an emulator, and wait until it has booted.
    ///
    /// One that is running is left as it is. It keeps running afterwards, also if the wait of five minutes runs out.
    ///
    /// Keywords: boot emulator, launch emulator, run emulator, spin up, start AVD, boot AVD, launch AVD, headless.
    StartEmulator as Session::start_emulator {
        /// Its AVD's name.
        name: String,
    }
    optional {
        /// Show no window.
        headless: bool,
        /// Boot afresh, and not from the saved state.
        cold: bool,
    }
}

impl Operation for StartEmulator {
    type Output = Emulator;
    const INFO: Info = Info::new("start_emulator", Category::Devices, Risk::Modify).positional(1).scope(Scope::Host);

    async fn run(self, cx: &Context) -> Result<Outcome<Emulator>> {
        let server = local_server(cx)?;
        let avds = emulator::avds().await?;
        let Some(name) = avds.iter().find(|name| name.eq_ignore_ascii_case(self.name.trim())) else {
            let hint = match closest(&self.name, avds.iter().map(String::as_str)) {
                Some(name) => format!("did you mean {name}?"),
                None => "list_emulators gives their names".to_owned(),
            };
            let message = format!("there is no virtual device {}", excerpt(&self.name));
            return Err(Error::new(Code::NotFound, message).with_hint(hint));
        };
        let mut arguments = vec!["-avd", name];
        if self.headless == Some(true) {
            arguments.push("-no-window");
        }
        if self.cold == Some(true) {
            arguments.push("-no-snapshot-load");
        }
        let program = emulator::program()?;
        let failure = |cause| Error::io("run", &program, &cause);
        let mut log = tempfile::tempfile().map_err(failure)?;
        let mut process = None;
        if serial_of(server, name).await?.is_none() {
            let change = Change::new(
                Risk::Modify,
                format!("start the emulator {name}"),
                vec![Command::new("emulator").args(&arguments)],
            );
            let launcher = HostProgram::new(&program)
                .without_secrets()
                .args(&arguments)
                .stdout(log.try_clone().map_err(failure)?)
                .stderr(log.try_clone().map_err(failure)?);
            let start = async { launcher.spawn_in_own_group().map_err(failure) };
            process = Some(cx.authorize(change)?.on_host(start).await?);
        }
        let wait = Wait::up_to(cx.explicit_timeout().unwrap_or(BOOT_TIMEOUT));
        loop {
            if let Some(serial) = serial_of(server, name).await?
                && has_booted(cx, server, &serial).await
            {
                return Ok(Outcome::new(
                    Verification::StateReadBack,
                    Emulator { name: name.clone(), serial: Some(serial) },
                ));
            }
            if let Some(process) = &mut process
                && let Ok(Some(status)) = process.try_wait()
                && !status.success()
            {
                let cause = cause_of_exit(&mut log).map_err(failure)?;
                return Err(Error::new(
                    Code::CommandFailed,
                    format!("the emulator ended with {status}: {}", excerpt(&cause)),
                ));
            }
            if !wait.again().await {
                return Err(Error::new(Code::Timeout, format!("{name} has not booted after {:.0?}", wait.limit)));
            }
        }
    }
}

async fn has_booted(cx: &Context, server: &AdbServer, serial: &str) -> bool {
    let Ok(backend) = AdbBackend::connect(server.clone(), Some(serial)).await else { return false };
    booted(&cx.on(&Device::new(backend, Default::default()))).await.is_ok()
}

/// The first error in the emulator's log, or else its last line.
fn cause_of_exit(log: &mut File) -> io::Result<String> {
    let mut bytes = Vec::new();
    log.rewind()?;
    log.take(1 << 20).read_to_end(&mut bytes)?;
    let text = String::from_utf8_lossy(&bytes);
    let is_error = |line: &&str| ["ERROR", "FATAL", "PANIC"].iter().any(|level| line.contains(level));
    Ok(text.lines().find(is_error).or(text.lines().next_back()).unwrap_or_default().to_owned())
}

/// The serial of the session's device, which must be an emulator on this computer.
pub(super) async fn chosen_emulator(cx: &Context) -> Result<String> {
    let serial = cx.session()?.device().await?.identity().device;
    if !emulator::is_serial(&serial) {
        return Err(Error::new(Code::Unsupported, format!("{} is not an emulator", word(&serial))));
    }
    local_server(cx)?;
    Ok(serial)
}

/// Passes a console command through the gate.
pub(super) async fn run_in_console(
    cx: &Context,
    serial: &str,
    risk: Risk,
    action: &str,
    command: &str,
) -> Result<String> {
    let shown = Command::new("adb").args(["-s", serial, "emu"]).args(command.split(' ')).lasting(STOP_TIMEOUT);
    cx.authorize(Change::new(risk, action, vec![shown]))?.on_host(emulator::console(serial, command)).await
}

operation! {
    /// Stop the chosen emulator.
    ///
    /// Keywords: emu kill, kill emulator, shut down emulator, close emulator, quit emulator.
    StopEmulator as Session::stop_emulator {}
}

impl Operation for StopEmulator {
    type Output = Changed;
    const INFO: Info = Info::new("stop_emulator", Category::Devices, Risk::Destructive).scope(Scope::Session);

    async fn run(self, cx: &Context) -> Result<Outcome<Changed>> {
        let serial = chosen_emulator(cx).await?;
        let action = format!("stop {serial}");
        // It may hang up before it has answered.
        let answer = match run_in_console(cx, &serial, Risk::Destructive, &action, "kill").await {
            Err(error) if error.code() != Code::Disconnected => return Err(error),
            answer => answer,
        };
        let wait =
            Wait::up_to(if answer.is_ok() { cx.explicit_timeout().unwrap_or(STOP_TIMEOUT) } else { cx.patience() });
        match wait_for_entry(local_server(cx)?, &serial, wait, |entry| entry.is_none()).await? {
            None => {
                Ok(Outcome::new(Verification::StateReadBack, Changed::new(action, Some("running"), Some("stopped"))))
            }
            Some(_) => answer.and(Err(Error::new(Code::NotApplied, format!("adb still lists {serial}")))),
        }
    }
}
