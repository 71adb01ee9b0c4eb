//! A line of the log, as callers get it.

use std::fmt;

use android_ctl_support::text::for_terminal;

use crate::{
    android::logcat::{Level, Line},
    types::record,
};

record! {
    /// A line of the log.
    LogEntry {
        /// In the device's time.
        time: String,
        /// The process that wrote it.
        pid: u32,
        /// Its thread.
        tid: u32,
        /// How serious it is.
        level: Level,
        /// Its tag.
        tag: String,
        /// What it says.
        message: String,
    }
}

impl From<Line<'_>> for LogEntry {
    fn from(Line { time, pid, tid, level, tag, message, .. }: Line) -> Self {
        Self { time: time.to_owned(), pid, tid, level, tag: tag.to_owned(), message: message.to_owned() }
    }
}

impl fmt::Display for LogEntry {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let time = self.time.split(' ').next_back().unwrap_or_default();
        let letter = self.level.to_string()[..1].to_uppercase();
        f.write_str(&for_terminal(&format!("{time} {:5} {letter} {}: {}", self.pid, self.tag, self.message)))
    }
}
