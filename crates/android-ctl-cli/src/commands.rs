//! Carrying out a command.

use std::{
    fs::File,
    io::{self, Read},
    path::{Path, PathBuf},
    time::SystemTime,
};

use android_ctl_core::{
    Code, Error, Outcome, Result, Screen,
    catalog::{CallOptions, Catalog, Envelope},
    quoted,
    ui::Snapshot,
};
use android_ctl_mcp::{Server, Tools};
use clap::ArgMatches;
use serde_json::{Map, Value};

use crate::{demo, grammar, output, settings::Settings};

const LARGEST_ARGUMENTS: usize = 1 << 20;

fn invalid(message: impl Into<String>) -> Error {
    Error::new(Code::InvalidInput, message)
}

pub(crate) async fn dispatch(catalog: Catalog, matches: &ArgMatches, settings: &Settings) -> Result<u8> {
    let (name, given) = matches.subcommand().ok_or_else(|| invalid("no command was given"))?;
    let text = |id: &str| given.get_one::<String>(id).map(String::as_str);
    let envelope = match name {
        "demo" => return demo::run(&catalog, settings.json).await,
        "mcp" => return serve(catalog, text("tools"), settings).await.map(|()| 0),
        "completions" => {
            let mut script = Vec::new();
            if let Some(shell) = given.get_one::<clap_complete::Shell>("shell") {
                clap_complete::generate(*shell, &mut grammar::command(&catalog), "android-ctl", &mut script);
            }
            return Ok(output::print(&String::from_utf8_lossy(&script)));
        }
        "call" => {
            let arguments = json_arguments(text("arguments")).await?;
            call(&catalog, text("operation").unwrap_or_default(), arguments, settings).await?
        }
        _ => {
            let arguments = grammar::arguments_of(catalog.entry(name)?, given);
            match given.try_get_one::<PathBuf>("file").ok().flatten() {
                Some(path) => saved_screen(path, &arguments)?,
                None => call(&catalog, name, arguments, settings).await?,
            }
        }
    };
    Ok(output::report(&envelope, settings.json))
}

async fn call(
    catalog: &Catalog,
    name: &str,
    mut arguments: Map<String, Value>,
    settings: &Settings,
) -> Result<Envelope> {
    if name == "screenshot" && !arguments.contains_key("out") {
        // A terminal cannot show it, so it has to be saved.
        let time = humantime::format_rfc3339_millis(SystemTime::now()).to_string().replace([':', '-', '.'], "");
        let format = arguments.get("format").and_then(Value::as_str).unwrap_or("png").to_lowercase();
        arguments.insert("out".to_owned(), format!("screenshot-{time}.{format}").into());
    }
    let mut options = CallOptions::default();
    options.dry_run = settings.dry_run;
    Ok(catalog.call(&settings.session_for_person()?, name, arguments.into(), options).await)
}

async fn serve(catalog: Catalog, tools: Option<&str>, settings: &Settings) -> Result<()> {
    // Ignoring either flag would leave the operator believing that it holds.
    if settings.dry_run || settings.allow_destructive {
        return Err(
            invalid("`mcp` takes neither --dry-run nor --allow-destructive").with_hint("choose a --safety mode")
        );
    }
    let Ok(tools) = tools.map_or(Ok(Tools::default()), str::parse);
    Server::new(catalog, settings.session_for_agent()?, &tools)?.serve_stdio().await
}

/// Up to one byte more than `limit`, so that an endless source is refused too.
fn read_limited(source: impl Read, limit: usize) -> io::Result<Vec<u8>> {
    let mut bytes = Vec::new();
    source.take(limit as u64 + 1).read_to_end(&mut bytes)?;
    Ok(bytes)
}

async fn json_arguments(given: Option<&str>) -> Result<Map<String, Value>> {
    let bytes = match given {
        None => return Ok(Map::new()),
        // On a thread, so that Ctrl-C is still heard.
        Some("-") => tokio::task::spawn_blocking(|| read_limited(io::stdin(), LARGEST_ARGUMENTS))
            .await
            .unwrap_or_else(|cause| Err(cause.into()))
            .map_err(|cause| Error::io("read", Path::new("stdin"), &cause))?,
        Some(text) => text.into(),
    };
    if bytes.len() > LARGEST_ARGUMENTS {
        return Err(invalid("the arguments are over the limit of 1 MiB"));
    }
    // The parser's own message can repeat the text, which may be a password.
    serde_json::from_str(&encoding_rs::UTF_8.decode(&bytes).0).map_err(|cause| {
        invalid(format!("the arguments are not a JSON object: see line {}, column {}", cause.line(), cause.column()))
            .with_hint(r#"write them as '{"target": "OK"}'"#)
    })
}

fn saved_screen(path: &Path, arguments: &Map<String, Value>) -> Result<Envelope> {
    let dump = File::open(path).and_then(|file| read_limited(file, Screen::LARGEST_DUMP));
    let screen = Screen::parse(&dump.map_err(|cause| Error::io("read", path, &cause))?)
        .map_err(|error| invalid(format!("{}: {error}", quoted(&path.to_string_lossy()))))?;
    let text = |name: &str| arguments.get(name).and_then(Value::as_str);
    let controls_only = text("controls_only").map_or(Ok(false), |flag| flag.to_lowercase().parse());
    let controls_only = controls_only.map_err(|_| invalid("`controls_only` must be true or false"))?;
    Ok(Outcome::observed(Snapshot::of_dump(screen, text("target"), controls_only)?).into())
}
