//! Tasks as files, so that any process can look at them. A task runs for as long as its worker holds its lock.

use std::{
    fs,
    path::{Path, PathBuf},
};

use android_ctl_support::{FileLock, JsonFile, text::excerpt};
use serde::{Deserialize, Serialize};
use serde_json::Value;

use super::{Shell, tail::Tail};
use crate::{
    engine::{Catalog, Operation, Options},
    types::{Code, Error, Result, choice, record},
};

const RECORD: &str = "task.json";
const MOST_ENDED: usize = 50;

choice! {
    /// Where a task stands.
    TaskState {
        /// It has not ended.
        Running,
        /// Its operation gave an outcome, which may or may not be verified.
        Done,
        /// Its operation gave an error.
        Failed,
        /// It was cancelled.
        Cancelled,
        /// The process that ran it ended first.
        Lost,
    }
}

record! {
    /// An operation that runs, or ran, in the background.
    #[derive(Deserialize)]
    Task {
        /// Names it to the other task operations.
        id: String,
        /// The device's serial.
        device: String,
        /// The operation's name.
        operation: String,
        /// Where it stands.
        state: TaskState,
        /// When it was submitted, in UTC.
        started: String,
        /// How far it has come.
        progress: Option<String>,
        /// After cancelling, whether its processes were seen to be gone from the device, if it had any.
        processes_ended: Option<bool>,
        /// The operation's result, as text.
        summary: Option<String>,
        /// The operation's envelope.
        result: Option<Value>,
    }
}

#[derive(Serialize, Deserialize)]
pub(super) struct TaskRecord {
    pub(super) task: Task,
    pub(super) by_agent: bool,
    /// The apps that its caller was kept to.
    pub(super) apps: Option<Vec<String>>,
    #[serde(default)]
    pub(super) project: Option<PathBuf>,
    /// The operations that its caller could not use freely, and whose results it therefore cannot have.
    #[serde(default)]
    pub(super) held_back: Vec<String>,
    pub(super) output: Tail,
}

/// The tasks of every device, as one caller may see them.
pub(super) struct TaskStore {
    path: PathBuf,
    caller: crate::policy::Policy,
    project: Option<PathBuf>,
}

/// One task's files.
#[derive(Clone, Serialize, Deserialize)]
pub(super) struct TaskFiles(PathBuf);

impl TaskStore {
    pub(super) fn of(options: &Options) -> Result<Self> {
        let path = match &options.state_folder {
            Some(state) => state.join("tasks"),
            None => options.background.scratch_folder()?.to_owned(),
        };
        Ok(Self { path, caller: options.policy.clone(), project: options.config.project().map(Path::to_owned) })
    }

    pub(super) fn files(&self, id: &str) -> TaskFiles {
        TaskFiles(self.path.join(id))
    }

    /// Held while a task is counted and started.
    pub(super) async fn lock(&self) -> Result<FileLock> {
        Ok(FileLock::acquire(&self.path.join("desk")).await?)
    }

    /// Every task, oldest first. One whose file is damaged hides no other.
    pub(super) fn all(&self) -> Vec<TaskRecord> {
        let entries = fs::read_dir(&self.path).into_iter().flatten().flatten();
        let mut records: Vec<_> = entries.filter_map(|entry| TaskFiles(entry.path()).read().ok()?).collect();
        // Several can start within one second.
        let created = |id: &str| fs::metadata(self.files(id).0).and_then(|folder| folder.created()).ok();
        records.sort_by_cached_key(|record| (record.task.started.clone(), created(&record.task.id)));
        records
    }

    /// Why some tasks are missing from [`all`](Self::all).
    pub(super) fn unreadable(&self) -> Vec<Error> {
        let entries = fs::read_dir(&self.path).into_iter().flatten().flatten().filter(|entry| entry.path().is_dir());
        entries.filter_map(|entry| TaskFiles(entry.path()).read().err()).collect()
    }

    /// The names of the operations that the caller cannot use freely.
    pub(super) fn held_back(&self, catalog: &Catalog) -> Vec<String> {
        let operations = catalog.infos();
        let held = operations.filter(|info| self.caller.admit(*info).is_err() || self.caller.raises(*info));
        held.map(|info| info.name.to_owned()).collect()
    }

    /// What a rule keeps a caller from doing, it does not get from another's task.
    pub(super) fn check_may_read(&self, record: &TaskRecord, catalog: &Catalog) -> Result<()> {
        let operation = &record.task.operation;
        // Such a task can stand in for any operation that its own caller could use.
        let is_open_ended = catalog.entry(operation).map_or(true, |entry| entry.info.open_ended);
        // Rules limit only an agent's shell commands, so a person could run the same command again.
        let is_open_ended = is_open_ended && (self.caller.is_agent() || operation != Shell::INFO.name);
        let mut stricter = self.held_back(catalog).into_iter().filter(|name| !record.held_back.contains(name));
        match stricter.find(|name| name == operation || is_open_ended) {
            Some(name) => Err(Error::new(
                Code::Denied,
                format!("the user's rules hold back {name}, whose results this task may have"),
            )),
            None => Ok(()),
        }
    }

    /// An agent sees only the tasks of its project's agents, and a caller that is kept to some apps only tasks that were too.
    pub(super) fn shows(&self, record: &TaskRecord) -> bool {
        let is_in_scope = record.apps.as_ref().is_some_and(|apps| apps.iter().all(|app| self.caller.reaches(app)));
        (record.by_agent && record.project == self.project || !self.caller.is_agent())
            && (is_in_scope || self.caller.apps().is_none())
    }

    pub(super) fn find(&self, id: &str) -> Result<TaskRecord> {
        let is_id = !id.is_empty() && id.bytes().all(|byte| byte.is_ascii_hexdigit());
        let record = if is_id { self.files(id).read()? } else { None };
        let missing = || {
            Error::new(Code::NotFound, format!("there is no task {}", excerpt(id))).with_hint("list_tasks gives them")
        };
        record.filter(|record| self.shows(record)).ok_or_else(missing)
    }

    pub(super) fn forget_oldest(&self, records: &[TaskRecord]) {
        let ended = records.iter().rev().filter(|record| record.task.state != TaskState::Running);
        for record in ended.skip(MOST_ENDED) {
            self.files(&record.task.id).remove();
        }
    }
}

impl TaskFiles {
    fn lock_file(&self) -> PathBuf {
        self.0.join("lock")
    }

    fn record(&self) -> JsonFile<TaskRecord> {
        JsonFile::new(self.0.join(RECORD))
    }

    pub(super) async fn occupy(&self) -> Result<FileLock> {
        Ok(FileLock::acquire(&self.lock_file()).await?)
    }

    pub(super) fn read(&self) -> Result<Option<TaskRecord>> {
        // Asked first: a worker writes its last word before it lets go.
        let had_a_worker = FileLock::is_held(&self.lock_file());
        let Some(mut record) = self.record().load()? else { return Ok(None) };
        // Asked again, since it may have started between the two looks.
        if record.task.state == TaskState::Running && !had_a_worker && !FileLock::is_held(&self.lock_file()) {
            record.task.state = TaskState::Lost;
        }
        Ok(Some(record))
    }

    pub(super) fn write(&self, record: &TaskRecord) -> Result<()> {
        Ok(self.record().save(record)?)
    }

    /// A worker in another process has no way to say that it cannot write.
    pub(super) fn check_has_room(&self, record: &TaskRecord) -> Result<()> {
        let written = JsonFile::new(self.0.join("trial.json")).save(record);
        self.remove();
        Ok(written?)
    }

    pub(super) fn ask_to_stop(&self) -> Result<()> {
        fs::write(self.0.join("cancel"), "").map_err(|cause| Error::io("write in", &self.0, &cause))
    }

    pub(super) fn is_asked_to_stop(&self) -> bool {
        self.0.join("cancel").exists()
    }

    fn remove(&self) {
        _ = fs::remove_dir_all(&self.0);
    }
}
