//! `dumpsys deviceidle`, which forces Doze.

use crate::backend::Command;

const MOTION_SINCE: u32 = 29;

fn deviceidle<const N: usize>(words: [&str; N]) -> Command {
    Command::new("dumpsys").arg("deviceidle").args(words)
}

/// With its screen off and no charger, a phone that is no longer forced dozes on until it is moved.
pub(crate) fn force(api_level: u32, on: bool) -> Vec<Command> {
    let motion = (!on && api_level >= MOTION_SINCE).then(|| deviceidle(["motion"]));
    [deviceidle([if on { "force-idle" } else { "unforce" }])].into_iter().chain(motion).collect()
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
        (false, "IDLE" | "IDLE_MAINTENANCE") => Some("idle, but not forced"),
        (false, _) => Some("off"),
        (true, "IDLE") => Some("on"),
        (true, _) => Some("forced, but not idle"),
    }
}
