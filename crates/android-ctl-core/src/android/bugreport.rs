//! `bugreportz`.

use std::time::Duration;

use crate::backend::Command;

pub(crate) enum BugreportLine<'a> {
    Progress(u64, u64),
    Done(&'a str),
    Failed(&'a str),
}

pub(crate) fn command() -> Command {
    Command::new("bugreportz").arg("-p").lasting(Duration::from_secs(600))
}

/// The work is done by a service, which outlives `bugreportz`.
pub(crate) fn cancel() -> Command {
    Command::new("setprop").args(["ctl.stop", "dumpstatez"])
}

pub(crate) fn parse_line(line: &str) -> Option<BugreportLine<'_>> {
    match line.trim().split_once(':')? {
        ("PROGRESS", fraction) => {
            let (done, total) = fraction.split_once('/')?;
            Some(BugreportLine::Progress(done.parse().ok()?, total.parse().ok()?))
        }
        ("OK", path) if path.starts_with('/') => Some(BugreportLine::Done(path)),
        ("FAIL", reason) => Some(BugreportLine::Failed(reason)),
        _ => None,
    }
}
