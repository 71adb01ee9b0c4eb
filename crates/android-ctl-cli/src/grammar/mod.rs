//! The commands and their arguments: one for each operation of the catalog, and a few of the command line's own.

mod habits;
mod help;
mod parse;

use std::path::PathBuf;

use android_ctl_core::catalog::{Catalog, Entry, Kind, Parameter};
use clap::{Arg, ArgAction, ArgMatches, Command, builder::PossibleValuesParser, value_parser};
use serde_json::{Map, Value};

pub(crate) use self::parse::{Rejection, parse, step_as_json};
use crate::{put_back, search};

/// Carries out the task that is on its input.
pub(crate) const WORKER: &str = "run-submitted-task";

const SHORT_NAMES: [(&str, &str); 10] = [
    ("find_all", "find"),
    ("expect_element", "expect"),
    ("type_text", "type"),
    ("press_key", "key"),
    ("launch_app", "launch"),
    ("wait_for", "wait"),
    ("stop_app", "stop"),
    ("restart_app", "restart"),
    ("list_files", "ls"),
    ("session_context", "context"),
];

const EXAMPLES: &str = "\
Examples:
  android-ctl demo
  android-ctl web
  android-ctl screen
  android-ctl tap \"Sign in\" --expect Welcome
  android-ctl install app-debug.apk --device all
  android-ctl problems com.example.shop
  android-ctl dev -- npm start
  android-ctl run sign-in.yaml --trace

Exit codes: 0 done, 1 failed, 2 bad usage, 3 refused, 4 no device. An action that exits with 0
can still be NOT verified; --expect makes it fail unless something appears.";

pub(crate) fn command(catalog: &Catalog) -> Command {
    with_commands(catalog, |_| true)
}

fn with_help(catalog: &Catalog, lists_all: bool) -> Command {
    let (all, own) = (command(catalog), own_commands(catalog, |_| true));
    let operations = catalog.by_category().into_iter().flat_map(|(category, entries)| {
        let commands = entries.into_iter().filter_map(|entry| all.find_subcommand(entry.info.name));
        commands.map(move |command| (category.to_string(), command))
    });
    let commands: Vec<_> = operations.chain(own.iter().map(|command| ("other".to_owned(), command))).collect();
    let listing = help::listing(&commands, lists_all);
    all.help_template(format!(
        "{{about}}\n\n{{usage-heading}} {{usage}}\n{listing}\nOptions:\n{{options}}{{after-help}}"
    ))
}

/// `is_wanted` gets each command's name, with underscores for hyphens.
fn with_commands(catalog: &Catalog, is_wanted: impl Fn(&str) -> bool) -> Command {
    Command::new("android-ctl")
        .bin_name("android-ctl")
        .version(env!("CARGO_PKG_VERSION"))
        .about("See, act and verify on an Android device")
        .after_help(EXAMPLES)
        .subcommand_required(true)
        .arg_required_else_help(true)
        .args(crate::flags::global())
        .subcommands(catalog.entries().iter().filter(|entry| is_wanted(entry.info.name)).map(for_operation))
        .subcommands(own_commands(catalog, is_wanted))
}

fn own_commands(catalog: &Catalog, is_wanted: impl Fn(&str) -> bool) -> Vec<Command> {
    let call = Command::new("call")
        .about("Call any operation by name, with its arguments as JSON")
        .arg(Arg::new("operation").value_name("OPERATION").required(true).help("Its name, such as type_text"))
        .arg(Arg::new("arguments").value_name("JSON").help("A JSON object, or - to read one from stdin"));
    let [mcp, serve] = crate::mcp::commands(catalog);
    let under = |group: &'static str| {
        let is_needed = is_wanted(group);
        let members = GROUPED.into_iter().filter(move |(other, ..)| is_needed && *other == group);
        members.flat_map(|(_, name, operation)| {
            catalog.entry(operation).map(|entry| for_operation(entry).name(name).alias(None::<&str>))
        })
    };
    let sessions = Command::new("sessions")
        .about("Record commands (start, end), read saved sessions (list, show, events, problems), or make a trace or a test (trace, export)")
        .subcommand_required(true)
        .subcommands(crate::recording::commands())
        .subcommands(under("sessions"));
    let config = Command::new("config")
        .about("Show the configuration (show), name a device (add), or print the file's JSON Schema (schema)")
        .subcommand_required(true)
        .subcommands(under("config"))
        .subcommand(Command::new("schema").about("Print a JSON Schema for android-ctl.toml"));
    let completions = Command::new("completions")
        .about("Print a completion script for a shell")
        .arg(Arg::new("shell").value_name("SHELL").required(true).value_parser(value_parser!(clap_complete::Shell)));
    let demo = Command::new("demo").about("Sign in on a simulated phone. Needs no device and no adb");
    let reference = Command::new("reference").about("Print every operation's help as Markdown");
    let [approvals, handoff] = crate::oversight::commands();
    #[cfg(feature = "models")]
    let [pursue, model] = crate::models::commands();
    let all = [
        search::command(),
        demo,
        #[cfg(feature = "dashboard")]
        crate::web::command(),
        crate::flows::command(),
        #[cfg(feature = "models")]
        pursue,
        #[cfg(feature = "models")]
        model,
        sessions,
        config,
        call,
        mcp,
        serve,
        crate::agent::command(),
        approvals,
        handoff,
        reference,
        completions,
        Command::new(WORKER).hide(true),
        Command::new(put_back::COMMAND).hide(true),
    ];
    all.into_iter().filter(|command| is_wanted(&command.get_name().replace('-', "_"))).collect()
}

/// The operations that are also a command under another.
const GROUPED: [(&str, &str, &str); 8] = [
    ("config", "show", "show_config"),
    ("config", "add", "save_profile"),
    ("sessions", "list", "list_sessions"),
    ("sessions", "show", "show_session"),
    ("sessions", "events", "session_events"),
    ("sessions", "problems", "session_problems"),
    ("sessions", "trace", "save_trace"),
    ("sessions", "export", "export_session"),
];

pub(crate) fn operation_under<'a>(group: &str, verb: &'a str) -> &'a str {
    GROUPED
        .into_iter()
        .find(|(other, name, _)| (*other, *name) == (group, verb))
        .map_or(verb, |(.., operation)| operation)
}

fn for_operation(entry: &Entry) -> Command {
    let name = entry.info.name;
    let arguments = entry
        .parameters
        .iter()
        .enumerate()
        .flat_map(|(at, parameter)| for_parameter(entry, parameter, at < entry.info.positional));
    Command::new(name.replace('_', "-"))
        .aliases(name.contains('_').then_some(name))
        .visible_aliases(SHORT_NAMES.iter().filter(|(long, _)| *long == name).map(|(_, short)| short))
        .about(entry.summary.trim_end_matches('.').to_owned())
        .long_about(format!("{}\n\nLeast risk: {}", entry.help, entry.info.risk))
        .args(arguments)
        .args((name == "problems").then(saved_session_flag))
        .args((name == "screen").then(saved_dump_flag))
}

fn saved_dump_flag() -> Arg {
    Arg::new("file")
        .long("file")
        .value_name("DUMP.xml")
        .value_parser(value_parser!(PathBuf))
        .help("Read a saved dump, and no device")
}

fn saved_session_flag() -> Arg {
    Arg::new("session")
        .long("session")
        .value_name("ID")
        .num_args(0..=1)
        .default_missing_value("last")
        .help("Read a saved session, and no device")
        .conflicts_with_all(["package", "--package", "--since", "--logged", "--limit"])
}

fn flag_id(parameter: &Parameter) -> String {
    format!("--{}", parameter.name)
}

fn argument_for(parameter: &Parameter, id: String, is_flag: bool) -> Arg {
    let argument = Arg::new(id)
        .value_name(parameter.name.to_uppercase())
        .help(parameter.description.trim_end_matches('.').to_owned());
    match parameter.kind {
        Kind::Flag if is_flag => {
            argument.num_args(0..=1).require_equals(true).default_missing_value("true").value_name("true|false")
        }
        Kind::Flag => argument.value_name("on|off"),
        Kind::List => argument.action(ArgAction::Append),
        // Otherwise "-hunter2" would be read as a request for help.
        _ if ["text", "pin"].contains(&parameter.name.as_str()) => argument.allow_hyphen_values(true),
        // A Lua comment starts with two.
        _ if is_flag && parameter.name == "source" => argument.allow_hyphen_values(true),
        _ if parameter.choices.is_empty() => argument.allow_negative_numbers(true),
        _ => {
            let choices = parameter
                .choices
                .iter()
                .map(|choice| clap::builder::PossibleValue::new(choice.clone()).alias(choice.replace('_', "-")));
            argument.value_parser(PossibleValuesParser::new(choices)).ignore_case(true)
        }
    }
}

/// Every parameter has a flag. A positional one has both, so that a name from the reference always works.
fn for_parameter(entry: &Entry, parameter: &Parameter, is_positional: bool) -> Vec<Arg> {
    let flag = argument_for(parameter, flag_id(parameter), true);
    let long_name = parameter.name.replace('_', "-");
    let other_names = parameter.other_names.iter().map(|name| name.replace('_', "-"));
    if !is_positional {
        // A program and its arguments follow `--`.
        if parameter.name == "command" && parameter.kind == Kind::List {
            return vec![flag.last(true).num_args(1..)];
        }
        return vec![flag.long(long_name).aliases(other_names).required(parameter.required)];
    }
    let positional = argument_for(parameter, parameter.name.clone(), false);
    let flag = flag.long(long_name).aliases(other_names).hide(true);
    // Where the package may be left out, a word can belong to the next parameter, so `arguments_of` finds conflicts.
    let may_shift = entry.info.for_app && entry.info.positional > 1;
    vec![positional, if may_shift { flag } else { flag.conflicts_with(parameter.name.clone()) }]
}

/// An operation's arguments, as text. The catalog checks them and gives them their types.
pub(crate) fn arguments_of(entry: &Entry, matches: &ArgMatches) -> Result<Map<String, Value>, &'static str> {
    let value_of = |id: &str| {
        let mut words: Vec<_> = matches.try_get_many::<String>(id).ok()??.cloned().collect();
        if words.len() == 1 { words.pop().map(Value::from) } else { Some(words.into()) }
    };
    let named =
        entry.parameters.iter().filter_map(|parameter| Some((parameter.name.clone(), value_of(&flag_id(parameter))?)));
    let mut arguments: Map<_, _> = named.collect();
    let positional = entry.parameters.iter().take(entry.info.positional);
    let words: Vec<_> = positional.clone().filter_map(|parameter| value_of(&parameter.name)).collect();
    let unfilled: Vec<_> = positional.filter(|parameter| !arguments.contains_key(&parameter.name)).collect();
    // `grant CAMERA` leaves out the package, and neither `grant com.example CAMERA` nor `query-database com.example` does.
    let is_dotted = |word: &str| word.contains('.') && !word.contains(char::is_whitespace);
    let may_be_whole = unfilled.iter().skip(words.len()).all(|parameter| !parameter.required)
        && words.first().and_then(Value::as_str).is_some_and(is_dotted);
    let lacks_package = entry.info.for_app
        && !may_be_whole
        && words.len() < unfilled.len()
        && unfilled.first().is_some_and(|first| first.name == "package");
    if words.len() > unfilled.len() {
        return Err("a parameter is given both with its flag and without");
    }
    arguments
        .extend(unfilled.into_iter().skip(lacks_package.into()).map(|parameter| parameter.name.clone()).zip(words));
    Ok(arguments)
}
