//! The flags that every command takes.

use std::{ffi::OsString, path::PathBuf};

use android_ctl_core::Safety;
use clap::{
    Arg, ArgAction, ArgMatches,
    builder::{FalseyValueParser, PossibleValuesParser},
    parser::ValueSource,
    value_parser,
};

/// The flags that a task's worker process does not inherit. It gets every other one, so that a new flag which limits a
/// caller cannot be forgotten.
const NOT_FOR_WORKERS: [&str; 9] = [
    // Each worker is told its own device.
    "device",
    "transport-id",
    "last",
    // These concern only the process that submits the task.
    "format",
    "json",
    "background",
    "non-interactive",
    "dry-run",
    "verbose",
];

/// The global flags on this command line that a worker inherits. Variables reach it through the environment.
pub(crate) fn for_workers(matches: &ArgMatches) -> Vec<OsString> {
    let mut words = Vec::new();
    for flag in global() {
        let name = flag.get_id().as_str();
        if NOT_FOR_WORKERS.contains(&name) || matches.value_source(name) != Some(ValueSource::CommandLine) {
            continue;
        }
        if !flag.get_action().takes_values() {
            words.push(format!("--{name}").into());
            continue;
        }
        for value in matches.get_raw(name).into_iter().flatten() {
            let mut word = OsString::from(format!("--{name}="));
            word.push(value);
            words.push(word);
        }
    }
    words
}

pub(crate) fn global() -> Vec<Arg> {
    let global = |name: &'static str, help: &'static str| {
        Arg::new(name).long(name).help(help).global(true).help_heading("Global options")
    };
    let with_variable = |name: &'static str, help| {
        let variable = format!("ANDROID_CTL_{}", name.to_uppercase().replace('-', "_"));
        // An empty variable counts as unset, as it does for adb.
        let is_empty = std::env::var_os(&variable).is_some_and(|value| value.is_empty());
        if is_empty { global(name, help) } else { global(name, help).env(variable).hide_env_values(true) }
    };
    let switch = |flag: Arg| flag.action(ArgAction::SetTrue).value_parser(FalseyValueParser::new());
    let list = |flag: Arg| flag.action(ArgAction::Append);
    let modes = PossibleValuesParser::new(Safety::ALL.iter().map(Safety::to_string));
    vec![
        with_variable("device", "A serial, a profile, a group, several with commas, `all` or `virtual`")
            .short('s')
            .alias("udid")
            .value_name("NAME"),
        global("transport-id", "The device by adb's number for its link")
            .value_name("N")
            .value_parser(value_parser!(u64)),
        switch(global("last", "The device that was used last")),
        with_variable("server", "The adb server").value_name("HOST:PORT"),
        with_variable("backend", "auto, adb, shizuku or root. In a list, an agent may change to the rest")
            .value_name("NAME"),
        with_variable("route", "How the screen is read and touched: by a helper on the device, or with stock commands")
            .value_name("ROUTE")
            .value_parser(["auto", "helper", "shell"])
            .ignore_case(true),
        with_variable("display", "The display to read and touch, by its number").value_name("N"),
        with_variable("safety", "Which risks run, ask or are refused")
            .value_name("MODE")
            .value_parser(modes)
            .ignore_case(true),
        list(with_variable("allow", "Refuse all but these operations and categories").value_name("NAME,...")),
        list(with_variable("deny", "Refuse these operations and categories").value_name("NAME,...")),
        list(with_variable("app", "Read and touch only these apps").value_name("PACKAGE,...")),
        with_variable("project", "The project's folder. Default: the one that this folder is in")
            .value_name("DIR")
            .value_parser(value_parser!(PathBuf)),
        with_variable("variant", "The Gradle variant of the project's app, such as freeDebug").value_name("NAME"),
        with_variable("timeout", "The longest wait for an element or a command, such as 10s").value_name("TIME"),
        global("format", "ndjson prints each update on a line, and then the envelope")
            .value_parser(["text", "json", "ndjson"])
            .ignore_case(true)
            .value_name("FORMAT"),
        switch(global("json", "Print one JSON envelope")),
        switch(global("background", "Run it as a task, and return at once")),
        switch(with_variable("non-interactive", "Never ask: refuse what needs approval")),
        switch(global("dry-run", "Show the risk, the decision and the commands, and change nothing")),
        switch(global("allow-destructive", "Approve destructive actions in advance")),
        switch(with_variable("no-warm", "Leave no process behind to make the next command faster")),
        switch(with_variable("trace", "Record the screen and the log at each step, and write them as an HTML file")),
        switch(with_variable("verbose", "Log each device command to stderr").short('v')),
    ]
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_worker_inherits_the_limits_but_not_the_device_or_the_format() {
        let line = "android-ctl --safety strict screen --deny tap --deny shell -s pixel --json --background --trace";
        let matches = crate::grammar::command(&crate::catalog()).get_matches_from(line.split(' '));
        assert_eq!(for_workers(&matches), ["--safety=strict", "--deny=tap", "--deny=shell", "--trace"]);
    }
}
