//! The device, or one app, in one call.

use super::{AppMemory, DeviceMemory, Frames, operation_info};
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

/// Turns a failure into `None`, so that the other parts are still reported. A lost link stays an error.
fn optional<T>(part: Result<T>) -> Result<Option<T>> {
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
        let battery = self.battery.as_ref();
        let is_short = |free: u64, total: u64| free < total / 10;
        let mut warnings = Vec::new();
        let mut check = |part: &str, is_bad: Option<bool>, warning: &str| match is_bad {
            None => warnings.push(format!("the {part} is unknown")),
            Some(true) => warnings.push(warning.to_owned()),
            Some(false) => {}
        };
        let is_drained =
            |battery: &Battery| battery.present != Some(false) && battery.percent.is_some_and(|percent| percent < 20);
        check("battery", battery.map(is_drained), "the battery is under 20%");
        let temperature = battery.and_then(|battery| battery.temperature_c);
        check("temperature", temperature.map(|degrees| degrees >= 45.0), "the battery is at 45 °C or more");
        let lacks_storage = self.storage.as_ref().map(|data| is_short(data.free_bytes, data.total_bytes));
        check("storage", lacks_storage, "under a tenth of the storage is free");
        let lacks_memory = self.memory.as_ref().map(|memory| is_short(memory.available_bytes, memory.total_bytes));
        check("memory", lacks_memory, "under a tenth of the memory is free");
        check("processor", self.cpu_percent.map(|percent| percent >= 80.0), "the processor was at 80% or more");
        check("power state", self.power.as_ref().map(|power| power.wakefulness != "awake"), "the device is not awake");
        let is_online = self.network.as_ref().and_then(|network| network.online);
        check("network", is_online.map(|online| !online), "there is no internet");
        check("log", self.problems.as_ref().map(|list| list.total > 0), "the log has crashes or errors");
        warnings
    }
}

operation! {
    /// Check battery, storage, memory, processor, network and crashes in one call.
    ///
    /// Keywords: health check, overall status.
    DeviceHealth as device_health {}
}

impl Operation for DeviceHealth {
    type Output = Health;
    const INFO: Info = operation_info("device_health", 0);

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
            network: optional(network)?,
            problems: optional(problems)?,
        };
        Ok(Outcome::observed(Health { warnings: health.findings(), ..health }))
    }
}

operation! {
    /// Show an app's version, permissions, processes, memory, frames and crashes in one call.
    ///
    /// Keywords: app overview, app summary, app report.
    InspectApp as inspect_app {
        /// The app.
        package: String,
    }
}

impl Operation for InspectApp {
    type Output = AppReport;
    const INFO: Info = operation_info("inspect_app", 1).for_app().keeps_to_apps();

    async fn run(self, cx: &Context) -> Result<Outcome<AppReport>> {
        let (app, _) = installed(cx, &self.package).await?;
        let package = app.package.as_str();
        let dumps = cx.query([activity::activities(), meminfo::of_app(package), gfxinfo::command(package, None)]);
        let (dumps, pids, problems) =
            tokio::join!(dumps, lookup::pids_of(cx, &app), problems::recent(cx, Some(package), PROBLEMS_SHOWN));
        let [activities, memory, frames] = dumps?;
        Ok(Outcome::observed(AppReport {
            pids: optional(pids)?,
            in_front: activity::resumed(&activities.text()).map(|front| front.package == package),
            memory: meminfo::parse_app(&memory.text()),
            frames: gfxinfo::parse(&frames.text()),
            problems: optional(problems)?,
            app,
        }))
    }
}
