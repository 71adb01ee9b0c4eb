//! Exports seeded random walks as flows, and checks that each passes twice and fails on a broken app.
//!
//! `scripts/walks` runs it. `docs/testing.md` has the method.

use std::{ops::Range, process::ExitCode, sync::Mutex};

use android_ctl_core::{Options, Session, ui::RouteChoice};
use android_ctl_tests::{
    desktop::API_DEMOS,
    rig::{self, RigDevice},
    walk::{Subject, Walked, walk_the_virtual_shop},
};
use clap::{Arg, ArgMatches, Command, value_parser};

const MOVES_IN_API_DEMOS: usize = 8;

#[derive(Default)]
struct Tally {
    walks: u32,
    steps: usize,
    passed_twice: u32,
    broken: u32,
    failed_when_broken: u32,
}

impl Tally {
    fn add(&mut self, seed: u64, Walked { flow, failure, broken }: Walked) {
        self.walks += 1;
        self.steps += flow.lines().filter(|line| line.starts_with("- ")).count();
        self.passed_twice += u32::from(failure.is_none());
        self.broken += u32::from(broken.is_some());
        self.failed_when_broken += u32::from(broken.is_some_and(|(_, has_failed)| has_failed));
        let missed =
            broken.filter(|(_, has_failed)| !has_failed).map(|(line, _)| format!("passed when broken at {line}"));
        match failure.or(missed) {
            Some(finding) => println!("seed {seed}: {finding}\n{flow}"),
            None => println!("seed {seed}: ok"),
        }
    }
}

fn arguments() -> ArgMatches {
    let number = |name, default, help| {
        Arg::new(name).long(name).default_value(default).value_parser(value_parser!(u64)).help(help)
    };
    Command::new("walks")
        .arg(Arg::new("app").required(true).value_parser(["shop", "api-demos"]))
        .arg(number("first", "0", "The first seed"))
        .arg(number("count", "200", "How many walks"))
        .arg(number("devices", "3", "How many devices share the work"))
        .get_matches()
}

#[tokio::main(flavor = "current_thread")]
async fn walk_the_shop(next_seed: impl Fn() -> Option<u64>, tally: &Mutex<Tally>) {
    while let Some(seed) = next_seed() {
        let walked = walk_the_virtual_shop(seed).await;
        tally.lock().unwrap().add(seed, walked);
    }
}

#[tokio::main(flavor = "current_thread")]
async fn walk_api_demos(next_seed: impl Fn() -> Option<u64>, tally: &Mutex<Tally>) {
    let mut rig = RigDevice::lease();
    let desktop = rig.attach_desktop(36);
    let state = tempfile::tempdir().unwrap();
    let options = Options::default().route(RouteChoice::Helper).state_folder(state.path());
    let session: Session = rig::session("adb", Some(&rig.serial), options);
    let set_broken = |is_broken| drop(desktop.ask(if is_broken { &["inject", "AppIgnoresInput"] } else { &["heal"] }));
    // Text reaches a field through accessibility, which this fault does not stop.
    let breakable = &["tap", "scroll", "press_key"];
    let subject = Subject { session, state: state.path(), app: API_DEMOS, set_broken: &set_broken, breakable };
    while let Some(seed) = next_seed() {
        assert_eq!(desktop.ask(&["open", &format!("{API_DEMOS}.ApiDemos")]), "");
        let walked = subject.walk(seed, MOVES_IN_API_DEMOS).await;
        tally.lock().unwrap().add(seed, walked);
    }
}

fn main() -> ExitCode {
    let arguments = arguments();
    let number = |name| *arguments.get_one::<u64>(name).unwrap();
    let seeds: Mutex<Range<u64>> = Mutex::new(number("first")..number("first") + number("count"));
    let next_seed = || seeds.lock().unwrap().next();
    let tally = Mutex::new(Tally::default());
    std::thread::scope(|scope| {
        for _ in 0..number("devices") {
            scope.spawn(|| match arguments.get_one::<String>("app").unwrap().as_str() {
                "shop" => walk_the_shop(next_seed, &tally),
                _ => walk_api_demos(next_seed, &tally),
            });
        }
    });
    let Tally { walks, steps, passed_twice, broken, failed_when_broken } = tally.into_inner().unwrap();
    println!("\n{walks} walks, whose flows have {steps} steps");
    println!("passed twice: {passed_twice} of {walks}\nfailed when broken: {failed_when_broken} of {broken}");
    if (passed_twice, failed_when_broken) == (walks, broken) { ExitCode::SUCCESS } else { ExitCode::FAILURE }
}
