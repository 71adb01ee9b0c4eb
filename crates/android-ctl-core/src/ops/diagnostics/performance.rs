//! Memory, frames, the processor and processes.

use android_ctl_support::text::has_words;

use super::{AppMemory, Cpu, Frames, Process, operation_info};
use crate::{
    android::{activity, cpuinfo, gfxinfo, meminfo, understood},
    backend::Command,
    engine::{Context, Operation, operation},
    ops::lookup::{self, installed},
    types::{Change, Code, Error, Info, Listing, Outcome, Result, Risk, Verification},
};

/// A dump that only a running app has.
async fn of_running<T>(cx: &Context, package: &str, command: Command, parse: fn(&str) -> Option<T>) -> Result<T> {
    activity::check_package(package)?;
    cx.policy().check_app(package)?;
    let name = command.name();
    let [dump] = cx.query([command]).await?;
    if dump.text().contains("No process found") {
        installed(cx, package).await?;
        return Err(Error::new(Code::NotFound, format!("{package} is not running")).with_hint("launch it first"));
    }
    understood(&name, &dump, parse)
}

operation! {
    /// Show how much memory a running app uses.
    ///
    /// Keywords: meminfo, RAM, PSS, memory usage, heap size, footprint.
    Memory as memory {
        /// The app.
        package: String,
    }
}

impl Operation for Memory {
    type Output = AppMemory;
    const INFO: Info = operation_info("memory", 1).for_app().keeps_to_apps();

    async fn run(self, cx: &Context) -> Result<Outcome<AppMemory>> {
        let package = self.package.trim();
        of_running(cx, package, meminfo::of_app(package), meminfo::parse_app).await.map(Outcome::observed)
    }
}

operation! {
    /// Show how many of a running app's frames were late (jank).
    ///
    /// Android counts only what its own views draw, which leaves out games and Flutter.
    ///
    /// Keywords: gfxinfo, jank, dropped frames, slow frames, FPS, frame rate, stutter, lag, smooth, rendering.
    FrameStats as frame_stats {
        /// The app.
        package: String,
    }
    optional {
        /// Add the time of each of the last frames.
        recent: bool,
        /// Start counting again afterwards. The risk is then interact.
        reset: bool,
    }
}

impl Operation for FrameStats {
    type Output = Frames;
    const INFO: Info = operation_info("frame_stats", 1).for_app().may_change().keeps_to_apps();

    async fn run(self, cx: &Context) -> Result<Outcome<Frames>> {
        let package = self.package.trim();
        let read = |verb| of_running(cx, package, gfxinfo::command(package, verb), gfxinfo::parse);
        let frames = read((self.recent == Some(true)).then_some("framestats")).await?;
        if self.reset != Some(true) {
            return Ok(Outcome::observed(frames));
        }
        let change =
            Change::new(Risk::Interact, "reset the frame statistics", vec![gfxinfo::command(package, Some("reset"))]);
        cx.carry_out(change.in_package(Some(package))).await?;
        // An app that keeps drawing can pass a small count again at once.
        let is_reset = read(None).await?.total < frames.total.max(1);
        Ok(Outcome::new(if is_reset { Verification::StateReadBack } else { Verification::StateUnreadable }, frames))
    }
}

operation! {
    /// Show the processor's load, and the busiest processes.
    ///
    /// Android samples every few minutes; `age_ms` says how old the figures are.
    ///
    /// Keywords: top, cpuinfo, CPU usage, processor.
    ReadCpu as cpu {}
    optional {
        /// Only processes whose name contains this.
        search: String,
        /// Default: 10.
        limit: u32,
    }
}

impl Operation for ReadCpu {
    type Output = Cpu;
    const INFO: Info = operation_info("cpu", 1);

    async fn run(self, cx: &Context) -> Result<Outcome<Cpu>> {
        let mut cpu = understood("dumpsys cpuinfo", &cx.query([cpuinfo::command()]).await?[0], cpuinfo::parse)?;
        cpu.processes.retain(|process| has_words(&process.name, &self.search));
        cpu.processes.truncate(self.limit.unwrap_or(10) as usize);
        Ok(Outcome::observed(cpu))
    }
}

operation! {
    /// List processes, the largest first.
    ///
    /// Keywords: ps, pid, pidof, running processes, running apps, is running.
    Processes as processes {}
    optional {
        /// Only those whose name contains this.
        search: String,
        /// Default: 50.
        limit: u32,
    }
}

impl Operation for Processes {
    type Output = Listing<Process>;
    const INFO: Info = operation_info("processes", 1);

    async fn run(self, cx: &Context) -> Result<Outcome<Self::Output>> {
        let mut all = lookup::processes(cx).await?;
        all.retain(|process| has_words(&process.name, &self.search));
        all.sort_by_key(|process| std::cmp::Reverse(process.resident_bytes));
        Ok(Outcome::observed(Listing::first(all, self.limit.or(Some(50)))))
    }
}
