//! Work that outlives a call, and ends with its session.

use std::{
    path::Path,
    sync::{Arc, Mutex, OnceLock},
};

use android_ctl_support::locked;
use tempfile::TempDir;
use tokio::task::JoinSet;

use crate::types::{Error, Result};

/// Clones share the work and the folder.
#[derive(Clone, Default)]
pub(crate) struct Background {
    running: Arc<Mutex<JoinSet<Result<()>>>>,
    scratch: Arc<OnceLock<TempDir>>,
}

impl Background {
    pub(crate) fn spawn(&self, work: impl Future<Output = Result<()>> + Send + 'static) {
        let mut running = locked(&self.running);
        while running.try_join_next().is_some() {}
        running.spawn(work);
    }

    pub(crate) async fn end_all(&self) {
        let mut running = std::mem::take(&mut *locked(&self.running));
        running.shutdown().await;
    }

    /// A temporary folder, for when there is no state folder.
    pub(crate) fn scratch_folder(&self) -> Result<&Path> {
        let made = tempfile::tempdir().map_err(|cause| Error::io("write in", &std::env::temp_dir(), &cause))?;
        Ok(self.scratch.get_or_init(|| made).path())
    }
}
