//! `df`.

use crate::{backend::Command, types::record};

record! {
    /// A mounted file system.
    Volume {
        /// Where it is mounted.
        path: String,
        /// Its size.
        total_bytes: u64,
        /// What is taken.
        used_bytes: u64,
        /// What apps can still use.
        free_bytes: u64,
    }
}

pub(crate) fn command() -> Command {
    Command::new("df").arg("-k")
}

/// A bare number counts KiB. Some vendors' `df` ignores `-k`, and gives units.
fn bytes(size: &str) -> Option<u64> {
    let (number, unit) = size.split_at(size.find(char::is_alphabetic).unwrap_or(size.len()));
    let power = ["K", "M", "G", "T"].iter().position(|name| name.starts_with(unit))?;
    Some((number.parse::<f64>().ok()? * 1024f64.powi(power as i32 + 1)) as u64)
}

pub(crate) fn parse(table: &str) -> Option<Vec<Volume>> {
    let header = table.lines().find(|line| line.starts_with("Filesystem"))?;
    let volume = |line: &str| {
        let words: Vec<_> = line.split_whitespace().collect();
        let [source, total, used, free, _, mount @ ..] = words.as_slice() else { return None };
        let path = if header.contains("Mounted on") { mount.join(" ") } else { (*source).to_owned() };
        Some(Volume { path, total_bytes: bytes(total)?, used_bytes: bytes(used)?, free_bytes: bytes(free)? })
    };
    Some(table.lines().filter_map(volume).collect())
}
