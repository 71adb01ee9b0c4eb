//! Being told to stop: Ctrl-C and, on Unix, what `timeout` and CI send, and a terminal that closes.

use android_ctl_core::{Code, Error, Result};

pub(crate) async fn signal() {
    #[cfg(unix)]
    {
        use tokio::signal::unix::{SignalKind, signal};
        if let Ok(mut interrupt) = signal(SignalKind::interrupt())
            && let Ok(mut terminate) = signal(SignalKind::terminate())
        {
            let hang_up = async {
                if !should_handle_hangup().await {
                    return None;
                }
                signal(SignalKind::hangup()).ok()?.recv().await
            };
            tokio::select! { _ = interrupt.recv() => {}, _ = terminate.recv() => {}, Some(()) = hang_up => {} }
            return;
        }
    }
    if tokio::signal::ctrl_c().await.is_err() {
        std::future::pending().await
    }
}

/// False under `nohup`, where a handler would undo the ignoring of SIGHUP.
#[cfg(unix)]
async fn should_handle_hangup() -> bool {
    use std::{io::IsTerminal, time::Duration};

    use android_ctl_support::HostProgram;
    use tokio::sync::OnceCell;

    static IS_FATAL: OnceCell<bool> = OnceCell::const_new();
    if std::io::stderr().is_terminal() {
        return true;
    }
    // Most calls have ended by then, and need not pay for a process.
    if !IS_FATAL.initialized() {
        tokio::time::sleep(Duration::from_millis(100)).await;
    }
    // A child inherits a signal that is ignored, and asking the kernel would take `unsafe`.
    let kills_a_child = async || {
        let ended = HostProgram::new("sh").args(["-c", "kill -HUP $$"]).run().await;
        ended.is_ok_and(|ended| !ended.status.success())
    };
    *IS_FATAL.get_or_init(kills_a_child).await
}

pub(crate) async fn interruptible<T>(work: impl Future<Output = Result<T>>) -> Result<T> {
    tokio::select! {
        result = work => result,
        () = signal() => Err(Error::new(Code::Cancelled, "interrupted")),
    }
}
