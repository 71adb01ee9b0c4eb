//! Staying attached to one process, and keeping its hooks as they are wanted.

use std::{
    collections::BTreeMap,
    sync::{Arc, Mutex},
    time::Duration,
};

use android_ctl_core::{Result, debugger::Debuggee};
use android_ctl_support::locked;
use tokio::sync::watch;

use super::{arming::Traces, records::Journal, saved::Saved, status::ProcessStatus};
use crate::{
    background::Task,
    java::Process,
    place::{self, TICK},
};

pub(super) const BEFORE_RETRY: Duration = Duration::from_secs(1);

/// The hooks that are on, and their revision.
pub(super) type Wanted = (u64, Vec<Saved>);

#[derive(Default)]
pub(super) struct News {
    pub(super) status: ProcessStatus,
    pub(super) process: Option<Arc<Process>>,
}

pub(super) struct Attendant {
    pub(super) app: Arc<Debuggee>,
    pub(super) process: (u32, String),
    pub(super) wanted: watch::Receiver<Wanted>,
    pub(super) journal: Journal,
    pub(super) news: Arc<Mutex<News>>,
}

impl Attendant {
    /// It tries again for as long as the process lives: it may thaw, or lose its other debugger.
    pub(super) async fn attend(mut self) {
        loop {
            let revision = self.wanted.borrow_and_update().0;
            let problem = self.attend_once().await.err().map(Into::into);
            let status = ProcessStatus { name: self.process.1.clone(), revision, problem, hooks: BTreeMap::new() };
            *locked(&self.news) = News { status, process: None };
            _ = tokio::time::timeout(BEFORE_RETRY, self.wanted.changed()).await;
        }
    }

    async fn attend_once(&mut self) -> Result<()> {
        // Dropped after the attachment, since while that lasts they could wait for this thread.
        let mut traces = Traces::default();
        let (attachment, process) = place::attach(self.app.clone(), self.process.clone()).await?;
        locked(&self.news).process = Some(process.clone());
        loop {
            let ((revision, hooks), process, journal) =
                (self.wanted.borrow_and_update().clone(), process.clone(), self.journal.clone());
            let mut moved = std::mem::take(&mut traces);
            traces =
                Task::blocking(move || moved.match_up(&process, &hooks, &journal).map(|()| moved))?.result().await??;
            while !self.wanted.has_changed().unwrap_or(false) {
                locked(&self.news).status =
                    ProcessStatus { name: self.process.1.clone(), revision, problem: None, hooks: traces.armings() };
                if tokio::time::timeout(TICK, attachment.closed()).await.is_ok() {
                    return Ok(());
                }
            }
        }
    }
}
