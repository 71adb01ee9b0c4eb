//! Reading a command line, in our words or in those of a habit.

use std::ffi::OsString;

use android_ctl_core::{Error, catalog::Catalog};
use clap::{ArgMatches, Command, error::ErrorKind};
use serde_json::Value;

use super::{SHORT_NAMES, arguments_of, command, for_operation, habits::Line, with_commands, with_help};
use crate::search;

/// Why a command line was not accepted.
pub(crate) enum Rejection {
    /// A request for help is one too.
    Usage(clap::Error),
    NoSuchCommand(Error),
}

/// clap copies every global flag into every command, which would be half of our start-up. So it first gets only the
/// commands that some word names, and all of them only for help or a mistake.
fn parse_quickly(catalog: &Catalog, arguments: &[OsString]) -> Result<ArgMatches, clap::Error> {
    let words: Vec<_> = arguments.iter().map(|word| word.to_string_lossy().replace('-', "_")).collect();
    let is_typed = |name: &str| words.iter().any(|word| word == name);
    let aliases = || SHORT_NAMES.into_iter().chain([("run", crate::flows::ALIAS)]);
    let is_named = |name: &str| is_typed(name) || aliases().any(|(long, short)| long == name && is_typed(short));
    with_commands(catalog, is_named).try_get_matches_from(arguments)
}

/// Also gives the command line in our own words.
pub(crate) fn parse(catalog: &Catalog, typed: &[OsString]) -> Result<(ArgMatches, Vec<OsString>), Rejection> {
    let words: Option<Vec<_>> = typed.iter().skip(1).map(|word| word.to_str().map(str::to_owned)).collect();
    // Ports in adb's form would pass the grammar, and fail later.
    let may_be_ports = words.iter().flatten().any(|word| word.starts_with("tcp:"));
    let arguments = match (parse_quickly(catalog, typed), &words) {
        (Ok(matches), _) if !may_be_ports || !matches.subcommand_name().is_some_and(|it| it.ends_with("-port")) => {
            return Ok((matches, typed.to_vec()));
        }
        (_, Some(words)) => {
            let respelled = Line::of(words).respelled().into_iter().map(OsString::from);
            typed.iter().take(1).cloned().chain(respelled).collect()
        }
        (_, None) => typed.to_vec(),
    };
    let lists_all = typed.iter().any(|word| word == "--help" || word == "help");
    let parsed = parse_quickly(catalog, &arguments);
    match parsed.or_else(|_| with_help(catalog, lists_all).try_get_matches_from(&arguments)) {
        Ok(matches) => Ok((matches, arguments)),
        Err(error) => {
            let (all, words) = (command(catalog), Line::of(&words.unwrap_or_default()).words);
            let is_unknown = |name: &String| name != "help" && all.find_subcommand(name).is_none();
            if error.kind() != ErrorKind::InvalidSubcommand || !words.first().is_some_and(is_unknown) {
                return Err(Rejection::Usage(error));
            }
            let known = all.get_subcommands().filter(|command| !command.is_hide_set()).map(Command::get_name);
            Err(Rejection::NoSuchCommand(search::no_such_command(catalog, known, &words)))
        }
    }
}

/// A step of a batch as the catalog takes it, if it is written as a command line: `fill Email a@example.com`.
pub(crate) fn step_as_json(catalog: &Catalog, step: &str) -> Result<String, Error> {
    let (name, rest) = step.trim().split_once(char::is_whitespace).unwrap_or((step.trim(), ""));
    if step.contains('{') && (name.contains('{') || rest.trim_start().starts_with('{')) {
        return Ok(step.to_owned());
    }
    let words = shlex::split(step).ok_or_else(|| Error::invalid("a step has a quote that is not closed"))?;
    // It has no global flags, since one such as --dry-run must not be ignored.
    let mut grammar = Command::new("batch").no_binary_name(true).disable_help_subcommand(true);
    grammar = grammar.subcommands(catalog.entries().iter().map(|entry| for_operation(entry).disable_help_flag(true)));
    let parsed = grammar.try_get_matches_from_mut(&words);
    match parsed.or_else(|_| grammar.try_get_matches_from_mut(Line::of(&words).respelled())) {
        Ok(ref matches) if let Some((name, given)) = matches.subcommand() => {
            let entry = catalog.entry(name)?;
            Ok(format!("{} {}", entry.info.name, Value::from(arguments_of(entry, given).map_err(Error::invalid)?)))
        }
        // clap's own message can repeat a word, which may be a password.
        Err(error) if grammar.find_subcommand(name).is_some() => {
            Err(Error::invalid(format!("a step of {name} is not right: {}; no step was run", error.kind()))
                .with_hint(format!("see `android-ctl {name} --help`; global flags go on the batch")))
        }
        _ => Ok(step.to_owned()),
    }
}
