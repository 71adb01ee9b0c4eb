//! A session that stays open while many short processes add their calls to it.

use std::{
    fs::{self, File},
    io,
    path::{Path, PathBuf},
    time::{Duration, SystemTime},
};

use android_ctl_core::{Error, Result};

use super::{EventData, Recorder, SavedSession, SavedStep, folder, secrets::SharedSecrets};

/// A recording that was forgotten must not keep all that is typed from then on.
const LONGEST_PAUSE: Duration = Duration::from_secs(60 * 60);
/// In the sessions' folder. It has an empty file for each open session, which every call touches.
const MARKS: &str = "open";

/// A saved session that the commands of one project add to, until it is ended or has had no call for an hour.
pub struct OpenSession {
    state_folder: PathBuf,
    saved: SavedSession,
}

fn mark_of(folder: &Path) -> PathBuf {
    folder.with_file_name(MARKS).join(folder.file_name().unwrap_or_default())
}

pub(super) fn is_open(folder: &Path) -> bool {
    let touched = mark_of(folder).metadata().and_then(|mark| mark.modified());
    touched.is_ok_and(|time| time.elapsed().unwrap_or_default() < LONGEST_PAUSE)
}

pub(super) fn close(folder: &Path) -> io::Result<()> {
    fs::remove_file(mark_of(folder))
}

pub(super) fn keep_open(folder: &Path) {
    _ = File::options().write(true).open(mark_of(folder)).and_then(|mark| mark.set_modified(SystemTime::now()));
}

impl OpenSession {
    /// Creates the session that `recorder` describes, and leaves it open. Returns its id.
    pub fn start(recorder: &Recorder) -> Result<String> {
        let folder = recorder.create_and_leave()?;
        let mark = mark_of(&folder);
        let created = fs::create_dir_all(folder.with_file_name(MARKS)).and_then(|()| File::create(&mark));
        created.map_err(|cause| Error::io("write", &mark, &cause))?;
        Ok(SavedSession::open(&folder)?.id)
    }

    /// Every open session. Usually there is none, and finding that out is quick.
    pub fn all(state_folder: &Path) -> Vec<Self> {
        let root = folder::root(state_folder);
        let mut all = Vec::new();
        for mark in fs::read_dir(root.join(MARKS)).into_iter().flatten().flatten() {
            let folder = root.join(mark.file_name());
            match SavedSession::open(&folder).ok().filter(|_| is_open(&folder)) {
                Some(saved) => all.push(Self { state_folder: state_folder.to_owned(), saved }),
                None => _ = fs::remove_file(mark.path()),
            }
        }
        all
    }

    /// Its id.
    pub fn id(&self) -> &str {
        &self.saved.id
    }

    /// The project that it was started in.
    pub fn project(&self) -> Option<&Path> {
        self.saved.header.project.as_deref()
    }

    /// Whether it keeps pictures and the screen's text.
    pub fn is_traced(&self) -> bool {
        self.saved.header.traced
    }

    /// An observer that adds to it. Finishing that leaves the session open.
    ///
    /// At the session's first secret, `start_keeper` gets a folder, for which it must have
    /// [`keep_secrets`](super::keep_secrets) run in a process that outlives this one.
    pub fn recorder(&self, start_keeper: impl Fn(&Path) -> io::Result<()> + Send + 'static) -> Recorder {
        let secrets = SharedSecrets::new(&self.saved.folder, Box::new(start_keeper));
        Recorder::joining(&self.state_folder, &self.saved, Some(secrets))
    }

    fn add(&self, data: EventData) -> Result<()> {
        Recorder::joining(&self.state_folder, &self.saved, None).add_and_finish(data)
    }

    /// Notes that a command has used the device whose steps are in another session.
    pub fn note_gap(&self, command: &str) -> Result<()> {
        let operation = command.to_owned();
        let verdict = "in a session of its own".to_owned();
        let step = SavedStep { operation, verdict, had_effect: true, ..SavedStep::default() };
        self.add(EventData::Step(Box::new(step)))
    }

    /// Ends it.
    pub fn end(self) -> Result<()> {
        close(&self.saved.folder).map_err(|cause| Error::io("delete", &mark_of(&self.saved.folder), &cause))?;
        self.add(EventData::End { failure: None, stopped: false })
    }
}
