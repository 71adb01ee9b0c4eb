//! `dumpsys gfxinfo`.

use super::number_after;
use crate::{
    backend::Command,
    types::{Report, record},
};

record! {
    /// How smoothly an app has drawn, since it started or its figures were reset.
    Frames {
        /// The process that is meant.
        process: Option<String>,
        /// How many frames it drew.
        total: u64,
        /// How many of them were late.
        janky: Option<u64>,
        /// The median time for one.
        p50_ms: Option<u32>,
        /// Nine in ten took no longer.
        p90_ms: Option<u32>,
        /// The 95th percentile.
        p95_ms: Option<u32>,
        /// The 99th percentile.
        p99_ms: Option<u32>,
        /// The time that each of the last frames took, oldest first, if that was asked for.
        recent_ms: Option<Vec<f64>>,
    }
}

impl Report for Frames {}

pub(crate) fn command(package: &str, verb: Option<&str>) -> Command {
    Command::new("dumpsys").args(["gfxinfo", package]).args(verb)
}

pub(crate) fn parse(dump: &str) -> Option<Frames> {
    // An app's other processes often draw nothing.
    let part = dump
        .split("** Graphics info for pid ")
        .max_by_key(|part| number_after::<u64>(part, "Total frames rendered:"))?;
    let total = number_after(part, "Total frames rendered:")?;
    // With no frames, Android gives its histogram's last bucket.
    let percentile = |rank| number_after(part, &format!("\n{rank}th percentile:")).filter(|_| total > 0);
    let heading = part.lines().next();
    let process = heading.and_then(|line| line.split_once(" [")?.1.split_once("] **"));
    Some(Frames {
        process: process.map(|(name, _)| name.to_owned()),
        total,
        janky: number_after(part, "Janky frames:"),
        p50_ms: percentile(50),
        p90_ms: percentile(90),
        p95_ms: percentile(95),
        p99_ms: percentile(99),
        recent_ms: part.contains("---PROFILEDATA---").then(|| durations(part)),
    })
}

/// The columns differ by level, so they are found by name.
fn durations(dump: &str) -> Vec<f64> {
    let mut columns = None;
    let mut durations = Vec::new();
    for cells in dump.lines().map(|line| line.trim().split(',').collect::<Vec<_>>()) {
        let position = |name| cells.iter().position(|cell| *cell == name);
        columns = position("IntendedVsync").zip(position("FrameCompleted")).or(columns);
        let time = |at: usize| cells.get(at)?.parse::<u64>().ok();
        let nanoseconds = columns.and_then(|(start, end)| time(end)?.checked_sub(time(start)?));
        if let Some(nanoseconds) = nanoseconds {
            // In milliseconds, to two decimal places.
            durations.push((nanoseconds as f64 / 1e4).round() / 100.0);
        }
    }
    durations
}
