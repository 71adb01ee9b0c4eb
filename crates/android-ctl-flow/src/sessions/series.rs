//! A bounded run of events, as lines of JSON in numbered files. A line is written whole, so a kill costs at most one.

use std::{
    fs::{self, File},
    io::{self, BufRead, BufReader, Read, Write},
    path::{Path, PathBuf},
};

use super::Event;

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

    /// Its events after the one of this number. A line that is cut short, damaged or of a later kind is passed over.
    pub(super) fn read(self, folder: &Path, after: u64) -> impl Iterator<Item = Event> + use<> {
        // All are opened now, since the writer may remove the oldest.
        let files: Vec<_> =
            self.parts(folder).iter().filter_map(|part| File::open(self.path(folder, *part)).ok()).collect();
        let lines = files.into_iter().map(BufReader::new).flat_map(|mut file| {
            std::iter::from_fn(move || {
                let mut line = Vec::new();
                (&mut file)
                    .take(LONGEST_LINE)
                    .read_until(b'\n', &mut line)
                    .ok()
                    .filter(|length| *length > 0)
                    .map(|_| line)
            })
        });
        lines
            .skip_while(move |line| number_of(line).is_some_and(|number| number <= after))
            .filter_map(|line| serde_json::from_slice(&line).ok())
            .filter(move |event: &Event| event.number > after)
    }
}

fn number_of(line: &[u8]) -> Option<u64> {
    str::from_utf8(line.strip_prefix(br#"{"number":"#)?.split(|byte| *byte == b',').next()?).ok()?.parse().ok()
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

    pub(super) fn append(&mut self, folder: &Path, event: &Event) -> io::Result<()> {
        let mut line = serde_json::to_vec(event)?;
        line.push(b'\n');
        // After a failure the next line starts a new file, and so does not join half of this one.
        let mut file = match self.file.take().filter(|_| self.length < LARGEST_FILE) {
            Some(file) => file,
            None => {
                let file = File::create(self.series.path(folder, self.part + 1))?;
                (self.part, self.length) = (self.part + 1, 0);
                _ = fs::remove_file(self.series.path(folder, self.part.saturating_sub(MOST_FILES)));
                file
            }
        };
        file.write_all(&line)?;
        (self.file, self.length) = (Some(file), self.length + line.len() as u64);
        Ok(())
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::sessions::What;

    fn write(folder: &Path, count: u64, text: &str) {
        let mut appender = Appender::new(Series::Lines);
        for number in 1..=count {
            appender.append(folder, &Event { number, at_ms: 0, what: What::Output { text: text.into() } }).unwrap();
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
