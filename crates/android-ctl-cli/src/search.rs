//! Finding a command by what it does, on request and after a wrong guess.

use android_ctl_core::{
    Code, Error, Outcome, Result,
    catalog::{Catalog, Entry, Envelope, Report},
    closest, quoted,
};
use clap::{Arg, ArgMatches, Command};
use schemars::JsonSchema;
use serde::Serialize;

const MOST_FOUND: usize = 8;
const MOST_SUGGESTED: usize = 3;

pub(crate) fn command() -> Command {
    let words = Arg::new("words").value_name("WORDS").num_args(1..).required(true).help("Such as: go offline");
    Command::new("search").about("Find a command by what you want to do").arg(words)
}

#[derive(Serialize, JsonSchema)]
struct Found {
    commands: Vec<Match>,
}

#[derive(Serialize, JsonSchema)]
struct Match {
    name: String,
    /// With its positional parameters.
    usage: String,
    summary: String,
}

impl Match {
    fn of(entry: &Entry) -> Self {
        let name = entry.info.name.replace('_', "-");
        let parameters = entry.parameters.iter().take(entry.info.positional).map(|it| match it.required {
            true => format!(" {}", it.name.to_uppercase()),
            false => format!(" [{}]", it.name.to_uppercase()),
        });
        Self { usage: format!("{name}{}", String::from_iter(parameters)), name, summary: entry.summary.clone() }
    }
}

impl Report for Found {
    fn text(&self) -> String {
        let lines = self.commands.iter().map(|found| format!("{}\n    {}", found.usage, found.summary));
        Vec::from_iter(lines).join("\n")
    }
}

pub(crate) fn run(catalog: &Catalog, given: &ArgMatches) -> Result<Envelope> {
    let query = Vec::from_iter(given.get_many::<String>("words").into_iter().flatten().cloned()).join(" ");
    let commands: Vec<_> = catalog.search(&query).into_iter().take(MOST_FOUND).map(Match::of).collect();
    if commands.is_empty() {
        return Err(Error::new(Code::NotFound, "no command matches").with_hint("try other words, or see --help"));
    }
    Ok(Outcome::observed(Found { commands }).into())
}

/// `words` start with a command that is none of `known`.
pub(crate) fn no_such_command<'a>(catalog: &Catalog, known: impl Iterator<Item = &'a str>, words: &[String]) -> Error {
    let given = words.first().map_or("", String::as_str);
    let misspelt = closest(&given.replace('_', "-"), known).map(|name| match catalog.entry(name) {
        Ok(entry) => Match::of(entry).usage,
        Err(_) => name.to_owned(),
    });
    // In `keyboard dismiss` the second word counts, and in `press Login` it would mislead.
    let is_a_verb = |word: &&String| word.chars().all(|c| c.is_ascii_lowercase() || c == '-');
    let phrase = Vec::from_iter(words.iter().take(1).chain(words.iter().skip(1).take(2).filter(is_a_verb)).cloned());
    let mut likely = Vec::from_iter(misspelt);
    for entry in catalog.search(&phrase.join(" ")) {
        let usage = Match::of(entry).usage;
        if likely.len() < MOST_SUGGESTED && !likely.contains(&usage) {
            likely.push(usage);
        }
    }
    Error::invalid(format!("there is no command {}", quoted(given))).with_hint(match likely.is_empty() {
        true => "`android-ctl search WORDS` finds one by what it does".to_owned(),
        false => format!("did you mean `{}`?", likely.join("` or `")),
    })
}
