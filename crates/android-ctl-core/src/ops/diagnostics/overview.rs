//! The device, or one app, in one call.

use super::{AppMemory, DeviceMemory, Frames, about};
use crate::{
    android::{activity, battery, cpuinfo, df, gfxinfo, meminfo, power},
    engine::{Context, Operation, operation},
    ops::{
        apps::App,
        logs::{ProblemList, problems},
        lookup::{self, installed},
        system::{Battery, Network, Power, Volume, network},
    },
    types::{Info, Outcome, Report, Result, record, render},
};

const PROBLEMS_SHOWN: u32 = 3;

record! {
    /// How a device is doing. A part that could not be read is absent, and named in the warnings.
    Health {
        /// What may get in the way of tests.
        warnings: Vec<String>,
        /// The battery.
        battery: Option<Battery>,
        /// The volume with apps' data.
        storage: Option<Volume>,
        /// Its memory.
        memory: Option<DeviceMemory>,
        /// Use of all cores, when Android last sampled it.
        cpu_percent: Option<f64>,
        /// What keeps it awake.
        power: Option<Power>,
        /// Its network.
        network: Option<Network>,
        /// The latest crashes and ANRs.
        problems: Option<ProblemList>,
    }

    /// How an app is doing.
    AppReport {
        /// What is installed.
        app: App,
        /// Its processes.
        pids: Option<Vec<u32>>,
        /// Whether it is in front.
        in_front: Option<bool>,
        /// Its memory, while it runs.
        memory: Option<AppMemory>,
        /// Its frames, while it runs.
        frames: Option<Frames>,
        /// Its latest crashes and errors.
        problems: Option<ProblemList>,
    }
}

/// One part that is not understood must not cost the others.
fn known<T>(part: Result<T>) -> Result<Option<T>> {
    match part {
        Err(error) if !error.is_link_failure() => Ok(None),
        part => part.map(Some),
    }
}

fn with_problems(text: String, problems: &Option<ProblemList>) -> String {
    format!("{text}\n{}", problems.as_ref().map_or("the log could not be read".to_owned(), Report::text))
}

impl Report for Health {
    fn text(&self) -> String {
        with_problems(render::lines(&Self { problems: None, ..self.clone() }), &self.problems)
    }
}

impl Report for AppReport {
    fn text(&self) -> String {
        with_problems(render::lines(&Self { problems: None, ..self.clone() }), &self.problems)
    }
}

impl Health {
    fn findings(&self) -> Vec<String> {
        let (battery, is_short) = (self.battery.as_ref(), |free: u64, total: u64| free < total / 10);
        let concerns = [
            (
                "battery",
                battery.map(|battery| {
                    battery.present != Some(false) && battery.percent.is_some_and(|percent| percent < 20)
                }),
                "the battery is under 20%",
            ),
            (
                "temperature",
                battery.and_then(|battery| battery.temperature_c).map(|degrees| degrees >= 45.0),
                "the battery is at 45 °C or more",
            ),
            (
                "storage",
                self.storage.as_ref().map(|data| is_short(data.free_bytes, data.total_bytes)),
                "under a tenth of the storage is free",
            ),
            (
                "memory",
                self.memory.as_ref().map(|memory| is_short(memory.available_bytes, memory.total_bytes)),
                "under a tenth of the memory is free",
            ),
            ("processor", self.cpu_percent.map(|percent| percent >= 80.0), "the processor was at 80% or more"),
            ("power state", self.power.as_ref().map(|power| power.wakefulness != "awake"), "the device is not awake"),
            (
                "network",
                self.network.as_ref().and_then(|network| network.online).map(|online| !online),
                "there is no internet",
            ),
            ("log", self.problems.as_ref().map(|list| list.total > 0), "the log has crashes or errors"),
        ];
        let warning = |(part, holds, text): (&str, Option<bool>, &str)| {
            holds.map_or(Some(format!("the {part} is unknown")), |holds| holds.then(|| text.to_owned()))
        };
        concerns.into_iter().filter_map(warning).collect()
    }
}

operation! {
    /// Check battery, storage, memory, processor, network and crashes in one call.
    DeviceHealth as device_health {}
}

impl Operation for DeviceHealth {
    type Output = Health;
    const INFO: Info = about("device_health", 0);

    async fn run(self, cx: &Context) -> Result<Outcome<Health>> {
        let dumps =
            cx.query([battery::command(), df::command(), meminfo::of_device(), cpuinfo::command(), power::command()]);
        let (dumps, network, problems) =
            tokio::join!(dumps, network::read(cx), problems::recent(cx, None, PROBLEMS_SHOWN));
        let [battery, volumes, memory, cpu, power] = dumps?;
        let health = Health {
            warnings: Vec::new(),
            battery: battery::parse(&battery.text()),
            storage: df::parse(&volumes.text()).into_iter().flatten().find(Volume::holds_user_data),
            memory: meminfo::parse_device(&memory.text()),
            cpu_percent: cpuinfo::parse(&cpu.text()).and_then(|cpu| cpu.total_percent),
            power: power::parse(&power.text()),
            network: known(network)?,
            problems: known(problems)?,
        };
        Ok(Outcome::observed(Health { warnings: health.findings(), ..health }))
    }
}

operation! {
    /// Show an app's version, permissions, processes, memory, frames and crashes in one call.
    InspectApp as inspect_app {
        /// The app.
        package: String,
    }
}

impl Operation for InspectApp {
    type Output = AppReport;
    const INFO: Info = about("inspect_app", 1).for_app().keeps_to_apps();

    async fn run(self, cx: &Context) -> Result<Outcome<AppReport>> {
        let (app, _) = installed(cx, &self.package).await?;
        let package = app.package.as_str();
        let dumps = cx.query([activity::activities(), meminfo::of_app(package), gfxinfo::command(package, None)]);
        let (dumps, pids, problems) =
            tokio::join!(dumps, lookup::pids_of(cx, &app), problems::recent(cx, Some(package), PROBLEMS_SHOWN));
        let [activities, memory, frames] = dumps?;
        Ok(Outcome::observed(AppReport {
            pids: known(pids)?,
            in_front: activity::resumed(&activities.text()).map(|front| front.package == package),
            memory: meminfo::parse_app(&memory.text()),
            frames: gfxinfo::parse(&frames.text()),
            problems: known(problems)?,
            app,
        }))
    }
}
