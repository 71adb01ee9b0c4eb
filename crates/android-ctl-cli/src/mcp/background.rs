//! The `serve` command.

use std::{
    fs,
    process::{Child, Stdio},
    time::{Duration, Instant},
};

use android_ctl_core::{
    Code, Error, Outcome, Result, Verification,
    catalog::{Catalog, Report},
    tasks::Detached,
    termux::WakeLock,
};
use clap::ArgMatches;
use schemars::JsonSchema;
use serde::Serialize;

use super::{
    Door, UNENCRYPTED, assemble, close,
    record::{Folder, POLL, Record},
    refuse_idle_flags, token,
};
use crate::{interrupt::interruptible, output, settings::Settings};

const PATIENCE: Duration = Duration::from_secs(30);

#[derive(Serialize, JsonSchema)]
struct Listening {
    url: String,
    pid: u32,
    log: String,
}

impl Report for Listening {}

#[derive(Serialize, JsonSchema)]
struct Stopped {
    was_running: bool,
}

impl Report for Stopped {
    fn text(&self) -> String {
        if self.was_running { "the server has stopped" } else { "no server was running" }.to_owned()
    }
}

#[derive(Serialize, JsonSchema)]
struct Secret {
    token: String,
}

impl Report for Secret {
    fn text(&self) -> String {
        self.token.clone()
    }
}

pub(crate) async fn serve(catalog: Catalog, given: &ArgMatches, settings: &Settings) -> Result<u8> {
    refuse_idle_flags(settings)?;
    let folder = Folder::open()?;
    let envelope = match given.subcommand() {
        Some(("start", given)) if given.get_flag("foreground") => return stay(catalog, given, settings, &folder).await,
        Some(("start", _)) => return start(settings, &folder).await,
        Some(("stop", _)) => interruptible(stop(&folder)).await?.into(),
        Some(("token", _)) => Outcome::observed(secret(&folder)?).into(),
        _ => status(&folder)?.into(),
    };
    Ok(output::report(&envelope, settings.format))
}

fn secret(folder: &Folder) -> Result<Secret> {
    let is_given = super::given_token().is_some();
    if folder.is_claimed()? && folder.read().is_some_and(|record| record.has_token_from_variable != is_given) {
        let (there, here) = if is_given { ("without", "set") } else { ("with", "not set") };
        let message = format!("the running server was started {there} ANDROID_CTL_TOKEN, which is {here} here");
        return Err(Error::new(Code::NotFound, message));
    }
    Ok(Secret { token: token()?.reveal().to_owned() })
}

/// The life of the server's own process.
async fn stay(catalog: Catalog, given: &ArgMatches, settings: &Settings, folder: &Folder) -> Result<u8> {
    let _claim = folder.claim().await?;
    let (server, held) = assemble(catalog, given, settings).await?;
    let door = Door::open(given).await?;
    let wake_lock = WakeLock::acquire().await?;
    output::aside(&format!("listening at http://{}/mcp", folder.publish(door.address)?.address));
    let ending = door.serve(server, folder.dismissed()).await;
    close(&held).await;
    let released = async { wake_lock?.release().await.err() }.await.map_or(Ok(()), Err);
    ending.and(folder.dismiss()).and(released).map(|()| 0)
}

async fn start(settings: &Settings, folder: &Folder) -> Result<u8> {
    if folder.is_claimed()? {
        return Err(folder.taken());
    }
    let mut server = spawn(settings, folder)?;
    let ready = interruptible(async {
        let deadline = Instant::now() + PATIENCE;
        while matches!(server.try_wait(), Ok(None)) {
            match folder.read().filter(|record| record.pid == server.id()) {
                Some(record) => return Ok(Some(record)),
                None if Instant::now() < deadline => tokio::time::sleep(POLL).await,
                None => return Err(Error::new(Code::Timeout, format!("the server did not start in {PATIENCE:?}"))),
            }
        }
        Ok(None)
    });
    match ready.await.inspect_err(|_| _ = server.kill())? {
        Some(record) => Ok(output::report(&listening(&record, folder).into(), settings.format)),
        None => pass_on_failure(server, folder),
    }
}

fn spawn(settings: &Settings, folder: &Folder) -> Result<Child> {
    let log = folder.new_log()?;
    // The very same words, so that no flag which limits an agent can be lost on the way.
    let words = settings.arguments.iter().skip(1).filter(|word| *word != "--").cloned().chain(["--foreground".into()]);
    let started = settings.anew(words).and_then(|(program, words)| {
        Detached::new(program, words).command().stdin(Stdio::null()).stdout(Stdio::piped()).stderr(log).spawn()
    });
    started.map_err(|cause| Error::new(Code::Io, format!("cannot start the server's process: {cause}")))
}

/// The server has said why, in the format that was asked for.
fn pass_on_failure(server: Child, folder: &Folder) -> Result<u8> {
    let ended =
        server.wait_with_output().map_err(|cause| Error::new(Code::Io, format!("the server was lost: {cause}")))?;
    let code = ended.status.code().and_then(|code| u8::try_from(code).ok()).filter(|code| *code != 0);
    let code = code.ok_or_else(|| Error::new(Code::Io, format!("the server ended at once ({})", ended.status)))?;
    match String::from_utf8_lossy(&ended.stdout).trim_end() {
        "" => output::aside(fs::read_to_string(folder.log()).unwrap_or_default().trim_end()),
        json => _ = output::print(json),
    }
    Ok(code)
}

fn listening(record: &Record, folder: &Folder) -> Outcome<Listening> {
    let (url, log) = (format!("http://{}/mcp", record.address), folder.log().to_string_lossy().into_owned());
    let warning = if record.address.ip().is_loopback() { String::new() } else { format!("{UNENCRYPTED}; ") };
    Outcome::observed(Listening { url, pid: record.pid, log })
        .with_hint(format!("{warning}`android-ctl serve token` prints the bearer token"))
}

fn status(folder: &Folder) -> Result<Outcome<Listening>> {
    match (folder.is_claimed()?, folder.read()) {
        (true, Some(record)) => Ok(listening(&record, folder)),
        (true, None) => Err(Error::new(Code::Busy, "the server is starting or stopping, or is of another version")),
        (false, _) => {
            Err(Error::new(Code::NotFound, "no server is running").with_hint("use `android-ctl serve start`"))
        }
    }
}

async fn stop(folder: &Folder) -> Result<Outcome<Stopped>> {
    let (was_running, record, deadline) = (folder.is_claimed()?, folder.read(), Instant::now() + PATIENCE);
    while folder.is_claimed()? {
        if Instant::now() > deadline {
            let error = Error::new(Code::Timeout, format!("the server is still there after {PATIENCE:?}"));
            return Err(record
                .iter()
                .fold(error, |error, record| error.with_hint(format!("end process {}", record.pid))));
        }
        // Each time, because one that is still starting has yet to write its record.
        folder.dismiss()?;
        tokio::time::sleep(POLL).await;
    }
    Ok(Outcome::new(
        if was_running { Verification::StateReadBack } else { Verification::Observed },
        Stopped { was_running },
    ))
}
