//! `logcat`, and its lines.

use crate::{backend::Command, types::choice};

choice! {
    /// How serious a line is.
    #[derive(PartialOrd, Ord)]
    Level {
        /// V.
        Verbose,
        /// D.
        Debug,
        /// I.
        Info,
        /// W.
        Warn,
        /// E.
        Error,
        /// F.
        Fatal,
    }

    /// One of Android's logs.
    Buffer {
        /// Apps' lines.
        Main,
        /// The framework's.
        System,
        /// Crashes.
        Crash,
        /// The framework's structured events.
        Events,
        /// Telephony.
        Radio,
    }
}

/// A line, borrowed from the text that it was read from.
#[derive(Debug, Clone, Copy, PartialEq)]
pub(crate) struct Line<'a> {
    pub(crate) time: &'a str,
    /// A number, or a name of up to five letters.
    pub(crate) user: Option<&'a str>,
    pub(crate) pid: u32,
    pub(crate) tid: u32,
    pub(crate) level: Level,
    pub(crate) tag: &'a str,
    pub(crate) message: &'a str,
}

/// The buffers are always named, because the default differs by level and vendor.
fn logcat(buffer: Option<Buffer>) -> Command {
    let buffers = buffer.map_or(vec![Buffer::Main, Buffer::System, Buffer::Crash], |buffer| vec![buffer]);
    let mut command = Command::new("logcat");
    for buffer in buffers {
        command = command.option("-b", Some(buffer));
    }
    command
}

/// `since` is a time of the device's, with its milliseconds.
pub(crate) fn read(buffer: Option<Buffer>, since: Option<&str>, follow: bool) -> Command {
    logcat(buffer)
        .args((!follow).then_some("-d"))
        .args(["-v", "threadtime", "-v", "uid", "-v", "year"])
        .option("-T", since)
}

pub(crate) fn oldest(buffer: Option<Buffer>) -> Command {
    read(buffer, None, false).args(["-m", "1"])
}

pub(crate) fn clear(buffer: Option<Buffer>) -> Command {
    logcat(buffer).arg("-c")
}

fn split_word(text: &str) -> Option<(&str, &str)> {
    let text = text.trim_ascii_start();
    text.bytes().position(|byte| byte == b' ').map(|end| text.split_at(end))
}

impl<'a> Line<'a> {
    /// From the `threadtime` format, with or without `uid`, `year` and `epoch`. `None` for anything else.
    pub(crate) fn parse(text: &'a str) -> Option<Self> {
        let text = text.trim_ascii_start();
        let (first, mut rest) =
            split_word(text).filter(|(first, _)| first.starts_with(|c: char| c.is_ascii_digit()))?;
        if first.contains('-') {
            rest = split_word(rest)?.1;
        }
        let time = &text[..text.len() - rest.len()];
        let (a, rest) = split_word(rest)?;
        let (b, rest) = split_word(rest)?;
        let (c, rest) = split_word(rest)?;
        let (user, pid, tid, (letter, rest)) = match c.as_bytes() {
            [b'A'..=b'Z'] => (None, a, b, (c, rest)),
            _ => (Some(a), b, c, split_word(rest)?),
        };
        let level = match letter {
            "V" => Level::Verbose,
            "D" => Level::Debug,
            "I" => Level::Info,
            "W" => Level::Warn,
            "E" => Level::Error,
            "F" | "A" => Level::Fatal,
            _ => return None,
        };
        let bytes = rest.as_bytes();
        let colon = memchr::memchr_iter(b':', bytes).find(|at| bytes.get(at + 1).is_none_or(|next| *next == b' '))?;
        let tag = rest[..colon].trim_ascii();
        let message = rest.get(colon + 2..).unwrap_or_default();
        Some(Self { time, user, pid: pid.parse().ok()?, tid: tid.parse().ok()?, level, tag, message })
    }

    pub(crate) fn uid(&self) -> Option<u32> {
        super::users::uid_of(self.user?)
    }

    /// The pid and name of the process that the system says it has started.
    pub(crate) fn started_process(&self) -> Option<(u32, &'a str)> {
        let (pid, rest) =
            self.message.strip_prefix("Start proc ").filter(|_| self.tag == "ActivityManager")?.split_once(':')?;
        Some((pid.parse().ok()?, rest.split('/').next()?))
    }
}
