//! The log buffers.

use serde::{Deserialize, Serialize};

use crate::{apps::App, phone::Phone};

const ENTRIES_PER_BUFFER: usize = 500;
pub(crate) const SYSTEM_SERVER: LogSource = LogSource { uid: 1000, pid: 612, thread: 840 };

#[derive(Debug, Clone, Copy, Serialize, Deserialize)]
pub(crate) struct LogSource {
    pub(crate) uid: u32,
    pub(crate) pid: u32,
    pub(crate) thread: u32,
}

impl LogSource {
    pub(crate) fn main_thread(uid: u32, pid: u32) -> Self {
        Self { uid, pid, thread: pid }
    }
}

#[derive(Debug, Clone, Serialize, Deserialize)]
pub(crate) struct Entry {
    /// Counts on when the buffers are emptied, so that a reader keeps its place.
    pub(crate) number: u64,
    pub(crate) epoch_ms: u64,
    pub(crate) buffer: String,
    pub(crate) writer: LogSource,
    pub(crate) level: char,
    pub(crate) tag: String,
    pub(crate) text: String,
}

#[derive(Debug, Clone, Default, Serialize, Deserialize)]
#[serde(default)]
pub(crate) struct Logs {
    pub(crate) entries: Vec<Entry>,
    pub(crate) written: u64,
}

impl Phone {
    pub(crate) fn log(&mut self, buffer: &str, writer: LogSource, level: char, tag: &str, text: &str) {
        let epoch_ms = self.epoch_ms();
        let Logs { entries, written } = &mut self.logs;
        let mut places = entries.iter().enumerate().filter(|(_, entry)| entry.buffer == buffer).map(|(at, _)| at);
        if let Some(oldest) = places.nth_back(ENTRIES_PER_BUFFER - 1) {
            entries.remove(oldest);
        }
        entries.push(Entry {
            number: *written,
            epoch_ms,
            buffer: buffer.to_owned(),
            writer,
            level,
            tag: tag.to_owned(),
            text: text.to_owned(),
        });
        *written += 1;
    }

    pub(crate) fn log_event(&mut self, tag: &str, value: &str) {
        self.log("events", SYSTEM_SERVER, 'I', tag, value);
    }

    /// Under the app's name.
    pub(crate) fn log_from(&mut self, app: App, level: char, text: &str) {
        self.log("main", self.writer(app), level, &format!("{app:?}"), text);
    }

    pub(crate) fn writer(&self, app: App) -> LogSource {
        let uid = self.package(app.package()).map_or(0, |package| package.uid);
        LogSource::main_thread(uid, self.processes.get(&app).map_or(0, |process| process.pid))
    }
}
