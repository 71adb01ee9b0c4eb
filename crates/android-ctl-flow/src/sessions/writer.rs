//! The files of a session that is under way.

use std::{
    collections::VecDeque,
    fs, io,
    path::{Path, PathBuf},
    time::SystemTime,
};

use android_ctl_core::create_private_folder;
use android_ctl_support::{FileError, FileLock, hex, random_token};
use sha2::{Digest, Sha256};

use super::{
    Event, EventData, Header, SavedSession,
    folder::{self, LOCK, PICTURES},
    series::{Appender, Series},
};

const LARGEST_PICTURES: usize = 64 << 20;

pub(super) struct Writer {
    pub(super) folder: PathBuf,
    _lock: FileLock,
    started: SystemTime,
    /// The number of its last event.
    pub(super) count: u64,
    steps: Appender,
    lines: Appender,
    /// With their sizes, the one that was shown longest ago first.
    pictures: VecDeque<(String, usize)>,
}

impl Writer {
    pub(super) fn create(state: &Path, header: &Header, started: SystemTime) -> io::Result<Self> {
        folder::prune(state);
        let time = humantime::format_rfc3339_millis(started).to_string();
        let digits: String = time.chars().filter(char::is_ascii_digit).collect();
        let (date, rest) = digits.split_at_checked(8).unwrap_or_default();
        let suffix = random_token(2).map_err(io_cause)?;
        let folder = folder::root(state).join(format!("{date}-{rest}-{suffix}"));
        create_private_folder(&folder)?;
        // A folder counts as a session once it has its lock file, so a kill before that leaves none.
        folder::header_file(&folder).save(&Header { started: time, ..header.clone() }).map_err(io_cause)?;
        let lock = FileLock::try_acquire(&folder.join(LOCK)).map_err(io_cause)?.ok_or(io::ErrorKind::AlreadyExists)?;
        let [steps, lines] = [Series::Steps, Series::Lines].map(Appender::new);
        Ok(Self { folder, _lock: lock, started, count: 0, steps, lines, pictures: VecDeque::new() })
    }

    pub(super) fn rename(&self, name: String) -> io::Result<()> {
        let saved = SavedSession::open(&self.folder).map_err(io::Error::other)?;
        folder::header_file(&self.folder).save(&Header { name, ..saved.header }).map_err(io_cause)
    }

    /// Goes on with a session that other processes write too. They wait until this is dropped.
    pub(super) fn resume(folder: &Path) -> io::Result<Self> {
        let saved = SavedSession::open(folder).map_err(io::Error::other)?;
        let lock = FileLock::acquire_blocking(&folder.join(LOCK)).map_err(io_cause)?;
        let started = humantime::parse_rfc3339(&saved.header.started).map_err(io::Error::other)?;
        let count = saved.events(0).last().map_or(0, |event| event.number);
        let [steps, lines] = [Series::Steps, Series::Lines].map(|series| Appender::resuming(series, folder));
        let mut pictures = Vec::new();
        for entry in fs::read_dir(folder.join(PICTURES)).into_iter().flatten().flatten() {
            let file = entry.metadata()?;
            pictures.push((file.modified()?, entry.file_name().to_string_lossy().into_owned(), file.len() as usize));
        }
        pictures.sort();
        let pictures = pictures.into_iter().map(|(_, name, size)| (name, size)).collect();
        Ok(Self { folder: folder.to_owned(), _lock: lock, started, count, steps, lines, pictures })
    }

    pub(super) fn add(&mut self, at: SystemTime, data: EventData) -> io::Result<()> {
        let at_ms = at.duration_since(self.started).unwrap_or_default().as_millis().try_into().unwrap_or(u64::MAX);
        let series = if data.is_log_or_output() { &mut self.lines } else { &mut self.steps };
        self.count += 1;
        series.append(&self.folder, &Event { number: self.count, at_ms, data })
    }

    /// A picture is named by its content, since the one after a step is often also the one before the next.
    pub(super) fn save_picture(&mut self, bytes: &[u8], extension: &str) -> io::Result<String> {
        let digest = hex(&Sha256::digest(bytes)[..10]);
        let name = format!("{digest}.{extension}");
        let folder = self.folder.join(PICTURES);
        if let Some(at) = self.pictures.iter().position(|(other, _)| *other == name) {
            self.pictures.remove(at);
        } else {
            fs::create_dir_all(&folder)?;
            fs::write(folder.join(&name), bytes)?;
        }
        self.pictures.push_back((name.clone(), bytes.len()));
        while self.pictures.iter().map(|(_, size)| size).sum::<usize>() > LARGEST_PICTURES {
            if let Some((oldest, _)) = self.pictures.pop_front() {
                fs::remove_file(folder.join(oldest))?;
            }
        }
        Ok(name)
    }
}

/// The recorder's own message names the folder, so it needs only the cause.
fn io_cause(error: FileError) -> io::Error {
    match error {
        FileError::Io(_, _, cause) => cause,
        other => io::Error::other(other),
    }
}
