//! Visits the screens of ApiDemos on the desktop Android, taps every control, and checks each result against the truth.
//!
//! `scripts/crawl` runs it. `docs/testing.md` has the method.

mod dump;
mod tally;
mod visit;

use std::{process::ExitCode, sync::Mutex};

use android_ctl_core::{Options, ui::RouteChoice};
use android_ctl_tests::rig::{self, RigDevice};
use clap::{Arg, ArgMatches, Command, value_parser};

use crate::{tally::Tally, visit::Crawler};

fn arguments() -> ArgMatches {
    let number = |name, default, help| {
        Arg::new(name).long(name).default_value(default).value_parser(value_parser!(u32).range(1..)).help(help)
    };
    Command::new("crawl")
        .arg(number("api", "36", "The API level: 30, 34 or 36"))
        .arg(number("every", "1", "Visit only every nth screen"))
        .arg(number("devices", "3", "How many desktop Androids share the work"))
        .arg(Arg::new("screen").num_args(0..).help("Visit only the activities whose names end with one of these"))
        .get_matches()
}

#[tokio::main(flavor = "current_thread")]
async fn work(mut rig: RigDevice, api: u32, queue: &Mutex<Vec<String>>, tally: &Mutex<Tally>) {
    let desktop = rig.attach_desktop(api);
    // With no fallback, a helper that fails cannot go unnoticed.
    let session = rig::session("adb", Some(&rig.serial), Options::default().route(RouteChoice::Helper));
    let crawler = Crawler { device: session.device().await.unwrap(), desktop: &desktop };
    let next = || queue.lock().unwrap().pop();
    while let Some(activity) = next() {
        let findings = crawler.visit(&activity).await;
        tally.lock().unwrap().add(&activity, findings);
    }
}

fn main() -> ExitCode {
    let arguments = arguments();
    let number = |name| *arguments.get_one::<u32>(name).unwrap();
    let names: Vec<&String> = arguments.get_many("screen").unwrap_or_default().collect();
    let activities = RigDevice::lease().attach_desktop(number("api")).ask(&["activities"]);
    let mut chosen: Vec<_> = activities.lines().step_by(number("every") as usize).map(str::to_owned).collect();
    chosen.retain(|activity| names.is_empty() || names.iter().any(|name| activity.ends_with(*name)));
    chosen.reverse();

    let (queue, tally) = (Mutex::new(chosen), Mutex::new(Tally::default()));
    std::thread::scope(|scope| {
        for _ in 0..number("devices") {
            scope.spawn(|| work(RigDevice::lease(), number("api"), &queue, &tally));
        }
    });
    let tally = tally.into_inner().unwrap();
    println!("\n{tally}");
    if tally.passes() { ExitCode::SUCCESS } else { ExitCode::FAILURE }
}
