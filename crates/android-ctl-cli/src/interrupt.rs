//! Being told to stop: Ctrl-C and, on Unix, what `timeout` and CI send, and a terminal that closes.

use android_ctl_core::{Code, Error, Result};

pub(crate) async fn signal() {
    #[cfg(unix)]
    {
        use tokio::signal::unix::{SignalKind, signal};
        if let [Ok(mut interrupt), Ok(mut terminate)] = [SignalKind::interrupt(), SignalKind::terminate()].map(signal) {
            // Under `nohup`, which a handler would defeat, stderr is no terminal.
            let is_in_a_terminal = std::io::IsTerminal::is_terminal(&std::io::stderr());
            let hang_up = async { is_in_a_terminal.then(|| signal(SignalKind::hangup()))?.ok()?.recv().await };
            tokio::select! { _ = interrupt.recv() => {}, _ = terminate.recv() => {}, Some(()) = hang_up => {} }
            return;
        }
    }
    if tokio::signal::ctrl_c().await.is_err() {
        std::future::pending().await
    }
}

pub(crate) async fn interruptible<T>(work: impl Future<Output = Result<T>>) -> Result<T> {
    tokio::select! {
        result = work => result,
        () = signal() => Err(Error::new(Code::Cancelled, "interrupted")),
    }
}
