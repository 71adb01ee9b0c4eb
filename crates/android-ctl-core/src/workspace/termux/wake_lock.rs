//! Keeping Android from freezing Termux.

use std::{
    io,
    path::{Path, PathBuf},
    time::Duration,
};

use android_ctl_support::{HostProgram, text::excerpt};

use crate::{
    transport::Termux,
    types::{Code, Error, Result},
};

const TIMEOUT: Duration = Duration::from_secs(15);

/// Termux's wake lock, which is released when this is dropped.
///
/// Termux has one lock and does not count its holders, so releasing it releases it for every program.
#[derive(Debug)]
#[must_use = "the lock is released when this is dropped"]
pub struct WakeLock {
    unlock: Option<PathBuf>,
}

impl WakeLock {
    /// Asks Termux to take the lock. `None` when this is not Termux.
    pub async fn acquire() -> Result<Option<Self>> {
        let Some(termux) = Termux::find() else { return Ok(None) };
        Self::acquire_in(&termux).await.map(Some)
    }

    async fn acquire_in(termux: &Termux) -> Result<Self> {
        run(&termux.programs().join("termux-wake-lock")).await?;
        Ok(Self { unlock: Some(termux.programs().join("termux-wake-unlock")) })
    }

    /// Releases it, and waits until Termux has been told.
    pub async fn release(mut self) -> Result<()> {
        match self.unlock.take() {
            Some(program) => run(&program).await,
            None => Ok(()),
        }
    }
}

impl Drop for WakeLock {
    fn drop(&mut self) {
        if let Some(program) = self.unlock.take()
            && let Ok(mut child) = HostProgram::new(program).without_secrets().detach()
        {
            _ = std::thread::Builder::new().spawn(move || child.wait());
        }
    }
}

async fn run(program: &Path) -> Result<()> {
    // In its own group, so that a second Ctrl-C cannot interrupt the release of the lock.
    let failure = match HostProgram::new(program).in_own_group().run_within(TIMEOUT).await {
        Ok(output) => {
            let printed = String::from_utf8_lossy(&output.stderr);
            // These scripts exit with 0 after saying that they failed.
            if output.status.success() && !printed.contains("Failed") {
                return Ok(());
            }
            excerpt(&printed)
        }
        Err(cause) if cause.kind() == io::ErrorKind::TimedOut => "it hangs".to_owned(),
        Err(cause) => cause.to_string(),
    };
    let name = program.file_name().unwrap_or_default().display();
    Err(Error::new(Code::CommandFailed, format!("{name} failed: {failure}"))
        .with_hint("run `pkg install termux-tools`, or use the button in Termux's notification"))
}

#[cfg(test)]
#[cfg(unix)]
mod tests {
    use super::*;

    #[tokio::test]
    async fn the_lock_is_released_once_whether_asked_or_dropped() {
        let folder = tempfile::tempdir().unwrap();
        let scripts = [("termux-wake-lock", "printf + >>log"), ("termux-wake-unlock", "printf - >>log")];
        let termux = Termux::with_programs(folder.path(), &scripts);
        let log = || std::fs::read_to_string(folder.path().join("log")).unwrap();
        WakeLock::acquire_in(&termux).await.unwrap().release().await.unwrap();
        let lock = WakeLock::acquire_in(&termux).await.unwrap();
        assert_eq!(log(), "+-+");
        drop(lock);
        let wait = android_ctl_support::Wait::up_to(Duration::from_secs(60));
        while log().len() < 4 && wait.again().await {}
        assert_eq!(log(), "+-+-");
    }

    #[tokio::test]
    async fn a_failure_is_an_error_even_with_exit_code_0() {
        let folder = tempfile::tempdir().unwrap();
        let absent = WakeLock::acquire_in(&Termux::with_programs(folder.path(), &[])).await.unwrap_err();
        assert!(absent.message().contains("No such file"), "{absent}");
        let termux = Termux::with_programs(folder.path(), &[("termux-wake-lock", "echo Failed to acquire it >&2")]);
        let failed = WakeLock::acquire_in(&termux).await.unwrap_err();
        assert_eq!(failed.message(), r#"termux-wake-lock failed: "Failed to acquire it""#);
    }
}
