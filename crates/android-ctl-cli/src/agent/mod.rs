//! Setting an agent up: an entry in its client's list of MCP servers, or a skill file.

mod client;
mod server_list;

use std::path::{Path, PathBuf};

use android_ctl_core::{
    Code, Error, Outcome, Result, Verification,
    catalog::{Catalog, Envelope, Report},
    quoted,
};
use android_ctl_flow::SECRET_PREFIX;
use android_ctl_support::{platform::real_path, text::shown};
use clap::{Arg, ArgMatches, Command, ValueEnum, value_parser};
use schemars::JsonSchema;
use serde::Serialize;

use self::{
    client::Client,
    server_list::{ServerEntry, ServerList},
};
use crate::{extras::AgentExtras, output, settings::Settings};

/// A client does not pass this shell's variables on. Without these, the server would have other rules, another device
/// or adb server, or another state folder, in which `halt` would miss it. A test compares the list with the
/// configuration's schema.
const KEPT_SETTINGS: [&str; 14] = [
    "SAFETY",
    "ALLOW",
    "DENY",
    "ASK",
    "APP",
    "DEVICE",
    "BACKEND",
    "ROUTE",
    "DISPLAY",
    "SERVER",
    "TIMEOUT",
    "APPROVAL_TIMEOUT",
    "PACKAGE",
    "VARIANT",
];
const KEPT_VARIABLES: [&str; 5] =
    ["ANDROID_SERIAL", "ADB_SERVER_SOCKET", "ANDROID_ADB_SERVER_ADDRESS", "ANDROID_ADB_SERVER_PORT", "ANDROID_CTL_SU"];
/// The server starts in another folder, so these are made absolute.
const KEPT_PATHS: [&str; 7] = [
    "ANDROID_CTL_HOME",
    "ANDROID_CTL_RISH",
    "XDG_DATA_HOME",
    "XDG_CONFIG_HOME",
    "ADB_PATH",
    "ANDROID_HOME",
    "ANDROID_SDK_ROOT",
];
const MODEL_KEYS: [&str; 2] = ["ANTHROPIC_API_KEY", "OPENAI_API_KEY"];
const SKILL: &str = include_str!("../../SKILL.md");

pub(crate) fn command() -> Command {
    let setup = Command::new("setup")
        .about("Add android-ctl to an MCP client's configuration")
        .long_about(
            "Add android-ctl to an MCP client's configuration.\n\nThe entry pins --project, and keeps the global options that \
             you give here, such as --safety, --device and --app. `generic` prints the entry.",
        )
        .arg(Arg::new("client").value_name("CLIENT").required(true).ignore_case(true).value_parser(value_parser!(Client)))
        .arg(Arg::new("file").long("file").value_name("PATH").value_parser(value_parser!(PathBuf)).help("Change this file instead"))
        .args(AgentExtras::flags());
    Command::new("agent")
        .about("Add android-ctl to an MCP client (setup), or print a skill file for the command line (skill)")
        .subcommand_required(true)
        .subcommands([setup, Command::new("skill").about("Print a skill file for agents that use the command line")])
}

#[derive(Serialize, JsonSchema)]
struct Setup {
    file: Option<PathBuf>,
    changed: bool,
    /// The client's file, if it held only this entry.
    entry: String,
    #[serde(skip)]
    heading: Option<String>,
}

impl Report for Setup {
    fn text(&self) -> String {
        let entry = self.entry.trim_end();
        match &self.heading {
            Some(heading) => format!("{heading}\n{entry}"),
            None => entry.to_owned(),
        }
    }
}

pub(crate) fn run(catalog: &Catalog, given: &ArgMatches, settings: &Settings) -> Result<u8> {
    match given.subcommand() {
        Some(("setup", given)) => Ok(output::report(&set_up(catalog, given, settings)?, settings.format)),
        _ => Ok(output::print(SKILL.trim_end())),
    }
}

fn set_up(catalog: &Catalog, given: &ArgMatches, settings: &Settings) -> Result<Envelope> {
    let client = *given.get_one::<Client>("client").ok_or_else(|| Error::invalid("no client was named"))?;
    settings.config()?.apply_to(Default::default()).check_names(catalog)?;
    let project = project(settings)?;
    let server = server_entry(Some(&project), AgentExtras::given(given), settings)?;
    let file = match given.get_one::<PathBuf>("file") {
        Some(file) => Some(file.clone()),
        None => default_file(client, &project)?,
    };
    add(client, server, file, settings)
}

/// This also works outside a project, where the entry has no `--project`. An error has the `entry`, to be copied by hand.
pub(crate) fn set_up_from_dashboard(client: &str, settings: &Settings) -> Result<Envelope> {
    let client =
        Client::from_str(client, true).map_err(|_| Error::invalid(format!("there is no client {}", quoted(client))))?;
    let project = project(settings);
    let server = server_entry(project.as_deref().ok(), AgentExtras::default(), settings)?;
    let entry = ServerList::empty(client).with(&server)?;
    let file = match project {
        Err(error) if client.has_a_file_in_the_project() => Err(error),
        project => default_file(client, &project.unwrap_or_default()),
    };
    file.and_then(|file| add(client, server, file, settings)).map_err(|error| error.with_detail("entry", entry))
}

/// The client's own file. A link that leads out of the project is refused, since a checkout could point it anywhere.
fn default_file(client: Client, project: &Path) -> Result<Option<PathBuf>> {
    let Some(file) = client.file(project)? else { return Ok(None) };
    if client.has_a_file_in_the_project()
        && let Some(real) = file.ancestors().find_map(|part| part.canonicalize().ok())
        && let Ok(project) = project.canonicalize()
        && !real.starts_with(&project)
    {
        let real = real_path(&real).unwrap_or(real);
        return Err(Error::invalid(format!("the client's file leads out of the project, to {}", shown(&real)))
            .with_hint("remove the link, or name the file with --file"));
    }
    Ok(Some(file))
}

fn kept_variables() -> Vec<(String, String)> {
    let value = |name: &str| std::env::var(name).ok().filter(|value| !value.is_empty());
    let kept = |name: &str| match value(name)? {
        // By the XDG specification a relative path is ignored.
        path if name.starts_with("XDG_") => Path::new(&path).is_absolute().then_some(path),
        path if KEPT_PATHS.contains(&name) => Some(std::path::absolute(path).ok()?.to_string_lossy().into_owned()),
        other => Some(other),
    };
    kept_names().filter_map(|name| kept(&name).map(|value| (name, value))).collect()
}

/// Codex passes on only the variables that an entry names.
fn secret_names() -> Vec<String> {
    let is_needed = |name: &String| {
        name.starts_with(SECRET_PREFIX) || name.starts_with("ANDROID_CTL_MODEL") || MODEL_KEYS.contains(&&**name)
    };
    let mut names: Vec<_> =
        std::env::vars_os().filter_map(|(name, _)| name.into_string().ok()).filter(is_needed).collect();
    names.sort();
    names
}

fn kept_names() -> impl Iterator<Item = String> {
    let settings = KEPT_SETTINGS.iter().map(|name| format!("ANDROID_CTL_{name}"));
    KEPT_PATHS.map(str::to_owned).into_iter().chain(settings).chain(KEPT_VARIABLES.map(str::to_owned))
}

fn add(client: Client, server: ServerEntry, file: Option<PathBuf>, settings: &Settings) -> Result<Envelope> {
    let entry = ServerList::empty(client).with(&server)?;
    let Some(file) = file else {
        return Ok(Outcome::observed(Setup { file: None, changed: false, entry, heading: None }).into());
    };
    let list = ServerList::read(client, &file)?;
    let name = shown(if file.is_symlink() { list.path() } else { &file });
    let (verification, heading, changed) = if list.has(&server)? {
        (Verification::StateReadBack, format!("{name} already has"), false)
    } else if settings.dry_run {
        list.with(&server)?;
        (Verification::DryRun, format!("would add to {name}"), false)
    } else {
        list.add(&server)?;
        if !ServerList::read(client, &file)?.has(&server)? {
            return Err(Error::new(Code::NotApplied, format!("{name} does not hold the entry")));
        }
        (Verification::StateReadBack, format!("added to {name}"), true)
    };
    let outcome = Outcome::new(verification, Setup { file: Some(file), changed, entry, heading: Some(heading) });
    Ok(if changed { outcome.with_hint(client.next_step()) } else { outcome }.into())
}

/// The folder whose files the agent may read. The home folder or the root is used only if `--project` names it.
fn project(settings: &Settings) -> Result<PathBuf> {
    let config = settings.config()?;
    let folder = match config.project() {
        Some(project) => project.to_owned(),
        None => std::env::current_dir().map_err(|cause| Error::io("find", Path::new("."), &cause))?,
    };
    let real = |folder: &Path| folder.canonicalize().unwrap_or(folder.to_owned());
    let holds_home = std::env::home_dir().is_some_and(|home| real(&home).starts_with(real(&folder)));
    if settings.project.is_none() && (holds_home || folder.parent().is_none()) {
        return Err(Error::invalid(format!("an agent could read every file in {}", quoted(&folder.to_string_lossy())))
            .with_hint("run this in the project's folder, or name it with --project"));
    }
    Ok(folder)
}

fn server_entry(project: Option<&Path>, extras: AgentExtras, settings: &Settings) -> Result<ServerEntry> {
    if settings.allow_destructive || settings.last || settings.transport_id.is_some() {
        return Err(Error::invalid("an entry cannot keep --allow-destructive, --last or --transport-id")
            .with_hint("use --safety and --device"));
    }
    // A client that is started from the desktop does not have the shell's PATH.
    let (program, first) =
        settings.relaunch_command([]).map_err(|cause| Error::io("find", Path::new("android-ctl"), &cause))?;
    let text =
        |path: &Path| path.to_str().map(str::to_owned).ok_or_else(|| Error::invalid("a path is not valid Unicode"));
    let mut args = first.iter().map(|word| text(word.as_ref())).collect::<Result<Vec<_>>>()?;
    args.push("mcp".to_owned());
    if let Some(project) = project {
        args.extend(["--project".to_owned(), text(project)?]);
    }
    for (name, value) in &settings.overrides {
        args.extend([format!("--{name}"), value.clone()]);
    }
    args.extend(extras.words());
    if settings.non_interactive {
        args.push("--non-interactive".to_owned());
    }
    if settings.trace {
        args.push("--trace".to_owned());
    }
    let server = ServerEntry { command: text(&program)?, args, env: kept_variables(), secrets: secret_names() };
    let values = server.env.iter().map(|(_, value)| value);
    if let Some(word) = server.args.iter().chain([&server.command]).chain(values).find(|word| word.contains("${")) {
        return Err(Error::invalid(format!("clients would expand the ${{ in {}", quoted(word))));
    }
    Ok(server)
}

#[cfg(test)]
mod tests {
    use std::collections::BTreeSet;

    use android_ctl_core::config::Config;

    use super::*;

    #[test]
    fn the_variable_of_every_setting_is_kept() {
        let tables = ["approved", "dev", "devices", "groups"];
        let schema = Config::schema();
        let keys = schema["properties"].as_object().unwrap().keys().filter(|key| !tables.contains(&key.as_str()));
        let settings: BTreeSet<_> =
            keys.map(|key| if key == "default" { "DEVICE".to_owned() } else { key.to_uppercase() }).collect();
        assert_eq!(settings, BTreeSet::from(KEPT_SETTINGS.map(str::to_owned)));
    }
}
