//! The folders of saved sessions: finding one, and removing the old ones.

use std::{
    fs::{self, File},
    io,
    path::{Path, PathBuf},
    time::Duration,
};

use android_ctl_core::{Code, Context, Decision, Error, Result, default_state_folder, quoted};

use serde_json::Value;

use super::{Event, Header, event::FORMAT_VERSION, series::Series};

pub(super) const HEADER: &str = "session.json";
/// Locked for as long as the session is being written, however that ends.
pub(super) const LOCK: &str = "running.lock";
pub(super) const PICTURES: &str = "pictures";

const OLDEST: Duration = Duration::from_secs(14 * 24 * 60 * 60);
const MOST_SESSIONS: usize = 200;
const LARGEST_TOTAL: u64 = 1 << 30;

pub(super) fn root(state: &Path) -> PathBuf {
    state.join("sessions")
}

/// Newest first, since an id starts with its time.
fn folders(state: &Path) -> Vec<PathBuf> {
    let mut all: Vec<_> = fs::read_dir(root(state)).into_iter().flatten().flatten().map(|entry| entry.path()).collect();
    all.retain(|folder| folder.join(LOCK).is_file());
    all.sort_unstable_by(|a, b| b.cmp(a));
    all
}

fn is_running(folder: &Path) -> bool {
    File::open(folder.join(LOCK)).is_ok_and(|file| fs4::FileExt::try_lock_shared(&file).is_err())
}

/// Makes room for one more.
pub(super) fn prune(state: &Path) {
    let mut total = 0;
    for (folder, count) in folders(state).into_iter().zip(1..) {
        let entries = walkdir::WalkDir::new(&folder).into_iter().flatten();
        let files = entries.filter_map(|entry| entry.metadata().ok().filter(|file| file.is_file()));
        let (size, last_written) =
            files.fold((0, None), |(size, last), file| (size + file.len(), file.modified().ok().max(last)));
        total += size;
        let is_old = last_written.and_then(|time| time.elapsed().ok()).is_some_and(|age| age > OLDEST);
        if (is_old || count >= MOST_SESSIONS || total > LARGEST_TOTAL) && !is_running(&folder) {
            _ = fs::remove_dir_all(folder);
        }
    }
}

pub(crate) struct Saved {
    pub(crate) id: String,
    pub(crate) header: Header,
    folder: PathBuf,
}

impl Saved {
    pub(super) fn open(folder: &Path) -> Result<Self> {
        let (path, id) = (folder.join(HEADER), folder.file_name().unwrap_or_default().to_string_lossy().into_owned());
        let bytes = fs::read(&path).map_err(|cause| Error::io("read", &path, &cause))?;
        let version = || serde_json::from_slice::<Value>(&bytes).ok().and_then(|header| header["version"].as_u64());
        let why = match serde_json::from_slice(&bytes) {
            Ok(header @ Header { version: FORMAT_VERSION, .. }) => {
                return Ok(Self { id, header, folder: folder.to_owned() });
            }
            _ if version() > Some(FORMAT_VERSION.into()) => "was written by a newer android-ctl",
            _ => "is damaged",
        };
        Err(Error::new(Code::Io, format!("the session {} {why}", quoted(&id))))
    }

    fn folders_for(cx: &Context) -> Result<Vec<PathBuf>> {
        cx.state_folder()
            .map_or_else(|| default_state_folder().map(|state| folders(&state)), |state| Ok(folders(state)))
    }

    /// An agent sees only the sessions of its own project.
    fn is_for(&self, cx: &Context) -> bool {
        let Header { project, by_agent, .. } = &self.header;
        !cx.policy().is_agent() || project.as_deref() == cx.project() && (project.is_some() || *by_agent)
    }

    /// What a rule keeps a caller from reading on the device, it does not get from a recording.
    fn admitted(self, cx: &Context) -> Result<Self> {
        let has_lines = !Series::Lines.parts(&self.folder).is_empty();
        let held = [
            ("logs", has_lines || self.header.traced),
            ("screen", self.header.traced),
            ("screenshot", self.header.traced),
        ];
        let catalog = cx.catalog();
        let is_held_back =
            |name| catalog.entry(name).is_ok_and(|entry| cx.policy().decide_on(entry.info) != Decision::Run);
        match held.into_iter().find(|(name, is_held)| *is_held && cx.policy().is_agent() && is_held_back(name)) {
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
        Ok(opened.filter(|saved| saved.as_ref().map_or(true, |saved| saved.is_for(cx))))
    }

    /// By its id, by the end of that, or as `last`.
    pub(crate) fn find(cx: &Context, id: Option<&str>) -> Result<Self> {
        Self::named(cx, id)?.admitted(cx)
    }

    fn named(cx: &Context, id: Option<&str>) -> Result<Self> {
        let Some(id) = id.map(|id| id.trim().to_lowercase()).filter(|id| id != "last") else {
            return Self::all(cx)?.next().ok_or_else(|| {
                Error::new(Code::NotFound, "no session has been saved")
                    .with_hint("`dev`, `run`, MCP connections and calls with `--trace` are recorded")
            })?;
        };
        let is_named = |folder: &PathBuf| folder.file_name().is_some_and(|name| name.to_string_lossy().ends_with(&id));
        let mut found = Self::folders_for(cx)?.into_iter().filter(is_named).map(|folder| Self::open(&folder));
        let mut next = || found.find(|saved| saved.as_ref().map_or(true, |saved| saved.is_for(cx)));
        match (next(), next()) {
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
    use std::time::SystemTime;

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
        let (running, long_ago) = (make("0"), SystemTime::now() - OLDEST * 2);
        fs4::FileExt::lock(&running).unwrap();
        (1..=MOST_SESSIONS).for_each(|number| drop(make(&format!("1{number:03}"))));
        assert_eq!((left().len(), &left()[MOST_SESSIONS - 2..]), (MOST_SESSIONS, &["1002", "0"].map(String::from)[..]));

        make("1198").set_len(LARGEST_TOTAL + 1).unwrap();
        make("1199").set_modified(long_ago).unwrap();
        assert_eq!(left(), ["1200", "0"]);
    }
}
