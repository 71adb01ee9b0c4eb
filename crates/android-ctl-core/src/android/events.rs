//! The event log's entries about the foreground activity, the screen and crashes.

use super::logcat::Line;
use crate::{backend::Command, types::choice};

/// The prefix changed from `am_` to `wm_` in API 30.
const TAGS: [&str; 5] = ["wm_set_resumed_activity", "am_set_resumed_activity", "screen_toggled", "am_crash", "am_anr"];

choice! {
    /// What happened.
    EventKind {
        /// An activity came to the front.
        Foreground,
        /// The screen came on.
        ScreenOn,
        /// The screen went off.
        ScreenOff,
        /// An app crashed.
        Crash,
        /// An app stopped responding.
        Anr,
        /// A device became ready.
        Attached,
        /// A device went, or is no longer ready.
        Detached,
        /// Events may be missing here: the device's log overflowed or was cleared, or the device restarted.
        Gap,
    }
}

fn logcat() -> Command {
    Command::new("logcat").args(["-b", "events", "-v", "threadtime", "-v", "epoch"])
}

/// Every entry from this time on, so that the last one that was seen shows whether any were lost.
pub(crate) fn since(epoch_ms: Option<u64>) -> Command {
    let start = epoch_ms.map(|ms| ms.saturating_sub(1));
    logcat().arg("-d").option("-T", start.map(|ms| format!("{}.{:03}", ms / 1000, ms % 1000)))
}

/// Prints a line for each new event. That is only a signal to read the log with [`since`].
pub(crate) fn follow() -> Command {
    logcat().args(["-T", "1", "-s"]).args(TAGS)
}

pub(crate) fn epoch_ms(line: &Line) -> Option<u64> {
    line.time.replace('.', "").parse().ok()
}

/// The kind, the app's package or process, and the activity, exception or reason.
pub(crate) fn parse<'a>(line: &Line<'a>) -> Option<(EventKind, Option<&'a str>, Option<&'a str>)> {
    let fields = line.message.trim_start_matches('[').trim_end_matches(']');
    let field = |at| fields.split(',').nth(at);
    Some(match (line.tag, fields) {
        ("screen_toggled", "0") => (EventKind::ScreenOff, None, None),
        ("screen_toggled", "1") => (EventKind::ScreenOn, None, None),
        ("am_crash", _) => (EventKind::Crash, field(2), field(4)),
        ("am_anr", _) => (EventKind::Anr, field(2), fields.splitn(5, ',').nth(4)),
        (tag, _) if TAGS[..2].contains(&tag) => {
            field(1)?.split_once('/').map(|(package, class)| (EventKind::Foreground, Some(package), Some(class)))?
        }
        _ => return None,
    })
}
