//! `dumpsys cpuinfo`.

use super::{line_after, number_after};
use crate::{
    backend::Command,
    types::{Report, record},
};

record! {
    /// Use of the processor, over the period that Android last sampled.
    Cpu {
        /// The load averages for 1, 5 and 15 minutes.
        load: Vec<f64>,
        /// Of all cores together.
        total_percent: Option<f64>,
        /// How long the period was.
        period_ms: Option<u64>,
        /// How long ago it ended, which can be minutes.
        age_ms: Option<u64>,
        /// How many processes ran in it.
        process_count: usize,
        /// The busiest first.
        processes: Vec<CpuShare>,
    }

    /// One process's use of the processor.
    CpuShare {
        /// Of one core.
        percent: f64,
        /// Its id.
        pid: u32,
        /// Its name.
        name: String,
    }
}

impl Report for Cpu {}

pub(crate) fn command() -> Command {
    Command::new("dumpsys").arg("cpuinfo")
}

pub(crate) fn parse(dump: &str) -> Option<Cpu> {
    let period = line_after(dump, "CPU usage from")?;
    let start: Option<u64> = number_after(period, "");
    let end: Option<u64> = number_after(period, " to ");
    let share = |line: &str| {
        let (percent, rest) = line.trim_start_matches([' ', '+', '-']).split_once("% ")?;
        let (pid, name) = rest.split_once(": ")?.0.split_once('/')?;
        Some(CpuShare { percent: percent.parse().ok()?, pid: pid.parse().ok()?, name: name.to_owned() })
    };
    let processes: Vec<_> = dump.lines().filter_map(share).collect();
    Some(Cpu {
        load: line_after(dump, "Load:")
            .unwrap_or_default()
            .split('/')
            .filter_map(|load| load.trim().parse().ok())
            .collect(),
        total_percent: dump.lines().find_map(|line| line.split_once("% TOTAL")?.0.trim().parse().ok()),
        period_ms: start.zip(end).map(|(start, end)| start.abs_diff(end)),
        age_ms: end.filter(|_| period.contains(" ago")),
        process_count: processes.len(),
        processes,
    })
}
