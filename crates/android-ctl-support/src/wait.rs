//! Looking again until something comes true.

use std::time::Duration;

use tokio::time::{Instant, sleep};

const DEFAULT_PAUSE: Duration = Duration::from_millis(100);

/// Calls `check` at once, and then after each `pause`, until it gives a value. Drop the future to give up.
pub async fn poll_until<T>(pause: Duration, mut check: impl FnMut() -> Option<T>) -> T {
    loop {
        if let Some(value) = check() {
            return value;
        }
        sleep(pause).await;
    }
}

/// The time left for something to come true. A check that is itself asynchronous loops on [`again`](Self::again).
pub struct Wait {
    started: Instant,
    /// The whole time that was allowed.
    pub limit: Duration,
    pause: Duration,
}

impl Wait {
    /// Starts now, with 100 ms between checks.
    pub fn up_to(limit: Duration) -> Self {
        Self { started: Instant::now(), limit, pause: DEFAULT_PAUSE }
    }

    /// Sets the time between checks.
    #[must_use]
    pub fn pausing(self, pause: Duration) -> Self {
        Self { pause, ..self }
    }

    /// Allows the whole time again.
    pub fn restart(&mut self) {
        self.started = Instant::now();
    }

    /// Whether the time has run out.
    pub fn is_over(&self) -> bool {
        self.started.elapsed() >= self.limit
    }

    /// What remains of the time.
    pub fn left(&self) -> Duration {
        self.limit.saturating_sub(self.started.elapsed())
    }

    /// Pauses before another check, or returns false if there is no time for one.
    pub async fn again(&self) -> bool {
        let has_time = !self.is_over();
        if has_time {
            sleep(self.pause).await;
        }
        has_time
    }

    /// As [`poll_until`], and `None` if a check fails after the time has run out.
    pub async fn until<T>(&self, mut check: impl FnMut() -> Option<T>) -> Option<T> {
        poll_until(self.pause, || match check() {
            None if !self.is_over() => None,
            last => Some(last),
        })
        .await
    }
}
