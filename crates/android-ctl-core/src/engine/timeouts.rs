//! How long each kind of wait lasts, given the timeout that the caller set, if any.

use std::time::Duration;

const DEFAULT_WAIT: Duration = Duration::from_secs(5);
/// `uiautomator dump` takes 10 s, after starting a VM, to give up on a screen that keeps moving.
const DEFAULT_COMMAND_LIMIT: Duration = Duration::from_secs(15);
const SHORTEST_COMMAND_LIMIT: Duration = Duration::from_secs(3);
/// Room for a dozen actions that were asked for at once.
const DEFAULT_QUEUE_LIMIT: Duration = Duration::from_secs(120);

pub(super) fn for_wait(timeout: Option<Duration>) -> Duration {
    timeout.unwrap_or(DEFAULT_WAIT)
}

pub(super) fn for_command(timeout: Option<Duration>) -> Duration {
    timeout.map_or(DEFAULT_COMMAND_LIMIT, |timeout| timeout.max(SHORTEST_COMMAND_LIMIT))
}

pub(super) fn for_turn(timeout: Option<Duration>) -> Duration {
    timeout.map_or(DEFAULT_QUEUE_LIMIT, |timeout| timeout.max(SHORTEST_COMMAND_LIMIT))
}
