//! Looking at tasks, and cancelling them. None of this needs the device.

use std::time::Duration;

use android_ctl_support::{
    Wait,
    text::{barred, word},
};

use super::{Task, TaskState, TaskStore, store::TaskRecord};
use crate::{
    backend::Command,
    engine::{Context, Operation, operation},
    types::{Category, Change, Code, Error, Info, Listing, Outcome, Report, Result, Risk, Scope, Verification, record},
};

/// Longer than a worker gives a call to finish.
const CANCEL_LIMIT: Duration = Duration::from_secs(90);

const fn about(name: &'static str, risk: Risk, positional: usize) -> Info {
    Info::new(name, Category::Tasks, risk).positional(positional).scope(Scope::Host)
}

impl Report for Task {
    fn text(&self) -> String {
        let mut text = format!("task {} ({} on {}): {}", self.id, self.operation, word(&self.device), self.state);
        text.extend(
            self.progress.iter().filter(|_| self.state != TaskState::Done).map(|progress| format!(", {progress}")),
        );
        text.extend(
            self.processes_ended
                .map(|ended| if ended { "; its processes have ended" } else { "; its processes may still be running" }),
        );
        self.summary.iter().fold(text, |text, summary| format!("{text}\n{summary}"))
    }
}

pub(super) async fn wait_for_end(cx: &Context, id: &str, limit: Duration) -> Result<TaskRecord> {
    let (folder, wait) = (TaskStore::of(cx.device.options())?, Wait::up_to(limit));
    loop {
        let record = folder.find(id.trim())?;
        if record.task.state != TaskState::Running || cx.is_dry_run() || !wait.again().await {
            return Ok(record);
        }
    }
}

async fn read(cx: &Context, id: &str, limit: Duration) -> Result<TaskRecord> {
    let record = wait_for_end(cx, id, limit).await?;
    TaskStore::of(cx.device.options())?.check_may_read(&record, &cx.catalog()).map(|()| record)
}

operation! {
    /// Show a task's state, progress and result.
    ///
    /// Keywords: job status, progress.
    TaskStatus as task_status {
        /// The task.
        id: String,
    }
    optional {
        /// Wait up to this long for it to end.
        wait_ms: u32,
    }
}

impl Operation for TaskStatus {
    type Output = Task;
    const INFO: Info = about("task_status", Risk::Read, 1).keeps_to_apps();

    async fn run(self, cx: &Context) -> Result<Outcome<Task>> {
        Ok(Outcome::observed(read(cx, &self.id, Duration::from_millis(self.wait_ms.unwrap_or(0).into())).await?.task))
    }
}

operation! {
    /// Read what a task has printed: a command's output, log lines or test results.
    ///
    /// The last 256 KiB are kept.
    ///
    /// Keywords: job output.
    ReadTaskOutput as task_output {
        /// The task.
        id: String,
    }
    optional {
        /// The byte to start at. Default: so as to reach the end.
        offset: u32,
        /// How many bytes. Default: 16384.
        limit: u32,
    }
}

record! {
    /// Part of a task's output.
    TaskOutput {
        /// The text.
        text: String,
        /// How much, between the offset and this text, is not given.
        dropped_bytes: u64,
        /// The `offset` for what follows.
        next_offset: u64,
        /// Where the task stands.
        state: TaskState,
    }
}

impl Report for TaskOutput {
    fn text(&self) -> String {
        let dropped = if self.dropped_bytes > 0 {
            format!("{} bytes come before this\n", self.dropped_bytes)
        } else {
            String::new()
        };
        format!("{dropped}{}\n{}; next offset: {}", barred(&self.text), self.state, self.next_offset)
            .trim_start()
            .to_owned()
    }
}

impl Operation for ReadTaskOutput {
    type Output = TaskOutput;
    const INFO: Info = about("task_output", Risk::Read, 1).keeps_to_apps();

    async fn run(self, cx: &Context) -> Result<Outcome<TaskOutput>> {
        let (TaskRecord { task, output, .. }, limit) =
            (read(cx, &self.id, Duration::ZERO).await?, self.limit.unwrap_or(16 * 1024).max(4));
        let wanted = self.offset.map_or(output.end().saturating_sub(limit.into()), u64::from);
        let start = output.text.ceil_char_boundary(wanted.saturating_sub(output.dropped) as usize);
        let end = output.text.floor_char_boundary(start.saturating_add(limit as usize));
        let [from, next_offset] = [start, end].map(|at| output.dropped.saturating_add(at as u64));
        let dropped_bytes = from.saturating_sub(self.offset.unwrap_or(0).into());
        Ok(Outcome::observed(TaskOutput {
            text: output.text[start..end].to_owned(),
            dropped_bytes,
            next_offset,
            state: task.state,
        }))
    }
}

operation! {
    /// Cancel a task, and end its processes on the device.
    ///
    /// A recording, or a log that is being followed, ends with what it has. What a task has already changed stays so.
    ///
    /// Keywords: abort, stop task, cancel job.
    CancelTask as cancel_task {
        /// The task.
        id: String,
    }
}

impl Operation for CancelTask {
    type Output = Task;
    const INFO: Info = about("cancel_task", Risk::Interact, 1).keeps_to_apps();

    async fn run(self, cx: &Context) -> Result<Outcome<Task>> {
        let id = read(cx, &self.id, Duration::ZERO).await?.task.id;
        let change = Change::new(
            Risk::Interact,
            format!("cancel the task {id}"),
            vec![Command::new("android-ctl").args(["cancel-task", &id])],
        );
        cx.authorize(change)?.on_host(async { TaskStore::of(cx.device.options())?.files(&id).ask_to_stop() }).await?;
        match wait_for_end(cx, &id, CANCEL_LIMIT).await?.task {
            Task { state: TaskState::Running, .. } => {
                Err(Error::new(Code::NotApplied, "the task's worker does not answer"))
            }
            task if task.processes_ended == Some(false) => Ok(Outcome::new(Verification::StateUnreadable, task)),
            task => Ok(Outcome::new(Verification::StateReadBack, task)),
        }
    }
}

operation! {
    /// List the tasks that are running, and the last fifty that have ended, on every device.
    ///
    /// Keywords: jobs.
    ListTasks as list_tasks {}
}

impl Operation for ListTasks {
    type Output = Listing<Task>;
    const INFO: Info = about("list_tasks", Risk::Read, 0).keeps_to_apps();

    async fn run(self, cx: &Context) -> Result<Outcome<Self::Output>> {
        let folder = TaskStore::of(cx.device.options())?;
        let shown = folder.all().into_iter().filter(|record| folder.shows(record));
        let listed = Listing::all(shown.map(|record| Task { summary: None, result: None, ..record.task }).collect());
        let unreadable = folder.unreadable();
        let hint = unreadable.first().map(|why| format!("{} more cannot be read: {why}", unreadable.len()));
        Ok(Outcome { hint, ..Outcome::observed(listed) })
    }
}
