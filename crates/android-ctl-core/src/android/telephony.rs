//! `dumpsys telephony.registry`.

use crate::backend::Command;

pub(crate) fn command() -> Command {
    Command::new("dumpsys").arg("telephony.registry")
}

/// That of the busiest SIM.
pub(crate) fn call_state(dump: &str) -> Option<&'static str> {
    let states = dump.lines().filter_map(|line| line.trim().strip_prefix("mCallState=")?.parse::<usize>().ok());
    states.filter_map(|state| ["idle", "ringing", "in a call"].get(state).copied()).max_by_key(|state| match *state {
        "ringing" => 2,
        "idle" => 0,
        _ => 1,
    })
}
