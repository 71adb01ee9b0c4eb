//! Carrying out a task, in this process or in one of its own.

use std::{
    ffi::OsString,
    io::Write,
    path::PathBuf,
    process::{Command as HostCommand, Stdio},
    sync::Arc,
    time::Duration,
};

use android_ctl_support::{HostProgram, Wait, platform, redact::Redactor, text::word};
use serde::{Deserialize, Serialize};
use serde_json::Value;
use tokio::time::Instant;

use super::store::{TaskFiles, TaskRecord, TaskState};
use crate::{
    android::ps,
    engine::{
        Caller, Catalog, Context, Envelope, Invocation, News, Operation, Options, Origin, RunOptions, Running, Session,
        Standing,
    },
    types::{Code, Error, Plan, Result},
};

const KEPT_OUTPUT: usize = 256 * 1024;
const MOST_PROCESSES: usize = 500;
const TICK: Duration = Duration::from_millis(100);
/// For a recording to be closed and fetched.
const FINISHING_TIME: Duration = Duration::from_secs(60);

/// A task that has passed the gate and has yet to run. It can be serialised for another process of this version.
#[derive(Serialize, Deserialize)]
pub struct Job {
    #[serde(rename = "slot")]
    pub(super) files: TaskFiles,
    pub(super) record: TaskRecord,
    pub(super) arguments: Value,
    pub(super) approved: Option<Plan>,
    pub(super) timeout: Option<Duration>,
    /// For a task in this process, the backend that its client has chosen.
    #[serde(skip)]
    pub(super) standing: Option<Standing>,
}

/// A way to have a [`Job`] run somewhere else.
pub trait Launcher: Send + Sync + 'static {
    /// Sees to it that [`Job::run`] is called, and returns at once.
    fn launch(&self, job: Job) -> Result<()>;
}

impl Options {
    /// Sets where tasks run. By default they run in this process, and end with it.
    #[must_use]
    pub fn launcher(mut self, launcher: impl Launcher) -> Self {
        self.extensions.insert::<Box<dyn Launcher>>(Arc::new(Box::new(launcher)));
        self
    }

    pub(super) fn chosen_launcher(&self) -> Option<Arc<Box<dyn Launcher>>> {
        self.extensions.get()
    }
}

/// Runs each job in a process that outlives this one. The program gets the job as JSON on its input.
pub struct Detached {
    program: PathBuf,
    arguments: Vec<OsString>,
}

impl Detached {
    /// The program must read a [`Job`], and run it in a session like the one that submitted it.
    pub fn new(program: impl Into<PathBuf>, arguments: Vec<OsString>) -> Self {
        Self { program: program.into(), arguments }
    }

    /// The program as a command whose process outlives this one, and does not hear this terminal's Ctrl-C.
    pub fn command(&self) -> HostCommand {
        let mut command = HostCommand::new(&self.program);
        platform::detach(&mut command).args(&self.arguments);
        command
    }
}

impl Launcher for Detached {
    fn launch(&self, job: Job) -> Result<()> {
        let program = HostProgram::new(&self.program).args(&self.arguments).stdin(Stdio::piped());
        let started = program.detach().and_then(|child| {
            let mut input = child.stdin.ok_or(std::io::ErrorKind::BrokenPipe)?;
            input.write_all(&serde_json::to_vec(&job)?)
        });
        started.map_err(|cause| Error::io("run", &self.program, &cause))
    }
}

impl Job {
    /// The name of its operation.
    pub fn operation(&self) -> &str {
        &self.record.task.operation
    }

    /// Runs the operation through the session's gate, keeping its progress and result where the task operations look.
    pub async fn run(self, catalog: &Catalog, session: &Session) -> Result<()> {
        let Self { files, mut record, arguments, approved, timeout, standing } = self;
        let redactor = &session.options().redactor;
        let _lock = files.occupy().await?;
        files.write(&record)?;
        let (operation, serial) = (record.task.operation.clone(), record.task.device.clone());
        let mark = format!("android-ctl-task-{}", record.task.id);
        let mut running = Running::new(|watcher| async {
            if session.device().await.is_ok_and(|device| device.identity().device != serial) {
                return Error::new(Code::NoDevice, format!("{} is no longer the chosen device", word(&serial))).into();
            }
            let invocation = Invocation {
                caller: Caller { standing, process_tag: Some(mark.clone()), ..Caller::default() },
                options: RunOptions { timeout, watcher: Some(watcher), ..RunOptions::default() },
                origin: Origin::Task(approved),
            };
            catalog.call_with(session, &operation, arguments, invocation).await
        });
        if follow(&mut running, &files, &mut record, redactor).await? {
            record.end_with(&running.outcome().await, redactor);
            session.tidied().await;
        } else {
            let cx =
                session.device().await.map(|device| Context::standalone(device.clone(), super::CancelTask::INFO)).ok();
            let pids = async { processes(cx.as_ref()?, &mark).await }.await;
            drop(running);
            session.tidied().await;
            record.task.state = TaskState::Cancelled;
            record.task.processes_ended = match cx.zip(pids) {
                Some((_, pids)) if pids.is_empty() => None,
                Some((cx, pids)) => Some(have_ended(&cx, &pids).await),
                None => Some(false),
            };
        }
        files.write(&record)
    }
}

/// Records updates until the call ends, or has to be dropped. Returns whether it ended.
async fn follow(
    running: &mut Running<'_, Envelope>,
    files: &TaskFiles,
    record: &mut TaskRecord,
    redactor: &Redactor,
) -> Result<bool> {
    // A secret can be split between two pieces of output, so a line waits for its end, or for a pause.
    let mut unfinished = String::new();
    let keep = |record: &mut TaskRecord, text: &str| record.output.push(&redactor.text(text), KEPT_OUTPUT);
    let (mut ticks, mut has_news, mut give_up) = (tokio::time::interval(TICK), false, None);
    loop {
        tokio::select! {
            update = running.next() => {
                match update.map(|update| update.news) {
                    None => {
                        keep(record, &unfinished);
                        return Ok(true);
                    }
                    Some(news @ News::Progress { .. }) => record.task.progress = Some(news.text().trim_end().to_owned()),
                    Some(News::Output { text, .. }) => {
                        unfinished += &text;
                        let lines = unfinished.rfind('\n').map_or(0, |end| end + 1);
                        let ready = if unfinished.len() > KEPT_OUTPUT { unfinished.len() } else { lines };
                        keep(record, unfinished.drain(..ready).as_str());
                    }
                    Some(news) => keep(record, &news.text()),
                }
                has_news = true;
            }
            _ = ticks.tick() => {
                let has_paused = !has_news && !unfinished.is_empty();
                if has_paused {
                    keep(record, &std::mem::take(&mut unfinished));
                }
                if std::mem::take(&mut has_news) || has_paused {
                    record.output.cut(KEPT_OUTPUT);
                    files.write(record)?;
                }
                if files.is_asked_to_stop() && (!running.finish() || Instant::now() > *give_up.get_or_insert(Instant::now() + FINISHING_TIME)) {
                    keep(record, &unfinished);
                    return Ok(false);
                }
            }
        }
    }
}

impl TaskRecord {
    fn end_with(&mut self, envelope: &Envelope, redactor: &Redactor) {
        self.output.cut(KEPT_OUTPUT);
        self.task.state = if envelope.result().is_ok() { TaskState::Done } else { TaskState::Failed };
        // What was printed is in the output.
        self.task.summary = Some(redactor.text(envelope.closing().unwrap_or(envelope.text())));
        self.task.result = serde_json::to_value(envelope).ok().map(|result| redactor.json(&result));
    }
}

/// The processes that carry the mark, and all below them. `None` when the device cannot say.
async fn processes(cx: &Context, mark: &str) -> Option<Vec<u32>> {
    let (mut all, mut search) = (Vec::new(), ps::search(mark));
    loop {
        let mut found = ps::found(&cx.query([search]).await.ok()?[0])?;
        found.retain(|pid| !all.contains(pid));
        if found.is_empty() || all.len() > MOST_PROCESSES {
            return Some(all);
        }
        search = ps::search_children(&found);
        all.extend(found);
    }
}

async fn have_ended(cx: &Context, pids: &[u32]) -> bool {
    let (wait, probes) = (Wait::up_to(Duration::from_secs(3)), pids.iter().copied().map(ps::probe).collect::<Vec<_>>());
    loop {
        let are_gone = cx
            .query_all(&probes)
            .await
            .is_ok_and(|outputs| outputs.iter().all(|output| output.stderr.contains("No such file")));
        if are_gone || !wait.again().await {
            return are_gone;
        }
    }
}
