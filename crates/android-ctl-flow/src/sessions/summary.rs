//! A session's summary and problems, found in one pass with bounded memory.

use std::collections::VecDeque;

use android_ctl_core::{choice, record};

use super::{Event, EventData, SavedSession};

const MOST_PROBLEMS: usize = 100;
const MOST_DEVICES: usize = 32;

choice! {
    /// How a session stands.
    SessionState {
        /// It is still being written.
        Running,
        /// It ended in order.
        Ended,
        /// It ended in order, and its work had failed.
        Failed,
        /// A person stopped its work.
        Stopped,
        /// Its process was killed.
        Interrupted,
    }
}

record! {
    /// A saved session.
    SessionSummary {
        /// Names it. Its last four characters do too.
        id: String,
        /// What made it: `dev`, `mcp`, or a flow's or a test's name.
        name: String,
        /// When, in UTC.
        started: String,
        /// How it stands.
        state: SessionState,
        /// Why it failed.
        failure: Option<String>,
        /// The devices that it used.
        devices: Vec<String>,
        /// How many calls it holds.
        steps: u64,
        /// How many problems, counting failed calls.
        problems: u64,
        /// Whether it holds pictures and the screen's text.
        traced: bool,
    }
}

record! {
    /// Something that went wrong in a session.
    SessionProblem {
        /// The number of its last event.
        number: u64,
        /// How often it happened.
        count: u64,
        /// What happened.
        text: String,
    }
}

pub(super) struct Overview {
    pub(super) summary: SessionSummary,
    /// The last different ones, oldest first.
    pub(super) problems: Vec<SessionProblem>,
}

impl Overview {
    pub(super) fn of(saved: &SavedSession) -> Self {
        let summary = SessionSummary {
            id: saved.id.clone(),
            name: saved.header.name.clone(),
            started: saved.header.started.clone(),
            // Checked before the events are read. Otherwise a session that ends meanwhile would seem to be killed.
            state: if saved.is_running() { SessionState::Running } else { SessionState::Interrupted },
            failure: None,
            devices: Vec::new(),
            steps: 0,
            problems: 0,
            traced: saved.header.traced,
        };
        let mut overview = Self { summary, problems: Vec::new() };
        for event in saved.steps() {
            overview.add(event);
        }
        overview
    }

    fn add(&mut self, Event { number, data, .. }: Event) {
        let summary = &mut self.summary;
        match &data {
            EventData::Step(step) => {
                summary.steps += 1;
                if let Some(device) = &step.device
                    && !summary.devices.contains(device)
                    && summary.devices.len() < MOST_DEVICES
                {
                    summary.devices.push(device.clone());
                }
                if step.has_failed() {
                    self.add_problem(number, data.to_string());
                }
            }
            EventData::Problem { .. } => self.add_problem(number, data.to_string()),
            EventData::End { stopped: true, .. } => summary.state = SessionState::Stopped,
            EventData::End { failure, .. } => {
                summary.state = if failure.is_some() { SessionState::Failed } else { SessionState::Ended };
                summary.failure.clone_from(failure);
            }
            _ => {}
        }
    }

    fn add_problem(&mut self, number: u64, text: String) {
        // A crash starts with its time.
        let without_time =
            |text: &str| text.trim_start_matches(|c: char| c.is_ascii_digit() || "-:. ".contains(c)).to_owned();
        let earlier = self.problems.iter().position(|other| without_time(&other.text) == without_time(&text));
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
    let mut kept = VecDeque::new();
    for item in items {
        kept.push_back(item);
        if kept.len() > most {
            kept.pop_front();
        }
    }
    kept
}
