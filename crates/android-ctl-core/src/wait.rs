//! Looking again until something comes true.

use std::time::Duration;

use tokio::time::Instant;

const PAUSE: Duration = Duration::from_millis(100);

/// The time left for something to come true.
pub(crate) struct Wait {
    started: Instant,
    pub(crate) limit: Duration,
    pause: Duration,
}

impl Wait {
    pub(crate) fn up_to(limit: Duration) -> Self {
        Self { started: Instant::now(), limit, pause: PAUSE }
    }

    pub(crate) fn pausing(self, pause: Duration) -> Self {
        Self { pause, ..self }
    }

    pub(crate) fn restart(&mut self) {
        self.started = Instant::now();
    }

    pub(crate) fn is_over(&self) -> bool {
        self.started.elapsed() >= self.limit
    }

    pub(crate) fn left(&self) -> Duration {
        self.limit.saturating_sub(self.started.elapsed())
    }

    /// Pauses before another look, or says that there is no time for one.
    pub(crate) async fn again(&self) -> bool {
        let more = !self.is_over();
        if more {
            tokio::time::sleep(self.pause).await;
        }
        more
    }
}
