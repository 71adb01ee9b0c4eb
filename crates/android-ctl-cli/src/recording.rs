//! Which commands are saved as sessions, and saying where.

use std::path::Path;

use android_ctl_core::{
    Code, Error, Outcome, Result, Verification,
    catalog::{Envelope, Report},
    default_state_folder, quoted, record,
};
use android_ctl_flow::{OpenSession, Recorder};
use android_ctl_support::HostProgram;
use clap::{Arg, ArgMatches, Command};

use crate::{output, settings::Settings};

/// In the current folder, or for an agent in the project's.
pub(crate) const OUTPUT: &str = "android-ctl-output";
/// The command that keeps a recording's secrets. It is not in the grammar, so that it need not build the catalog.
pub(crate) const KEEPER: &str = "keep-secrets";

pub(crate) fn start(settings: &Settings, name: &str, traces: &Path) -> Result<Recorder> {
    let recorder = Recorder::new(default_state_folder()?, name).project(settings.config()?.project());
    Ok(if settings.trace { recorder.trace_into(traces) } else { recorder })
}

/// A single call is recorded if it is a dev session, comes after `sessions start`, or is traced.
pub(crate) fn for_call(settings: &Settings, operation: &str) -> Result<Option<Recorder>> {
    let is_dev = operation == "dev";
    match open_session(settings)?.filter(|_| !is_dev) {
        Some(open) if settings.trace && !open.is_traced() => {
            Err(Error::invalid(format!("this command would join the session {}, which is not traced", open.id()))
                .with_hint("leave out --trace, or run `sessions end` and then `sessions start --trace`"))
        }
        Some(open) => {
            let (program, arguments) = settings
                .relaunch_command([KEEPER.into()])
                .map_err(|cause| Error::new(Code::Io, format!("cannot find this program: {cause}")))?;
            let start_keeper =
                move |folder: &Path| HostProgram::new(&program).args(&arguments).args([folder]).detach().map(drop);
            Ok(Some(open.recorder(start_keeper)))
        }
        None if is_dev || settings.trace => start(settings, operation, Path::new(OUTPUT)).map(Some),
        None => Ok(None),
    }
}

/// Tells an open recording that it lacks the steps of a command that keeps a session of its own.
pub(crate) fn note_gap(settings: &Settings, command: &str) -> Result<()> {
    match open_session(settings)? {
        Some(open) if !settings.dry_run => open.note_gap(command),
        _ => Ok(()),
    }
}

/// That of this project.
fn open_session(settings: &Settings) -> Result<Option<OpenSession>> {
    let all = OpenSession::all(&default_state_folder()?);
    if all.is_empty() {
        return Ok(None);
    }
    let config = settings.config()?;
    Ok(all.into_iter().find(|open| open.project() == config.project()))
}

/// The subcommands `start` and `end` of `sessions`.
pub(crate) fn commands() -> [Command; 2] {
    let start = Command::new("start")
        .about("Record this project's commands as one session, until `sessions end` or an hour without a command")
        .arg(Arg::new("name").value_name("NAME").help("The session's name, which an exported test gets too"));
    [start, Command::new("end").about("End the session that `sessions start` began")]
}

pub(crate) fn start_session(given: &ArgMatches, settings: &Settings) -> Result<u8> {
    if let Some(open) = open_session(settings)? {
        return Err(Error::new(Code::Busy, format!("the session {} is still being recorded", open.id()))
            .with_hint("run `android-ctl sessions end` first"));
    }
    let name = given.get_one::<String>("name").map_or("command line", String::as_str);
    let recorder = start(settings, name, Path::new(OUTPUT))?;
    let id = if settings.dry_run { None } else { Some(OpenSession::start(&recorder)?) };
    Ok(report("record the commands that follow", id.as_deref(), "`sessions end` ends it", settings))
}

pub(crate) fn end_session(settings: &Settings) -> Result<u8> {
    let open = open_session(settings)?.ok_or_else(|| {
        Error::new(Code::NotFound, "no session of this project is being recorded")
            .with_hint("one ends by itself after an hour without a command; `sessions list` still has it")
    })?;
    let id = Some(open.id().to_owned()).filter(|_| !settings.dry_run);
    let hint = format!("`android-ctl sessions export {}` makes a test of it", open.id());
    if id.is_some() {
        open.end()?;
    }
    Ok(report("end the recording", id.as_deref(), &hint, settings))
}

record! {
    /// A recording that was started or ended.
    Recording {
        /// What was done.
        action: String,
        /// The session. A dry run has none.
        id: Option<String>,
    }
}

impl Report for Recording {
    fn text(&self) -> String {
        self.id.iter().fold(self.action.clone(), |action, id| format!("{action}; the session is {id}"))
    }
}

fn report(action: &str, id: Option<&str>, hint: &str, settings: &Settings) -> u8 {
    let recording = Recording { action: action.to_owned(), id: id.map(str::to_owned) };
    let outcome = match id {
        Some(_) => Outcome::observed(recording).with_hint(hint),
        None => Outcome::new(Verification::DryRun, recording),
    };
    output::report(&outcome.into(), settings.format)
}

pub(crate) fn finish(recorder: Option<&Recorder>, failure: Option<&str>) {
    match recorder.map(|recorder| recorder.finish(failure)) {
        Some(Ok(Some(ended))) => {
            let trace = ended.trace.map(|path| format!(", and its trace is {}", quoted(&path.to_string_lossy())));
            output::aside(&format!("note: the session is {}{}", ended.id, trace.unwrap_or_default()));
        }
        Some(Err(error)) => output::aside(Envelope::from(error).text()),
        _ => {}
    }
}
