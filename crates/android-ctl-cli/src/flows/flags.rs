//! The flags of `run`, among them those of `maestro test`.

use std::path::PathBuf;

use clap::{Arg, ArgAction, Command, builder::RangedU64ValueParser, value_parser};

/// So that `android-ctl test` can take the place of `maestro test`.
pub(crate) const ALIAS: &str = "test";
/// Maestro's switches for its own driver, terminal and browser. They are accepted, and have nothing to do here.
const NEEDLESS: [&str; 6] =
    ["flatten-debug-output", "headless", "reinstall-driver", "no-reinstall-driver", "ansi", "no-ansi"];

fn shard(text: &str) -> Result<(usize, usize), &'static str> {
    let numbers = text.split_once('/').and_then(|(number, count)| number.parse().ok().zip(count.parse().ok()));
    numbers.ok_or("this is such as 2/3, for the second of three shards")
}

pub(crate) fn command() -> Command {
    let flag = |name: &'static str, help: &'static str| Arg::new(name).long(name).help(help);
    let switch = |name, help| flag(name, help).action(ArgAction::SetTrue);
    let path = |flag: Arg| flag.value_parser(value_parser!(PathBuf));
    let tags = |name, help| flag(name, help).value_name("TAG,...").value_delimiter(',').action(ArgAction::Append);
    let devices =
        |name, help| flag(name, help).value_name("N").value_parser(RangedU64ValueParser::<usize>::new().range(1..));
    let flows =
        Arg::new("flows").value_name("FLOW").help("A YAML file, or a folder of them").num_args(1..).required(true);
    let own = [
        path(flows),
        flag("env", "Set a variable. For a secret, set ANDROID_CTL_SECRET_NAME in the environment")
            .short('e')
            .value_name("NAME=VALUE")
            .action(ArgAction::Append),
        tags("include-tags", "Only the flows with one of these tags"),
        tags("exclude-tags", "Only the flows with none of these tags"),
        path(flag("config", "The workspace file. Default: the folder's config.yaml")).value_name("FILE"),
        flag("shard", "Only this share of the flows, such as 2/3").value_name("I/N").value_parser(shard),
        flag("retries", "Run a failed flow again, up to so many times")
            .value_name("N")
            .value_parser(value_parser!(u32).range(..=100)),
        path(flag("junit", "Write a JUnit report")).value_name("FILE"),
        path(flag("output", "The folder for screenshots, recordings and traces. Default: android-ctl-output"))
            .value_name("DIR"),
        switch("every-device", "Run each flow on every chosen device, and not on the first that is free"),
        switch("no-lease", "Do not wait for a device that another run or test has leased"),
        switch("update-screenshots", "Write the references that are missing or differ"),
    ];
    let of_maestro = [
        flag("format", "junit and html write a report to --output. json and ndjson are as for any command")
            .value_parser(["text", "json", "ndjson", "junit", "html", "html-detailed", "noop"])
            .hide_possible_values(true)
            .ignore_case(true)
            .value_name("FORMAT"),
        flag("test-suite-name", "The suite's name in a JUnit report").value_name("NAME"),
        path(flag("test-output-dir", "The folder for screenshots, recordings and traces")).value_name("DIR"),
        path(flag("debug-output", "The same, and write traces")).value_name("DIR"),
        devices("shard-split", "Spread the flows over this many devices").alias("shards"),
        devices("shard-all", "Run each flow on this many devices").conflicts_with("shard-split"),
        flag("platform", "").short('p').value_parser(["android"]).ignore_case(true).hide(true),
    ];
    Command::new("run")
        .visible_alias(ALIAS)
        .about("Run flows: tests in YAML, in Maestro's syntax")
        .args(own)
        .args(of_maestro.map(|flag| flag.help_heading("As in Maestro")))
        .args(NEEDLESS.map(|name| switch(name, "").hide(true)))
}
