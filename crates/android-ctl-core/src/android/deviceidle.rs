//! `dumpsys deviceidle`, which forces Doze.

use crate::backend::Command;

fn deviceidle<const N: usize>(words: [&str; N]) -> Command {
    Command::new("dumpsys").arg("deviceidle").args(words)
}

pub(crate) fn force(on: bool) -> Command {
    deviceidle([if on { "force-idle" } else { "unforce" }])
}

/// Prints 1 or 0.
pub(crate) fn is_enabled() -> Command {
    deviceidle(["enabled", "deep"])
}

pub(crate) fn state_queries() -> [Command; 2] {
    [deviceidle(["get", "force"]), deviceidle(["get", "deep"])]
}

/// `on` only for a forced Doze: one that Android entered by itself ends with the next touch.
pub(crate) fn parse_state(is_forced: &str, deep: &str) -> Option<&'static str> {
    match (is_forced.trim().parse().ok()?, deep.trim()) {
        (false, _) => Some("off"),
        (true, "IDLE") => Some("on"),
        (true, _) => Some("forced, but not idle"),
    }
}
