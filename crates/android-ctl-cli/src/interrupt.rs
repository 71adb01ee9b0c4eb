//! Being told to stop: Ctrl-C and, on Unix, what `timeout` and CI send, and a terminal that closes.

use android_ctl_core::{Code, Error, Result};

pub(crate) async fn signal() {
    #[cfg(unix)]
    {
        use tokio::signal::unix::{SignalKind, signal};
        if let [Ok(mut interrupt), Ok(mut terminate)] = [SignalKind::interrupt(), SignalKind::terminate()].map(signal) {
            let hang_up = async { heeds_hang_ups().await.then(|| signal(SignalKind::hangup()))?.ok()?.recv().await };
            tokio::select! { _ = interrupt.recv() => {}, _ = terminate.recv() => {}, Some(()) = hang_up => {} }
            return;
        }
    }
    if tokio::signal::ctrl_c().await.is_err() {
        std::future::pending().await
    }
}

/// Whether this is not under `nohup`, which a handler would defeat.
#[cfg(unix)]
async fn heeds_hang_ups() -> bool {
    use std::{io::IsTerminal, process::Command, sync::OnceLock, time::Duration};
    static HEEDS: OnceLock<bool> = OnceLock::new();
    if std::io::stderr().is_terminal() {
        return true;
    }
    // Most calls have ended by then, and need not pay for a process.
    if HEEDS.get().is_none() {
        tokio::time::sleep(Duration::from_millis(100)).await;
    }
    // A child inherits a signal that is ignored, and asking the kernel would take `unsafe`.
    *HEEDS.get_or_init(|| {
        Command::new("sh").args(["-c", "kill -HUP $$"]).output().is_ok_and(|ended| !ended.status.success())
    })
}

pub(crate) async fn interruptible<T>(work: impl Future<Output = Result<T>>) -> Result<T> {
    tokio::select! {
        result = work => result,
        () = signal() => Err(Error::new(Code::Cancelled, "interrupted")),
    }
}
