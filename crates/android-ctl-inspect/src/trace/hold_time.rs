//! Removing a hook that keeps the app's threads stopped for too much of the time.

use std::time::{Duration, Instant};

use android_ctl_support::locked;

use super::{Progress, TraceState};

const WINDOW: Duration = Duration::from_secs(5);
const MOST_HELD: Duration = Duration::from_millis(2500);
pub(crate) const TOO_SLOW: &str = "it was switched off, because it held the app up for half of 5 s";

#[derive(Default)]
pub(super) struct HoldTime {
    since: Option<Instant>,
    held: Duration,
}

impl HoldTime {
    fn is_too_much(&mut self, from: Instant, to: Instant) -> bool {
        if self.since.is_none_or(|since| from.duration_since(since) > WINDOW) {
            *self = Self { since: Some(from), held: Duration::ZERO };
        }
        self.held += to.duration_since(from);
        self.held > MOST_HELD
    }
}

impl TraceState {
    /// Runs work during which a thread of the app is stopped, and removes the hook if such work has taken too long.
    pub(super) fn timed(&self, work: impl FnOnce()) {
        let from = Instant::now();
        work();
        if locked(&self.hold_time).is_too_much(from, Instant::now()) {
            *locked(&self.progress) = Progress::TooHot;
            self.remove();
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn it_is_the_share_of_time_that_counts() {
        let start = Instant::now();
        let first_too_hot = |held: u64, every: u64| {
            let (mut hold_time, at) = (HoldTime::default(), |ms| start + Duration::from_millis(ms));
            (0..10_000_u64).find(|call| hold_time.is_too_much(at(call * every), at(call * every + held)))
        };
        assert_eq!([first_too_hot(5, 6), first_too_hot(200, 250)], [Some(500), Some(12)]);
        assert_eq!([first_too_hot(5, 16), first_too_hot(2000, 6000)], [None, None]);
    }
}
