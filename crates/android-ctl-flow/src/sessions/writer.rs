//! The files of a session that is under way.

use std::{
    collections::VecDeque,
    fs::{self, File},
    io,
    path::{Path, PathBuf},
    time::SystemTime,
};

use android_ctl_core::create_private_folder;
use android_ctl_support::hex;
use sha2::{Digest, Sha256};

use super::{
    Event, Header, What,
    folder::{self, HEADER, LOCK, PICTURES},
    series::{Appender, Series},
};

const LARGEST_PICTURES: usize = 64 << 20;

pub(super) struct Writer {
    pub(super) folder: PathBuf,
    _lock: File,
    started: SystemTime,
    count: u64,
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
        let folder = folder::root(state).join(format!("{date}-{rest}-{:04x}", fastrand::u16(..)));
        create_private_folder(&folder)?;
        // A folder counts as a session once it has its lock file, so a kill before that leaves none.
        fs::write(folder.join(HEADER), serde_json::to_vec(&Header { started: time, ..header.clone() })?)?;
        let lock = File::create_new(folder.join(LOCK))?;
        fs4::FileExt::lock(&lock)?;
        let [steps, lines] = [Series::Steps, Series::Lines].map(Appender::new);
        Ok(Self { folder, _lock: lock, started, count: 0, steps, lines, pictures: VecDeque::new() })
    }

    pub(super) fn add(&mut self, at: SystemTime, what: What) -> io::Result<()> {
        let at_ms = at.duration_since(self.started).unwrap_or_default().as_millis().try_into().unwrap_or(u64::MAX);
        let series = if what.is_chatter() { &mut self.lines } else { &mut self.steps };
        self.count += 1;
        series.append(&self.folder, &Event { number: self.count, at_ms, what })
    }

    /// Named by its content, since one step's picture afterwards is often the next one's before.
    pub(super) fn keep_picture(&mut self, bytes: &[u8], extension: &str) -> io::Result<String> {
        let digest = hex(&Sha256::digest(bytes)[..10]);
        let (name, folder) = (format!("{digest}.{extension}"), self.folder.join(PICTURES));
        match self.pictures.iter().position(|(other, _)| *other == name) {
            Some(at) => _ = self.pictures.remove(at),
            None => fs::create_dir_all(&folder).and_then(|()| fs::write(folder.join(&name), bytes))?,
        }
        self.pictures.push_back((name.clone(), bytes.len()));
        while self.pictures.iter().map(|(_, size)| size).sum::<usize>() > LARGEST_PICTURES {
            self.pictures.pop_front().into_iter().try_for_each(|(oldest, _)| fs::remove_file(folder.join(oldest)))?;
        }
        Ok(name)
    }
}
