//! This crate's own tokio runtime. JDWP runs on it, so an app's thread is resumed even while the caller's runtime is idle.

use std::sync::LazyLock;

use android_ctl_core::{Code, Error, Result};
use tokio::{
    runtime::{Builder, Runtime},
    task::JoinHandle,
};

pub(crate) fn runtime() -> Result<&'static Runtime> {
    static RUNTIME: LazyLock<std::io::Result<Runtime>> =
        LazyLock::new(|| Builder::new_multi_thread().worker_threads(1).thread_name("inspect").enable_all().build());
    RUNTIME.as_ref().map_err(|cause| Error::new(Code::Io, format!("cannot start a thread: {cause}")))
}

/// A task that is aborted when this is dropped. Blocking work cannot be aborted, and runs to its end.
pub(crate) struct Task<T>(JoinHandle<T>);

impl<T: Send + 'static> Task<T> {
    pub(crate) fn start(work: impl Future<Output = T> + Send + 'static) -> Result<Self> {
        Ok(Self(runtime()?.spawn(work)))
    }

    pub(crate) fn blocking(work: impl FnOnce() -> T + Send + 'static) -> Result<Self> {
        Ok(Self(runtime()?.spawn_blocking(work)))
    }

    pub(crate) fn has_ended(&self) -> bool {
        self.0.is_finished()
    }

    pub(crate) async fn result(mut self) -> Result<T> {
        (&mut self.0).await.map_err(|cause| Error::new(Code::Cancelled, format!("work did not finish: {cause}")))
    }
}

impl<T> Drop for Task<T> {
    fn drop(&mut self) {
        self.0.abort();
    }
}

/// Runs a future to its end. Call it only on a thread that may block.
pub(crate) fn wait<T>(work: impl Future<Output = Result<T>>) -> Result<T> {
    runtime()?.block_on(work)
}
