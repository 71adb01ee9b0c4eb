//! A bounded run of events, as lines of JSON in numbered files. A line is written whole, so a kill costs at most one.

use std::{
    fs::{self, File},
    io::{self, BufRead, BufReader, Read, Write},
    path::{Path, PathBuf},
};

use serde::de::IgnoredAny;

use super::{Event, EventData};

const LARGEST_FILE: u64 = 4 << 20;
const MOST_FILES: u64 = 8;
const LONGEST_LINE: u64 = 16 << 20;

#[derive(Clone, Copy)]
pub(super) enum Series {
    Steps,
    Lines,
}

impl Series {
    fn prefix(self) -> &'static str {
        match self {
            Self::Steps => "steps-",
            Self::Lines => "lines-",
        }
    }

    fn path(self, folder: &Path, part: u64) -> PathBuf {
        folder.join(format!("{}{part}.ndjson", self.prefix()))
    }

    /// The numbers of its files, in order.
    pub(super) fn parts(self, folder: &Path) -> Vec<u64> {
        let number = |name: &str| name.strip_prefix(self.prefix())?.strip_suffix(".ndjson")?.parse().ok();
        let entries = fs::read_dir(folder).into_iter().flatten().flatten();
        let mut parts: Vec<_> = entries.filter_map(|entry| number(entry.file_name().to_str()?)).collect();
        parts.sort_unstable();
        parts
    }

    fn lines(self, folder: &Path) -> impl Iterator<Item = Vec<u8>> + use<> {
        // All are opened now, since the writer may remove the oldest.
        let files: Vec<_> =
            self.parts(folder).iter().filter_map(|part| File::open(self.path(folder, *part)).ok()).collect();
        files.into_iter().map(BufReader::new).flat_map(|mut file| {
            std::iter::from_fn(move || {
                let mut line = Vec::new();
                let length = (&mut file).take(LONGEST_LINE).read_until(b'\n', &mut line).ok()?;
                (length > 0).then_some(line)
            })
        })
    }

    /// Its events after the one of this number. A line that is cut short or of a later kind is passed over, and one that
    /// is damaged is a problem.
    pub(super) fn read(self, folder: &Path, after: u64) -> impl Iterator<Item = Event> + use<> {
        let mut number = after;
        let mut at_ms = 0;
        let event = move |line: Vec<u8>| {
            let event = serde_json::from_slice(&line).ok().or_else(|| {
                let data =
                    EventData::Problem { text: "the session's file is damaged here, so events are missing".to_owned() };
                is_damaged(&line).then(|| Event { number: number.saturating_add(1), at_ms, data })
            })?;
            number = event.number;
            at_ms = event.at_ms;
            Some(event)
        };
        self.lines(folder)
            .skip_while(move |line| after > 0 && number_of(line).is_none_or(|number| number <= after))
            .filter_map(event)
            .filter(move |event| event.number > after)
    }

    pub(super) fn is_damaged(self, folder: &Path) -> bool {
        self.lines(folder).any(|line| is_damaged(&line))
    }
}

fn is_damaged(line: &[u8]) -> bool {
    let is_cut_short = line.starts_with(b"{") && !line.ends_with(b"\n");
    !is_cut_short && serde_json::from_slice::<IgnoredAny>(line).is_err()
}

fn number_of(line: &[u8]) -> Option<u64> {
    let digits = line.strip_prefix(br#"{"number":"#)?.split(|byte| *byte == b',').next()?;
    str::from_utf8(digits).ok()?.parse().ok()
}

pub(super) struct Appender {
    series: Series,
    file: Option<File>,
    part: u64,
    length: u64,
}

impl Appender {
    pub(super) fn new(series: Series) -> Self {
        Self { series, file: None, part: 0, length: 0 }
    }

    /// Goes on in the series' last file, unless a kill has cut its last line short.
    pub(super) fn resuming(series: Series, folder: &Path) -> Self {
        let part = series.parts(folder).pop().unwrap_or(0);
        let path = series.path(folder, part);
        let bytes = fs::read(&path).unwrap_or_default();
        let file = File::options().append(true).open(&path).ok().filter(|_| bytes.ends_with(b"\n"));
        Self { series, file, part, length: bytes.len() as u64 }
    }

    pub(super) fn append(&mut self, folder: &Path, event: &Event) -> io::Result<()> {
        let mut line = serde_json::to_vec(event)?;
        line.push(b'\n');
        // After a failure the next line starts a new file, and so does not join half of this one.
        let mut file = match self.file.take().filter(|_| self.length < LARGEST_FILE) {
            Some(file) => file,
            None => {
                let file = File::create(self.series.path(folder, self.part + 1))?;
                self.part += 1;
                self.length = 0;
                _ = fs::remove_file(self.series.path(folder, self.part.saturating_sub(MOST_FILES)));
                file
            }
        };
        file.write_all(&line)?;
        self.file = Some(file);
        self.length += line.len() as u64;
        Ok(())
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn write(folder: &Path, count: u64, text: &str) {
        let mut appender = Appender::new(Series::Lines);
        for number in 1..=count {
            appender
                .append(folder, &Event { number, at_ms: 0, data: EventData::Output { text: text.into() } })
                .unwrap();
        }
    }

    fn numbers(folder: &Path, after: u64) -> Vec<u64> {
        Series::Lines.read(folder, after).map(|event| event.number).collect()
    }

    #[test]
    fn a_file_that_is_cut_at_any_byte_gives_its_whole_lines() {
        let folder = tempfile::tempdir().unwrap();
        write(folder.path(), 3, "é\n");
        let path = Series::Lines.path(folder.path(), 1);
        let bytes = fs::read(&path).unwrap();
        for end in 0..=bytes.len() {
            fs::write(&path, &bytes[..end]).unwrap();
            let whole = bytes[..end].iter().filter(|byte| **byte == b'}').count() as u64;
            assert_eq!(numbers(folder.path(), 1), Vec::from_iter(2..=whole));
        }
    }

    #[test]
    fn the_oldest_files_go() {
        let folder = tempfile::tempdir().unwrap();
        write(folder.path(), 11, &"a".repeat(LARGEST_FILE as usize));
        assert_eq!(numbers(folder.path(), 0), Vec::from_iter(4..=11));
    }
}
