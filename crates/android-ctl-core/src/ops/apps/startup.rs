//! Timing an app's cold start.

use super::launch::launcher;
use crate::{
    android::{
        self,
        activity::{self, Start},
    },
    engine::{Context, Operation, operation},
    ops::lookup,
    policy::input_risk,
    types::{Category, Change, Code, Error, Info, Outcome, Report, Result, Risk, Verification, record, render},
};

const MOST_RUNS: u32 = 30;

operation! {
    /// Measure how long an app takes to start, by stopping and starting it several times.
    ///
    /// Keywords: cold start, cold launch, warm start, launch time, start time, startup, benchmark, time first frame,
    /// how fast start, how long start, how long launch, TTID.
    StartupTime as startup_time {
        /// The app.
        package: String,
    }
    optional {
        /// From 1 to 30. Default: 3.
        runs: u32,
    }
}

record! {
    /// An app's cold starts.
    StartupTimes {
        /// The app.
        package: String,
        /// The middle of the times to the first frame.
        median_ms: u32,
        /// Each start.
        runs: Vec<Start>,
    }
}

impl Report for StartupTimes {
    fn text(&self) -> String {
        format!("{} starts in {} ms\n{}", self.package, self.median_ms, render::lines(&self.runs))
    }
}

impl Operation for StartupTime {
    type Output = StartupTimes;
    const INFO: Info =
        Info::new("startup_time", Category::Apps, Risk::Interact).positional(1).for_app().keeps_to_apps();

    async fn run(self, cx: &Context) -> Result<Outcome<StartupTimes>> {
        let package = self.package.trim().to_owned();
        let count = self.runs.unwrap_or(3);
        if !(1..=MOST_RUNS).contains(&count) {
            return Err(Error::invalid(format!("`runs` must be from 1 to {MOST_RUNS}")));
        }
        let (app, user) = lookup::installed(cx, &package).await?;
        let round = [activity::force_stop(&package, user), launcher(cx, &package, &[]).await?];
        let commands = (0..count).flat_map(|_| round.clone()).collect();
        cx.hold_turn().await?;
        let change = Change::new(input_risk::of_stopping(&package), format!("time the start of {package}"), commands);
        let mut permit = cx.authorize(change.in_package(Some(&package)))?;
        let mut runs = Vec::new();
        while permit.run_next().await?.is_some() {
            if !lookup::pids_of(cx, &app).await?.is_empty() {
                return Err(Error::new(
                    Code::NotApplied,
                    format!("{package} does not stay stopped, so no start of it is cold"),
                ));
            }
            let output = permit.run_next().await?.unwrap_or_default();
            activity::started(&output)?;
            let untimed = |error: Error| {
                error.with_hint("Android times only a start that draws: the device must be awake and unlocked")
            };
            runs.push(android::understood("am start", &output, activity::timing).map_err(untimed)?);
        }
        let mut times: Vec<_> = runs.iter().map(|run| run.total_ms).collect();
        times.sort_unstable();

        let verification = match activity::resumed(&cx.query([activity::activities()]).await?[0].text()) {
            Some(front) if front.package != package => Verification::OtherAppInFront,
            Some(_) => Verification::StateReadBack,
            None => Verification::StateUnreadable,
        };
        let median_ms = times.get(times.len() / 2).copied().unwrap_or(0);
        Ok(Outcome::new(verification, StartupTimes { package, median_ms, runs }))
    }
}
