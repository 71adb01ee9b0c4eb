//! When a script is stopped.

use std::time::{Duration, Instant};

use android_ctl_core::Error;
use tokio::sync::watch;

use super::{error::Thrown, interruption};

pub(super) const MEMORY: usize = 128 << 20;
/// Half of the smallest stack that a flow is loaded on, which is that of the main thread on Windows.
pub(super) const STACK: usize = 512 << 10;
const COMPUTING: Duration = Duration::from_secs(3);
/// Maestro has no command that sleeps, so scripts wait by reading the clock in a loop.
const WAITING: Duration = Duration::from_secs(300);
const MOST_REJECTIONS: usize = 100;
const MOST_LOG_LINES: usize = 200;
const LONGEST_LOG_LINE: usize = 20_000;

/// What the engine's callbacks know about the script that is running.
pub(super) struct Limits {
    flow: Option<watch::Receiver<()>>,
    started: Instant,
    /// When it last read the clock, or got a response.
    last_waited: Instant,
    /// Why it must stop. A script cannot catch this.
    pub(super) stop: Option<Error>,
    pub(super) log: Vec<String>,
    /// What its promises were rejected with, and nothing has handled yet.
    pub(super) rejections: Vec<Thrown>,
}

impl Limits {
    pub(super) fn new(flow: Option<watch::Receiver<()>>) -> Self {
        let now = Instant::now();
        Self { flow, started: now, last_waited: now, stop: None, log: Vec::new(), rejections: Vec::new() }
    }

    pub(super) fn restart(&mut self) {
        self.started = Instant::now();
        self.last_waited = self.started;
        self.stop = None;
        self.rejections.clear();
    }

    pub(super) fn note_waiting(&mut self) {
        self.last_waited = Instant::now();
    }

    pub(super) fn time_left(&self) -> Duration {
        WAITING.saturating_sub(self.started.elapsed())
    }

    pub(super) fn must_stop(&mut self) -> bool {
        let too_long = |verb: &str, limit: Duration| {
            Error::invalid(format!("the script was stopped after it had {verb} for {} s", limit.as_secs()))
        };
        if self.flow.as_ref().is_some_and(|flow| flow.has_changed().is_err()) {
            self.stop = Some(interruption());
        } else if self.time_left().is_zero() {
            self.stop.get_or_insert_with(|| too_long("waited", WAITING));
        } else if self.last_waited.elapsed() > COMPUTING {
            self.stop.get_or_insert_with(|| too_long("computed", COMPUTING));
        }
        self.stop.is_some()
    }

    pub(super) fn note_rejection(&mut self, reason: Thrown, is_handled: bool) {
        if !is_handled && self.rejections.len() < MOST_REJECTIONS {
            self.rejections.push(reason);
        } else if is_handled && let Some(at) = self.rejections.iter().position(|other| *other == reason) {
            self.rejections.remove(at);
        }
    }

    /// A long line is left out and not cut, since half of a secret would not be recognised.
    pub(super) fn add_to_log(&mut self, line: String) {
        match self.log.len() {
            ..MOST_LOG_LINES if line.len() > LONGEST_LOG_LINE => self.log.push("(a very long line)".to_owned()),
            ..MOST_LOG_LINES => self.log.push(line),
            MOST_LOG_LINES => self.log.push("(and more)".to_owned()),
            _ => {}
        }
    }
}
