//! The folders of saved sessions: finding one, and removing the old ones.

use std::{
    fs, io,
    path::{Path, PathBuf},
    time::{Duration, SystemTime},
};

use android_ctl_core::{Code, Context, Decision, Error, Result, default_state_folder, quoted};
use android_ctl_support::{FileError, FileLock, JsonFile};

use super::{Event, Header, open, series::Series};

const HEADER: &str = "session.json";
/// Locked for as long as the session is being written, however that ends.
pub(super) const LOCK: &str = "running.lock";
pub(super) const PICTURES: &str = "pictures";

const OLDEST: Duration = Duration::from_secs(14 * 24 * 60 * 60);
const MOST_SESSIONS: usize = 200;
const LARGEST_TOTAL: u64 = 1 << 30;

pub(super) fn root(state: &Path) -> PathBuf {
    state.join("sessions")
}

pub(super) fn header_file(folder: &Path) -> JsonFile<Header> {
    JsonFile::flat(folder.join(HEADER))
}

/// Newest first, since an id starts with its time.
fn folders(state: &Path) -> Vec<PathBuf> {
    let mut all: Vec<_> = fs::read_dir(root(state)).into_iter().flatten().flatten().map(|entry| entry.path()).collect();
    all.retain(|folder| folder.join(LOCK).is_file());
    all.sort_unstable_by(|a, b| b.cmp(a));
    all
}

fn is_running(folder: &Path) -> bool {
    open::is_open(folder) || FileLock::is_held(&folder.join(LOCK))
}

/// The size of all files in a folder, and when the newest was written.
fn measure(folder: &Path) -> (u64, Option<SystemTime>) {
    let mut size = 0;
    let mut last_written = None;
    for entry in walkdir::WalkDir::new(folder).into_iter().flatten() {
        if let Ok(file) = entry.metadata()
            && file.is_file()
        {
            size += file.len();
            last_written = last_written.max(file.modified().ok());
        }
    }
    (size, last_written)
}

/// Deletes old sessions, to make room for one more.
pub(super) fn prune(state: &Path) {
    let mut total = 0;
    for (folder, count) in folders(state).into_iter().zip(1..) {
        let (size, last_written) = measure(&folder);
        total += size;
        let is_old = last_written.and_then(|time| time.elapsed().ok()).is_some_and(|age| age > OLDEST);
        if (is_old || count >= MOST_SESSIONS || total > LARGEST_TOTAL) && !is_running(&folder) {
            _ = fs::remove_dir_all(folder);
        }
    }
}

pub(crate) struct SavedSession {
    pub(crate) id: String,
    pub(crate) header: Header,
    pub(super) folder: PathBuf,
}

impl SavedSession {
    pub(super) fn open(folder: &Path) -> Result<Self> {
        let id = folder.file_name().unwrap_or_default().to_string_lossy().into_owned();
        let file = header_file(folder);
        let why = match file.load() {
            Ok(Some(header)) => return Ok(Self { id, header, folder: folder.to_owned() }),
            Ok(None) => return Err(Error::io("read", file.path(), &io::ErrorKind::NotFound.into())),
            Err(FileError::Newer(_)) => "was written by a newer android-ctl",
            Err(FileError::Damaged(_)) => "is damaged",
            Err(error) => return Err(error.into()),
        };
        Err(Error::new(Code::Io, format!("the session {} {why}", quoted(&id))))
    }

    fn folders_for(cx: &Context) -> Result<Vec<PathBuf>> {
        Ok(match cx.state_folder() {
            Some(state) => folders(state),
            None => folders(&default_state_folder()?),
        })
    }

    /// An agent sees only the sessions of its own project.
    fn is_visible_to(&self, cx: &Context) -> bool {
        let Header { project, by_agent, .. } = &self.header;
        !cx.policy().is_agent() || project.as_deref() == cx.project() && (project.is_some() || *by_agent)
    }

    /// An agent that may not read logs or screens on the device may not read them from a recording either.
    fn check_policy(self, cx: &Context) -> Result<Self> {
        let has_lines = !Series::Lines.parts(&self.folder).is_empty();
        let held = [
            ("logs", has_lines || self.header.traced),
            ("screen", self.header.traced),
            ("screenshot", self.header.traced),
        ];
        let catalog = cx.catalog();
        let is_restricted =
            |name| catalog.entry(name).is_ok_and(|entry| cx.policy().decide_on(entry.info) != Decision::Run);
        match held.into_iter().find(|(name, is_held)| *is_held && cx.policy().is_agent() && is_restricted(name)) {
            Some((name, _)) => Err(Error::new(
                Code::Denied,
                format!("the user's rules hold back {name}, whose results this session has"),
            )),
            None => Ok(self),
        }
    }

    /// Newest first, with an error for each that cannot be read.
    pub(crate) fn all(cx: &Context) -> Result<impl Iterator<Item = Result<Self>>> {
        let opened = Self::folders_for(cx)?.into_iter().map(|folder| Self::open(&folder));
        Ok(opened.filter(|saved| saved.as_ref().map_or(true, |saved| saved.is_visible_to(cx))))
    }

    /// By its id, by the end of that, or as `last`.
    pub(crate) fn find(cx: &Context, id: Option<&str>) -> Result<Self> {
        Self::named(cx, id)?.check_policy(cx)
    }

    fn named(cx: &Context, id: Option<&str>) -> Result<Self> {
        let Some(id) = id.map(|id| id.trim().to_lowercase()).filter(|id| id != "last") else {
            return Self::all(cx)?.next().ok_or_else(|| {
                Error::new(Code::NotFound, "no session has been saved").with_hint(
                    "`dev`, `run` and MCP connections are recorded, and so are commands after `sessions start`",
                )
            })?;
        };
        let is_named = |folder: &PathBuf| folder.file_name().is_some_and(|name| name.to_string_lossy().ends_with(&id));
        let opened = Self::folders_for(cx)?.into_iter().filter(is_named).map(|folder| Self::open(&folder));
        let mut found = opened.filter(|saved| saved.as_ref().map_or(true, |saved| saved.is_visible_to(cx)));
        match (found.next(), found.next()) {
            (Some(only), None) => only,
            (None, _) => Err(Error::new(Code::NotFound, format!("there is no session {}", quoted(&id)))
                .with_hint("list_sessions lists them")),
            _ => Err(Error::new(Code::Ambiguous, format!("the ids of several sessions end in {}", quoted(&id)))),
        }
    }

    pub(crate) fn is_running(&self) -> bool {
        is_running(&self.folder)
    }

    /// Whether it grew so long that its first steps were dropped.
    pub(crate) fn has_lost_steps(&self) -> bool {
        Series::Steps.parts(&self.folder).first().is_some_and(|first| *first > 1)
    }

    pub(crate) fn has_damaged_steps(&self) -> bool {
        Series::Steps.is_damaged(&self.folder)
    }

    /// All but its log and output.
    pub(crate) fn steps(&self) -> impl Iterator<Item = Event> + use<> {
        Series::Steps.read(&self.folder, 0)
    }

    /// In order, from after the one of this number.
    pub(crate) fn events(&self, after: u64) -> impl Iterator<Item = Event> + use<> {
        let [mut steps, mut lines] =
            [Series::Steps, Series::Lines].map(|series| series.read(&self.folder, after).peekable());
        std::iter::from_fn(move || match (steps.peek(), lines.peek()) {
            (Some(step), Some(line)) if line.number < step.number => lines.next(),
            (Some(_), _) => steps.next(),
            (None, _) => lines.next(),
        })
    }

    pub(crate) fn picture(&self, name: &str) -> io::Result<Vec<u8>> {
        fs::read(self.folder.join(PICTURES).join(Path::new(name).file_name().unwrap_or_default()))
    }
}

#[cfg(test)]
mod tests {
    use std::fs::File;

    use super::*;

    #[test]
    fn what_is_too_old_too_many_or_too_large_goes_unless_it_is_running() {
        let state = tempfile::tempdir().unwrap();
        let make = |name: &str| {
            fs::create_dir_all(root(state.path()).join(name)).unwrap();
            File::create(root(state.path()).join(name).join(LOCK)).unwrap()
        };
        let left = || {
            prune(state.path());
            folders(state.path())
                .iter()
                .map(|path| path.file_name().unwrap().to_str().unwrap().to_owned())
                .collect::<Vec<_>>()
        };
        let long_ago = SystemTime::now() - OLDEST * 2;
        let _running = FileLock::acquire_blocking(&root(state.path()).join("0").join(LOCK)).unwrap();
        (1..=MOST_SESSIONS).for_each(|number| drop(make(&format!("1{number:03}"))));
        assert_eq!((left().len(), &left()[MOST_SESSIONS - 2..]), (MOST_SESSIONS, &["1002", "0"].map(String::from)[..]));

        make("1198").set_len(LARGEST_TOTAL + 1).unwrap();
        make("1199").set_modified(long_ago).unwrap();
        assert_eq!(left(), ["1200", "0"]);
    }
}
