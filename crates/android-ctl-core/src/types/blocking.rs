//! Keeping long work off the runtime's threads.

use super::{Code, Error, Result};

/// Does work that would hold up other calls, such as parsing a large file, on a thread of its own.
pub async fn blocking<T: Send + 'static>(work: impl FnOnce() -> Result<T> + Send + 'static) -> Result<T> {
    let ended = tokio::task::spawn_blocking(work).await;
    ended.map_err(|cause| Error::new(Code::Cancelled, format!("work on another thread did not finish: {cause}")))?
}
