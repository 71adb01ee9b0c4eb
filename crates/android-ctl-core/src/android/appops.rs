//! `cmd appops`.

use crate::{backend::Command, types::record};

record! {
    /// An app's mode for one operation.
    AppOp {
        /// Such as `SYSTEM_ALERT_WINDOW`.
        op: String,
        /// `allow`, `ignore`, `deny`, `foreground` or `default`.
        mode: String,

    }
}

pub(crate) fn get(package: &str, op: Option<&str>) -> Command {
    Command::new("cmd").args(["appops", "get", package]).args(op)
}

pub(crate) fn set(package: &str, op: &str, mode: &str) -> Command {
    Command::new("cmd").args(["appops", "set", package, op, mode])
}

/// The modes for the app's uid come first, and overrule its own.
pub(crate) fn parse(text: &str) -> Option<Vec<AppOp>> {
    let mut ops: Vec<AppOp> = Vec::new();
    for (op, rest) in text.lines().filter_map(|line| line.trim_start_matches("Uid mode: ").split_once(": ")) {
        let is_op =
            op.starts_with(|c: char| c.is_ascii_uppercase()) && !op.contains(|c: char| c.is_lowercase() || c == ' ');
        if is_op && ops.iter().all(|earlier| earlier.op != op) {
            ops.push(AppOp { op: op.to_owned(), mode: rest.split([';', ' ']).next().unwrap_or_default().to_owned() });
        }
    }
    (!ops.is_empty() || text.contains("No operations.")).then_some(ops)
}

/// The mode in the answer for one operation. Setting an operation's default mode removes its entry.
pub(crate) fn effective(text: &str) -> Option<String> {
    let listed = parse(text)?.pop().map(|entry| entry.mode);
    listed.or_else(|| super::line_after(text, "Default mode:").map(str::to_owned))
}

/// The operation under which Android keeps this one's mode.
pub(crate) fn switch_of(op: &str, api_level: u32) -> &str {
    match op {
        "FINE_LOCATION" | "GPS" if api_level <= 30 => "COARSE_LOCATION",
        _ => op,
    }
}
