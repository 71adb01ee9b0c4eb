//! The `run` command.

use std::{fs, io::Read, path::PathBuf};

use android_ctl_core::{
    Error, Fleet, Result, Sessions, catalog::Catalog, default_state_folder, files::write_file, quoted,
};
use android_ctl_flow::{Flow, Progress, Suite, SuiteResult, TagFilter, Variables, find_flows};
use android_ctl_support::text::shown;
use clap::{Arg, ArgAction, ArgMatches, Command, value_parser};

use crate::{
    interrupt::{self, interruptible},
    output::{self, Format},
    recording::OUTPUT,
    settings::{Caller, Settings},
};

pub(crate) fn command() -> Command {
    let flag = |name: &'static str, help: &'static str| Arg::new(name).long(name).help(help);
    let path = |flag: Arg| flag.value_parser(value_parser!(PathBuf));
    let tags = |name, help| flag(name, help).value_name("TAG,...").value_delimiter(',').action(ArgAction::Append);
    let flows =
        Arg::new("flows").value_name("FLOW").help("A YAML file, or a folder of them").num_args(1..).required(true);
    Command::new("run").about("Run flows: tests in YAML, in Maestro's syntax").args([
        path(flows),
        flag("env", "Set a variable. For a secret, set ANDROID_CTL_SECRET_NAME in the environment")
            .short('e')
            .value_name("NAME=VALUE")
            .action(ArgAction::Append),
        tags("include-tags", "Only the flows with one of these tags"),
        tags("exclude-tags", "Only the flows with none of these tags"),
        path(flag("junit", "Write a JUnit report")).value_name("FILE"),
        path(flag("output", "The folder for screenshots, recordings and traces"))
            .value_name("DIR")
            .default_value(OUTPUT),
        flag("every-device", "Run each flow on every chosen device, and not on the first that is free")
            .action(ArgAction::SetTrue),
        flag("update-screenshots", "Write the references that are missing or differ").action(ArgAction::SetTrue),
    ])
}

fn load(catalog: &Catalog, given: &ArgMatches) -> Result<Vec<Flow>> {
    let list = |name| given.get_many::<String>(name).into_iter().flatten();
    let mut variables = Variables::from_environment();
    for pair in list("env") {
        let (name, value) = pair.split_once('=').ok_or_else(|| Error::invalid("--env takes NAME=VALUE"))?;
        variables = variables.with(name.trim(), value);
    }
    let mut files = Vec::new();
    for path in given.get_many::<PathBuf>("flows").into_iter().flatten() {
        if path.join("config.yaml").is_file() {
            output::aside("note: config.yaml is not supported, and is passed over");
        }
        files.extend(find_flows(path)?);
    }
    let filter = TagFilter::default().include(list("include-tags")).exclude(list("exclude-tags"));
    Flow::load_all(&files, &filter, catalog, &variables)
}

fn show(progress: &Progress, format: Format, is_fleet: bool) {
    match (format, progress) {
        (Format::Json, _) => {}
        (Format::Lines, _) => _ = output::print(&serde_json::to_string(progress).unwrap_or_default()),
        (Format::Text, Progress::Step(step)) if is_fleet => {
            let lines: Vec<_> =
                progress.to_string().lines().map(|line| format!("{} {line}", quoted(&step.device))).collect();
            output::say(&lines.join("\n"));
        }
        (Format::Text, _) => _ = output::say(&progress.to_string()),
    }
}

pub(crate) async fn run(catalog: Catalog, given: &ArgMatches, settings: &Settings) -> Result<u8> {
    if settings.background {
        return Err(Error::invalid("flows cannot run with --background"));
    }
    // Empty the report now. A bad path then fails before the run, and an old report cannot be taken for this run's.
    if !settings.dry_run {
        write_report(given, "")?;
    }
    let flows = load(&catalog, given)?;
    let config = settings.config()?;
    let policy = settings.policy_of_a_person(&config);
    policy.check_names(&catalog)?;
    let output = given.get_one::<PathBuf>("output").cloned().unwrap_or_default();
    let mut suite = Suite::new(catalog, flows, output).recorded(default_state_folder()?, config.project());
    if settings.trace {
        suite = suite.traced();
    }
    if given.get_flag("every-device") {
        suite = suite.on_every_device();
    }
    if given.get_flag("update-screenshots") {
        suite = suite.updating_screenshots();
    }
    if let Some(timeout) = config.timeout() {
        suite = suite.timeout(timeout);
    }
    if settings.dry_run {
        return Ok(output::report(&suite.plan(&policy), settings.format));
    }
    let chosen = interruptible(settings.choose(Caller::Person, None)).await?;
    let fleet = match &chosen {
        Sessions::One(session) => Fleet::new([(config.device().unwrap_or("the device").to_owned(), session.clone())])?,
        Sessions::Several(fleet) => fleet.clone(),
    };
    let on_progress = |progress: Progress| show(&progress, settings.format, fleet.members().len() > 1);
    let result = suite.run_until(&fleet, &on_progress, interrupt::signal()).await;
    chosen.close().await;
    write_report(given, &result.junit())?;
    Ok(output::report(&result.into(), settings.format))
}

fn write_report(given: &ArgMatches, xml: &str) -> Result<()> {
    let Some(path) = given.get_one::<PathBuf>("junit") else { return Ok(()) };
    // Such as /dev/stdout, which is written to and not replaced.
    if path.metadata().is_ok_and(|metadata| !metadata.is_file() && !metadata.is_dir()) {
        return fs::write(path, xml).map_err(|cause| Error::io("write", path, &cause));
    }
    if path.is_symlink() {
        return Err(Error::invalid(format!("{} is a link, which the report would replace", shown(path)))
            .with_hint("name the report's file itself"));
    }
    let mut start = Vec::new();
    _ = fs::File::open(path).and_then(|file| file.take(200).read_to_end(&mut start));
    if !start.is_empty() && !SuiteResult::is_junit(&start) {
        return Err(Error::invalid(format!("{} exists, and is not the report of an earlier run", shown(path)))
            .with_hint("`--junit` takes the name of the report; choose another, or delete that file"));
    }
    write_file(path, true, xml.as_bytes())
}
