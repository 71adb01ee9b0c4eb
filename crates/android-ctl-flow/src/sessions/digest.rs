//! What a session amounts to, from one pass in bounded memory.

use std::collections::VecDeque;

use schemars::JsonSchema;
use serde::Serialize;

use super::{Event, Saved, What};

const MOST_PROBLEMS: usize = 100;
const MOST_DEVICES: usize = 32;

/// How a session stands.
#[derive(Clone, Copy, PartialEq, Serialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
pub(super) enum SessionState {
    /// It is still being written.
    Running,
    /// It ended in order.
    Ended,
    /// It ended in order, and its work had failed.
    Failed,
    /// Its process was killed.
    Interrupted,
}

/// A saved session.
#[derive(Serialize, JsonSchema)]
pub(super) struct SessionSummary {
    /// Names it. Its last four characters do too.
    pub(super) id: String,
    /// What made it: `dev`, `mcp`, or a flow's or a test's name.
    pub(super) name: String,
    /// When, in UTC.
    pub(super) started: String,
    /// How it stands.
    pub(super) state: SessionState,
    /// Why it failed.
    pub(super) failure: Option<String>,
    /// The devices that it used.
    pub(super) devices: Vec<String>,
    /// How many calls it holds.
    pub(super) steps: u64,
    /// How many problems, counting failed calls.
    pub(super) problems: u64,
    /// Whether it holds pictures and the screen's text.
    pub(super) traced: bool,
}

/// Something that went wrong in a session.
#[derive(Serialize, JsonSchema)]
pub(super) struct SessionProblem {
    /// The number of its last event.
    pub(super) number: u64,
    /// How often it happened.
    pub(super) count: u64,
    /// What happened.
    pub(super) text: String,
}

pub(super) struct Digest {
    pub(super) summary: SessionSummary,
    /// The last different ones, oldest first.
    pub(super) problems: Vec<SessionProblem>,
}

impl SessionState {
    pub(super) fn name(self) -> &'static str {
        match self {
            Self::Running => "running",
            Self::Ended => "ended",
            Self::Failed => "failed",
            Self::Interrupted => "interrupted",
        }
    }
}

impl Digest {
    pub(super) fn of(saved: &Saved) -> Self {
        let summary = SessionSummary {
            id: saved.id.clone(),
            name: saved.header.name.clone(),
            started: saved.header.started.clone(),
            // Before the events are read, or one that ends meanwhile would seem to have been killed.
            state: if saved.is_running() { SessionState::Running } else { SessionState::Interrupted },
            failure: None,
            devices: Vec::new(),
            steps: 0,
            problems: 0,
            traced: saved.header.traced,
        };
        let mut digest = Self { summary, problems: Vec::new() };
        saved.steps().for_each(|event| digest.take(event));
        digest
    }

    fn take(&mut self, Event { number, what, .. }: Event) {
        let summary = &mut self.summary;
        match &what {
            What::Step(step) => {
                summary.steps += 1;
                let is_new =
                    |device: &String| !summary.devices.contains(device) && summary.devices.len() < MOST_DEVICES;
                summary.devices.extend(step.device.clone().filter(is_new));
                if step.has_failed() {
                    self.add_problem(number, what.to_string());
                }
            }
            What::Problem { .. } => self.add_problem(number, what.to_string()),
            What::End { failure } => {
                summary.state = if failure.is_some() { SessionState::Failed } else { SessionState::Ended };
                summary.failure.clone_from(failure);
            }
            _ => {}
        }
    }

    fn add_problem(&mut self, number: u64, text: String) {
        // A crash starts with its time.
        let gist = |text: &str| text.trim_start_matches(|c: char| c.is_ascii_digit() || "-:. ".contains(c)).to_owned();
        let earlier = self.problems.iter().position(|other| gist(&other.text) == gist(&text));
        let count = earlier.map_or(0, |at| self.problems.remove(at).count) + 1;
        self.problems.push(SessionProblem { number, count, text });
        self.problems.drain(..self.problems.len().saturating_sub(MOST_PROBLEMS));
        self.summary.problems += 1;
    }
}

impl SessionProblem {
    pub(super) fn line(&self) -> String {
        let times = if self.count > 1 { format!(" ({} times)", self.count) } else { String::new() };
        format!("#{}{times} {}", self.number, self.text)
    }
}

/// The last `most` of any number of items, oldest first.
pub(crate) fn last<T>(items: impl Iterator<Item = T>, most: usize) -> VecDeque<T> {
    items.fold(VecDeque::new(), |mut kept, item| {
        kept.push_back(item);
        kept.drain(..kept.len().saturating_sub(most));
        kept
    })
}
