//! Lines of the log, and keeping the last of them.

use std::collections::VecDeque;

use schemars::JsonSchema;
use serde::Serialize;

use crate::{
    android::{log_entry::LogEntry, logcat::Line},
    types::{Report, Result},
};

/// The last of the lines that matched.
#[derive(Debug, Clone, PartialEq, Serialize, JsonSchema)]
#[non_exhaustive]
pub struct Log {
    /// Oldest first.
    pub entries: Vec<LogEntry>,
    /// How many matched.
    pub total: u64,
    #[serde(skip)]
    was_streamed: bool,
}

impl Report for Log {
    fn text(&self) -> String {
        let mut lines = Vec::new();
        let earlier = self.total - self.entries.len() as u64;
        if earlier > 0 {
            lines.push(format!("{earlier} earlier lines also match: narrow the search, or raise `limit`"));
        }
        lines.extend(self.entries.iter().map(LogEntry::to_string));
        if lines.is_empty() { "no line matches".to_owned() } else { lines.join("\n") }
    }

    fn closing(&self) -> Option<String> {
        self.was_streamed.then(|| format!("lines: {}", self.total))
    }
}

pub(super) struct LastLines {
    entries: VecDeque<LogEntry>,
    limit: usize,
    total: u64,
}

impl LastLines {
    pub(super) fn new(limit: Option<u32>) -> Result<Self> {
        Ok(Self { entries: VecDeque::new(), limit: super::limit(limit, 100)?, total: 0 })
    }

    pub(super) fn push(&mut self, line: Line) {
        if self.entries.len() == self.limit {
            self.entries.pop_front();
        }
        self.entries.push_back(line.into());
        self.total += 1;
    }

    pub(super) fn into_log(self, was_streamed: bool) -> Log {
        Log { entries: self.entries.into(), total: self.total, was_streamed }
    }
}
