//! The `run` command.

mod flags;
mod reports;

use std::path::PathBuf;

use android_ctl_core::{Code, Error, Fleet, Result, Sessions, catalog::Catalog, default_state_folder, quoted};
use android_ctl_flow::{Progress, Selection, Suite, Variables, Workspace};
use clap::ArgMatches;

pub(crate) use self::flags::{ALIAS, command};
use self::reports::Reports;
use crate::{
    interrupt::{self, interruptible},
    output::{self, Format},
    recording::OUTPUT,
    settings::{Caller, Settings},
};

fn load(catalog: &Catalog, given: &ArgMatches) -> Result<Workspace> {
    let list = |name| given.get_many::<String>(name).into_iter().flatten();
    let mut variables = Variables::from_environment();
    for pair in list("env") {
        let (name, value) = pair.split_once('=').ok_or_else(|| Error::invalid("--env takes NAME=VALUE"))?;
        variables = variables.with(name.trim(), value);
    }
    let mut selection = Selection::default().include_tags(list("include-tags")).exclude_tags(list("exclude-tags"));
    if let Some(file) = given.get_one::<PathBuf>("config") {
        selection = selection.config(file);
    }
    if let Some((number, count)) = given.get_one("shard") {
        selection = selection.shard(*number, *count);
    }
    let paths: Vec<&PathBuf> = given.get_many("flows").into_iter().flatten().collect();
    Workspace::load(&paths, &selection, catalog, &variables)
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
        (Format::Text, Progress::Waiting { .. }) => {
            output::aside(&format!("{progress}; if the program that started this one has the lease, pass --no-lease"));
        }
        (Format::Text, _) => _ = output::say(&progress.to_string()),
    }
}

fn configure(mut suite: Suite, given: &ArgMatches) -> Suite {
    if given.get_flag("every-device") || given.contains_id("shard-all") {
        suite = suite.on_every_device();
    }
    if given.get_flag("update-screenshots") {
        suite = suite.updating_screenshots();
    }
    if given.get_flag("no-lease") {
        suite = suite.without_leases();
    }
    suite.retries(given.get_one("retries").copied().unwrap_or(0))
}

/// The first `count` of the devices.
fn first_of(fleet: &Fleet, count: usize) -> Result<Fleet> {
    let too_few = || Error::new(Code::NoDevice, format!("{count} devices are needed, of {}", fleet.members().len()));
    Fleet::new(fleet.members().get(..count).ok_or_else(too_few)?.iter().cloned())
}

pub(crate) async fn run(catalog: Catalog, given: &ArgMatches, settings: &Settings) -> Result<u8> {
    if settings.background {
        return Err(Error::invalid("flows cannot run with --background"));
    }
    let mut reports = Reports::named_in(given)?;
    // A bad path then fails before the run, and an old report cannot be taken for this run's.
    if !settings.dry_run {
        reports.empty()?;
    }
    let workspace = load(&catalog, given)?;
    for warning in workspace.warnings() {
        output::aside(&format!("warning: {warning}"));
    }
    let config = settings.config()?;
    let policy = settings.policy_of_a_person(&config);
    policy.check_names(&catalog)?;
    let output = reports::output_folder(given).or(workspace.output_folder()).unwrap_or(OUTPUT.as_ref()).to_owned();
    let suite = Suite::of_workspace(catalog, workspace, &output).recorded(default_state_folder()?, config.project());
    let mut suite = configure(suite, given);
    if let Some(timeout) = config.timeout() {
        suite = suite.timeout(timeout);
    }
    if settings.dry_run {
        return Ok(output::report(&suite.plan(&policy), settings.format));
    }
    if settings.trace || given.contains_id("debug-output") || reports.has_a_page() {
        suite = suite.traced();
        reports.add_page_in(&output);
    }

    let count = given.get_one::<usize>("shard-split").or(given.get_one("shard-all")).copied();
    let takes_all = count.is_some() && config.device().is_none() && settings.transport_id.is_none() && !settings.last;
    let chosen = interruptible(settings.with_device(takes_all.then_some("all")).choose(Caller::Person, None)).await?;
    let fleet = match &chosen {
        Sessions::One(session) => Fleet::new([(config.device().unwrap_or("the device").to_owned(), session.clone())])?,
        Sessions::Several(fleet) => fleet.clone(),
    };
    let fleet = first_of(&fleet, count.unwrap_or(fleet.members().len()))?;
    let on_progress = |progress: Progress| show(&progress, settings.format, fleet.members().len() > 1);
    let result = suite.run_until(&fleet, &on_progress, interrupt::signal()).await;
    chosen.close().await;
    reports.write(&result, settings.format)?;
    Ok(output::report(&result.into(), settings.format))
}
