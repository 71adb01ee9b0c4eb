//! `logcat` and `log`.

use std::fmt::Write;

use android_ctl_core::backend::Output;

use super::{error_output, printed};
use crate::{
    clock::{local_time, parse_local_time},
    logs::Entry,
    phone::Phone,
};

const SHELL_UID: u32 = 2000;
const USUAL_BUFFERS: [&str; 3] = ["main", "system", "crash"];
const ALL_BUFFERS: [&str; 5] = ["main", "system", "crash", "events", "radio"];

/// A reader of the logs, and how far it has come.
#[derive(Default)]
pub(crate) struct Logcat<'a> {
    buffers: Vec<&'a str>,
    formats: Vec<&'a str>,
    /// With `-s`, the only tags to show.
    tags: Option<Vec<&'a str>>,
    dumps: bool,
    last: Option<usize>,
    since_ms: u64,
    entries_left: Option<usize>,
    next: u64,
    announced_buffers: Vec<String>,
}

impl<'a> Logcat<'a> {
    pub(crate) fn open(phone: &mut Phone, options: &[&'a str]) -> Result<Self, Output> {
        phone.uptime_ms += 10;
        let mut logcat = Self::parse(options)?;
        // The count is of entries in the buffers, whatever their tags.
        let mut entries = phone.logs.entries.iter().filter(|entry| logcat.buffers.contains(&entry.buffer.as_str()));
        logcat.next =
            logcat.last.and_then(|count| entries.nth_back(count.saturating_sub(1))).map_or(0, |entry| entry.number);
        Ok(logcat)
    }

    fn parse(options: &[&'a str]) -> Result<Self, Output> {
        let mut logcat = Self::default();
        let mut words = options.iter().copied();
        while let Some(word) = words.next() {
            if logcat.parse_option(word, &mut words).is_none() {
                return Err(error_output(format!("logcat: Invalid parameter to {word}, or an unknown option."), 1));
            }
        }
        if logcat.buffers.is_empty() {
            logcat.buffers.extend(USUAL_BUFFERS);
        }
        Ok(logcat)
    }

    fn parse_option(&mut self, word: &'a str, rest: &mut impl Iterator<Item = &'a str>) -> Option<()> {
        match word {
            "-c" => {}
            "-d" => self.dumps = true,
            "-s" => self.tags = Some(Vec::new()),
            "-v" => self.formats.extend(rest.next()?.split(',')),
            "-m" => self.entries_left = Some(rest.next()?.parse().ok().filter(|count| *count > 0)?),
            "-b" => match rest.next()? {
                "all" => self.buffers.extend(ALL_BUFFERS),
                names => {
                    for name in names.split(',') {
                        self.buffers.push(ALL_BUFFERS.into_iter().find(|known| *known == name)?);
                    }
                }
            },
            "-T" | "-t" => {
                let start = rest.next()?;
                self.dumps |= word == "-t";
                self.last = start.parse().ok();
                if self.last.is_none() {
                    let seconds = start.parse::<f64>().ok();
                    self.since_ms =
                        seconds.map(|seconds| (seconds * 1000.0).round() as u64).or(parse_local_time(start))?;
                }
            }
            _ if word.starts_with('-') => return None,
            _ => self.tags.as_mut()?.push(word),
        }
        Some(())
    }

    pub(crate) fn is_done(&self) -> bool {
        self.dumps || self.entries_left == Some(0)
    }

    /// What has been written since the last call.
    pub(crate) fn read(&mut self, phone: &Phone) -> String {
        let mut text = String::new();
        let first = std::mem::replace(&mut self.next, phone.logs.written);
        for entry in phone.logs.entries.iter().filter(|entry| entry.number >= first) {
            if !self.buffers.contains(&entry.buffer.as_str())
                || entry.epoch_ms < self.since_ms
                || self.entries_left == Some(0)
            {
                continue;
            }
            if !self.announced_buffers.contains(&entry.buffer) && (self.buffers.len() > 1 || phone.api() >= 30) {
                self.announced_buffers.push(entry.buffer.clone());
                _ = writeln!(text, "--------- beginning of {}", entry.buffer);
            }
            if self.tags.as_ref().is_none_or(|tags| tags.contains(&entry.tag.as_str())) {
                let heading = self.heading(entry);
                for line in entry.text.trim_end_matches('\n').split('\n') {
                    _ = writeln!(text, "{heading}: {line}");
                }
                self.entries_left = self.entries_left.map(|count| count - 1);
            }
        }
        text
    }

    fn heading(&self, Entry { epoch_ms, writer, level, tag, .. }: &Entry) -> String {
        let has = |format| self.formats.contains(&format);
        let time = if has("epoch") {
            format!("{:19}.{:03}", epoch_ms / 1000, epoch_ms % 1000)
        } else {
            local_time(*epoch_ms).chars().skip(if has("year") { 0 } else { "2026-".len() }).collect()
        };
        // A user is named only if the name fits in five columns.
        let uid = match writer.uid {
            _ if !has("uid") => String::new(),
            SHELL_UID => "shell ".to_owned(),
            uid => format!("{uid:5} "),
        };
        format!("{time} {uid}{:5} {:5} {level} {tag:8}", writer.pid, writer.thread)
    }
}

pub(super) fn clear(phone: &mut Phone, options: &[&str]) -> Output {
    match Logcat::parse(options) {
        Ok(logcat) => phone.logs.entries.retain(|entry| !logcat.buffers.contains(&entry.buffer.as_str())),
        Err(refusal) => return refusal,
    }
    printed("")
}

pub(super) fn write(phone: &mut Phone, mut words: &[&str]) -> Output {
    let mut level = 'I';
    let mut tag = "log";
    while let [option @ ("-p" | "-t"), value, rest @ ..] = words {
        match (*option, value.chars().next().map(|letter| letter.to_ascii_uppercase())) {
            ("-t", _) => tag = value,
            (_, Some(letter @ ('V' | 'D' | 'I' | 'W' | 'E' | 'F'))) => level = letter,
            _ => return error_output(format!("log: bad -p '{value}'"), 1),
        }
        words = rest;
    }
    let writer = phone.new_log_source(SHELL_UID);
    phone.log("main", writer, level, tag, &words.join(" "));
    printed("")
}
