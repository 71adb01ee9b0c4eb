//! Carrying out a command.

use std::{
    io::{self, Read},
    path::{Path, PathBuf},
};

use android_ctl_core::{
    Error, Outcome, Result, Screen, Sessions,
    catalog::{Catalog, Envelope},
    config::Config,
    quoted,
    tasks::Job,
    ui::Snapshot,
};
use android_ctl_support::{decode, read_file_or_pipe};
use clap::ArgMatches;
use serde_json::{Map, Value};

use crate::{
    agent, call, demo, flows, grammar,
    interrupt::interruptible,
    mcp, output, oversight, put_back, recording, search,
    settings::{Caller, Settings},
};

const LARGEST_ARGUMENTS: usize = 1 << 20;

pub(crate) async fn dispatch(catalog: Catalog, matches: &ArgMatches, settings: &Settings) -> Result<u8> {
    let (name, given) = matches.subcommand().ok_or_else(|| Error::invalid("no command was given"))?;
    let text = |id: &str| given.get_one::<String>(id).map(String::as_str);
    if ["run", "do", "dev"].contains(&name) {
        recording::note_gap(settings, name)?;
    }
    let (name, given) = match (name, given.subcommand()) {
        ("demo", _) => return demo::run(&catalog, settings.format).await,
        ("mcp", _) => return mcp::run(catalog, given, settings).await,
        ("serve", _) => return mcp::serve(catalog, given, settings).await,
        ("run", _) => return flows::run(catalog, given, settings).await,
        #[cfg(feature = "dashboard")]
        ("web", _) => return crate::web::run(catalog, given, settings).await,
        #[cfg(feature = "models")]
        ("do", _) => return crate::models::pursue(&catalog, given, settings).await,
        #[cfg(feature = "models")]
        ("model", _) => return crate::models::choose(given, settings).await,
        ("agent", _) => return agent::run(&catalog, given, settings),
        ("approvals", _) => return oversight::approvals(settings).await,
        ("handoff", _) => return oversight::handoff(given, settings).await,
        ("search", _) => return Ok(output::report(&search::run(&catalog, given)?, settings.format)),
        (put_back::COMMAND, _) => return put_back::run(settings).await,
        ("reference", _) => return Ok(output::print(catalog.reference().trim_end())),
        ("config", Some(("schema", _))) => return Ok(output::print(&format!("{:#}", Config::schema()))),
        ("sessions", Some(("start", given))) => return recording::start_session(given, settings),
        ("sessions", Some(("end", _))) => return recording::end_session(settings),
        ("completions", _) => return Ok(output::print(&completion_script(&catalog, given))),
        (grammar::WORKER, _) => return run_worker(&catalog, settings).await,
        ("call", _) => {
            let arguments = interruptible(json_arguments(text("arguments"))).await?;
            return call::run(&catalog, text("operation").unwrap_or_default(), arguments, settings).await;
        }
        ("problems", _) if let Some(id) = text("session") => {
            return call::run(&catalog, "session_problems", Map::from_iter([("id".into(), id.into())]), settings).await;
        }
        (_, Some((verb, given))) => (grammar::operation_under(name, verb), given),
        _ => (name, given),
    };
    let mut arguments = grammar::arguments_of(catalog.entry(name)?, given).map_err(Error::invalid)?;
    if let Some(steps) = arguments.get_mut("steps").filter(|_| name == "batch") {
        let typed =
            steps.as_array().map_or(std::slice::from_ref(steps), Vec::as_slice).iter().filter_map(Value::as_str);
        *steps = typed.map(|step| grammar::step_as_json(&catalog, step)).collect::<Result<_>>()?;
    }
    match given.try_get_one::<PathBuf>("file").ok().flatten() {
        Some(path) => Ok(output::report(&saved_screen(path, &arguments)?, settings.format)),
        None => call::run(&catalog, name, arguments, settings).await,
    }
}

fn completion_script(catalog: &Catalog, given: &ArgMatches) -> String {
    let mut script = Vec::new();
    if let Some(shell) = given.get_one::<clap_complete::Shell>("shell") {
        clap_complete::generate(*shell, &mut grammar::command(catalog), "android-ctl", &mut script);
    }
    String::from_utf8_lossy(&script).into_owned()
}

async fn run_worker(catalog: &Catalog, settings: &Settings) -> Result<u8> {
    let job: Job =
        serde_json::from_reader(io::stdin().lock()).map_err(|_| Error::invalid("the input is not a task"))?;
    match settings.choose(Caller::Person, recording::for_call(settings, job.operation())?).await? {
        Sessions::One(session) => job.run(catalog, &session).await.map(|()| 0),
        Sessions::Several(_) => Err(Error::invalid("a task has one device")),
    }
}

/// Reads one byte past the limit and no more, so that endless input is refused too.
fn arguments_from_stdin() -> io::Result<Vec<u8>> {
    let mut bytes = Vec::new();
    io::stdin().take(LARGEST_ARGUMENTS as u64 + 1).read_to_end(&mut bytes)?;
    Ok(bytes)
}

async fn json_arguments(given: Option<&str>) -> Result<Map<String, Value>> {
    let bytes = match given {
        None => return Ok(Map::new()),
        // On a thread, so that Ctrl-C is still heard.
        Some("-") => tokio::task::spawn_blocking(arguments_from_stdin)
            .await
            .unwrap_or_else(|cause| Err(cause.into()))
            .map_err(|cause| Error::io("read", Path::new("stdin"), &cause))?,
        Some(text) => text.into(),
    };
    if bytes.len() > LARGEST_ARGUMENTS {
        return Err(Error::invalid("the arguments are over the limit of 1 MiB"));
    }
    let json = decode(&bytes).map_err(|cause| {
        Error::invalid(format!("the arguments are not a JSON object: line {} is not UTF-8", cause.line))
    })?;
    // The parser's own message can repeat the text, which may be a password.
    serde_json::from_str(&json).map_err(|cause| {
        Error::invalid(format!(
            "the arguments are not a JSON object: see line {}, column {}",
            cause.line(),
            cause.column()
        ))
        .with_hint(r#"write them as '{"target": "OK"}'"#)
    })
}

fn saved_screen(path: &Path, arguments: &Map<String, Value>) -> Result<Envelope> {
    let screen = Screen::parse(&read_file_or_pipe(path, Screen::LARGEST_DUMP as u64)?)
        .map_err(|error| Error::invalid(format!("{}: {error}", quoted(&path.to_string_lossy()))))?;
    let text = |name: &str| arguments.get(name).and_then(Value::as_str);
    let flag = |name: &str| {
        let parsed = text(name).map_or(Ok(false), |flag| flag.to_lowercase().parse());
        parsed.map_err(|_| Error::invalid(format!("`{name}` must be true or false")))
    };
    let screen = if flag("all_windows")? { screen } else { screen.without_system_bars() };
    Ok(Outcome::observed(Snapshot::of_dump(screen, text("target"), flag("controls_only")?, flag("positions")?)?).into())
}
