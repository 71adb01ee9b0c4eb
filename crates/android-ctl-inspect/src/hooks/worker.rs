//! Staying attached to one process, and keeping its hooks as they are wanted.

use std::{
    sync::{Arc, Mutex},
    time::Duration,
};

use android_ctl_core::{Result, debugger::Debuggee};
use android_ctl_support::locked;
use tokio::sync::watch;

use super::{arming::Traces, records::RecordLog, saved::SavedHook, status::ProcessStatus};
use crate::{app_folder::POLL_INTERVAL, background::Task, java::Process};

pub(super) const RETRY_DELAY: Duration = Duration::from_secs(1);

/// The hooks that are on, and their revision.
pub(super) type WantedHooks = (u64, Vec<SavedHook>);

/// What a worker shares with the keeper.
#[derive(Default)]
pub(super) struct WorkerState {
    pub(super) status: ProcessStatus,
    pub(super) process: Option<Arc<Process>>,
}

pub(super) struct ProcessWorker {
    pub(super) app: Arc<Debuggee>,
    pub(super) process: (u32, String),
    pub(super) wanted: watch::Receiver<WantedHooks>,
    pub(super) records: RecordLog,
    pub(super) state: Arc<Mutex<WorkerState>>,
}

impl ProcessWorker {
    /// Attaches again after each failure, since Android may unfreeze the process, or its other debugger may leave.
    pub(super) async fn run(mut self) {
        loop {
            let revision = self.wanted.borrow_and_update().0;
            let problem = self.run_attached().await.err().map(Into::into);
            let status = ProcessStatus { name: self.process.1.clone(), revision, problem, ..ProcessStatus::default() };
            *locked(&self.state) = WorkerState { status, process: None };
            _ = tokio::time::timeout(RETRY_DELAY, self.wanted.changed()).await;
        }
    }

    async fn run_attached(&mut self) -> Result<()> {
        // Declared first so that it is dropped after the attachment. While attached, dropping a trace could wait for
        // this thread.
        let mut traces = Traces::default();
        let (attachment, process) = Process::attach(self.app.clone(), self.process.clone()).await?;
        locked(&self.state).process = Some(process.clone());
        loop {
            let (revision, hooks) = self.wanted.borrow_and_update().clone();
            let process = process.clone();
            let records = self.records.clone();
            let mut moved = std::mem::take(&mut traces);
            let syncing =
                move || moved.sync(&process, &hooks, &records).map(|()| (moved, process.vm.invoking_threads()));
            let threads_inside;
            (traces, threads_inside) = Task::blocking(syncing)?.result().await??;
            while !self.wanted.has_changed().unwrap_or(false) {
                locked(&self.state).status = ProcessStatus {
                    name: self.process.1.clone(),
                    revision,
                    problem: None,
                    hooks: traces.armings(),
                    threads_inside: threads_inside.clone(),
                };
                if tokio::time::timeout(POLL_INTERVAL, attachment.closed()).await.is_ok() {
                    return Ok(());
                }
            }
        }
    }
}
