//! The flags that every command takes.

use std::path::PathBuf;

use android_ctl_core::Safety;
use clap::{
    Arg, ArgAction,
    builder::{FalseyValueParser, PossibleValuesParser},
    value_parser,
};

pub(crate) fn global() -> Vec<Arg> {
    let global = |name: &'static str, help: &'static str| {
        Arg::new(name).long(name).help(help).global(true).help_heading("Global options")
    };
    let inherited = |name: &'static str, help| {
        let variable = format!("ANDROID_CTL_{}", name.to_uppercase().replace('-', "_"));
        // An empty variable counts as unset, as it does for adb.
        let is_empty = std::env::var_os(&variable).is_some_and(|value| value.is_empty());
        if is_empty { global(name, help) } else { global(name, help).env(variable).hide_env_values(true) }
    };
    let switch = |flag: Arg| flag.action(ArgAction::SetTrue).value_parser(FalseyValueParser::new());
    let list = |flag: Arg| flag.action(ArgAction::Append);
    let modes = PossibleValuesParser::new(Safety::ALL.iter().map(Safety::to_string));
    vec![
        inherited("device", "A serial, a profile, a group, several with commas, `all` or `virtual`")
            .short('s')
            .value_name("NAME"),
        global("transport-id", "The device by adb's number for its link")
            .value_name("N")
            .value_parser(value_parser!(u64)),
        switch(global("last", "The device that was used last")),
        inherited("server", "The adb server").value_name("HOST:PORT"),
        inherited("backend", "auto, adb, shizuku or root. In a list, an agent may change to the rest")
            .value_name("NAME"),
        inherited("route", "How the screen is read and touched: by a helper on the device, or with stock commands")
            .value_name("ROUTE")
            .value_parser(["auto", "helper", "shell"])
            .ignore_case(true),
        inherited("display", "The display to read and touch, by its number").value_name("N"),
        inherited("safety", "Which risks run, ask or are refused")
            .value_name("MODE")
            .value_parser(modes)
            .ignore_case(true),
        list(inherited("allow", "Refuse all but these operations and categories").value_name("NAME,...")),
        list(inherited("deny", "Refuse these operations and categories").value_name("NAME,...")),
        list(inherited("app", "Read and touch only these apps").value_name("PACKAGE,...")),
        inherited("project", "The project's folder. Default: the one that this folder is in")
            .value_name("DIR")
            .value_parser(value_parser!(PathBuf)),
        inherited("variant", "The Gradle variant of the project's app, such as freeDebug").value_name("NAME"),
        inherited("timeout", "The longest wait for an element or a command, such as 10s").value_name("TIME"),
        global("format", "ndjson prints each update on a line, and then the envelope")
            .value_parser(["text", "json", "ndjson"])
            .ignore_case(true)
            .value_name("FORMAT"),
        switch(global("json", "Print one JSON envelope")),
        switch(global("background", "Run it as a task, and return at once")),
        switch(inherited("non-interactive", "Never ask: refuse what needs approval")),
        switch(global("dry-run", "Show the risk, the decision and the commands, and change nothing")),
        switch(global("allow-destructive", "Approve destructive actions in advance")),
        switch(inherited("trace", "Record the screen and the log at each step, and write them as an HTML file")),
        switch(inherited("verbose", "Log each device command to stderr").short('v')),
    ]
}
