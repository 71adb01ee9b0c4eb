//! Starting a launcher on the phone that android-ctl itself runs on.

use std::{ffi::OsStr, path::Path, process::Stdio, time::Duration};

use android_ctl_support::{HostProgram, platform};
use async_trait::async_trait;
use futures_util::FutureExt;
use tokio::{
    io::{AsyncRead, AsyncReadExt, AsyncWriteExt},
    process::{Child, ChildStdin},
    runtime::Handle,
};

use super::{channel::shell_lost, frames::HANG_UP};
use crate::{
    backend::{Process, ProcessEvent, ProcessInput, ProcessOutput},
    types::{Error, Result},
};

const SHELL: &str = "/system/bin/sh";
const SYSTEM_PATH: &str = "/system/bin:/system/xbin:/product/bin:/vendor/bin";
const CHUNK: usize = 64 * 1024;
/// How long a launcher is given to pass a hang-up on.
const EXIT_TIMEOUT: Duration = Duration::from_secs(5);

type Pipe = Option<Box<dyn AsyncRead + Send + Unpin>>;

/// A static Linux program runs on Android too, so the target that it was built for does not say.
pub(crate) fn is_on_a_phone() -> bool {
    cfg!(unix) && [SHELL, "/system/bin/getprop"].iter().all(|program| Path::new(program).exists())
}

/// Android's own shell, without Termux's libraries and programs, which break the system's commands.
pub(super) fn system_shell(arguments: impl IntoIterator<Item = impl AsRef<OsStr>>) -> HostProgram {
    HostProgram::new(SHELL)
        .args(arguments)
        .env("PATH", SYSTEM_PATH)
        .env_remove("LD_PRELOAD")
        .env_remove("LD_LIBRARY_PATH")
        .current_dir("/")
        .stdin(Stdio::piped())
}

/// Starts `shell`. If its standard error is a terminal, `terminal` is the other side of that.
pub(super) fn start(shell: HostProgram, terminal: Pipe) -> Result<Process> {
    let mut child = shell.spawn_in_own_group().map_err(|cause| Error::io("run", Path::new(SHELL), &cause))?;
    let stdout = child.stdout.take().map(|pipe| Box::new(pipe) as _);
    let stderr = terminal.or(child.stderr.take().map(|pipe| Box::new(pipe) as _));
    Ok(Process::new(Input(child.stdin.take()), Outputs(Some(Running { child, stdout, stderr }))))
}

/// Dropping it hangs up.
struct Input(Option<ChildStdin>);

#[async_trait]
impl ProcessInput for Input {
    async fn write(&mut self, bytes: &[u8]) -> Result<()> {
        self.0.as_mut().ok_or_else(shell_lost)?.write_all(bytes).await.map_err(|_| shell_lost())
    }

    async fn close(&mut self) -> Result<()> {
        self.0 = None;
        Ok(())
    }
}

impl Drop for Input {
    fn drop(&mut self) {
        let (Some(mut pipe), Ok(runtime)) = (self.0.take(), Handle::try_current()) else { return };
        // At once if there is room, because this process may be about to exit.
        if pipe.write_all(HANG_UP).now_or_never().is_none() {
            runtime.spawn(async move { tokio::time::timeout(EXIT_TIMEOUT, pipe.write_all(HANG_UP)).await });
        }
    }
}

struct Running {
    child: Child,
    stdout: Pipe,
    stderr: Pipe,
}

impl Running {
    async fn next(&mut self) -> ProcessEvent {
        loop {
            tokio::select! {
                bytes = read(&mut self.stdout), if self.stdout.is_some() => match bytes {
                    Some(bytes) => return ProcessEvent::Stdout(bytes),
                    None => self.stdout = None,
                },
                bytes = read(&mut self.stderr), if self.stderr.is_some() => match bytes {
                    Some(bytes) => return ProcessEvent::Stderr(bytes),
                    None => self.stderr = None,
                },
                else => break,
            }
        }
        ProcessEvent::Exit(self.child.wait().await.ok().and_then(|status| status.code()).unwrap_or(-1))
    }
}

/// `None` at the end, which a terminal reports as an error.
async fn read(source: &mut Pipe) -> Option<Vec<u8>> {
    let mut bytes = Vec::with_capacity(CHUNK);
    source.as_mut()?.read_buf(&mut bytes).await.ok().filter(|length| *length > 0).map(|_| bytes)
}

struct Outputs(Option<Running>);

#[async_trait]
impl ProcessOutput for Outputs {
    async fn next(&mut self) -> Result<ProcessEvent> {
        Ok(self.0.as_mut().ok_or_else(shell_lost)?.next().await)
    }
}

impl Drop for Outputs {
    /// Killing the launcher would not end the shell, and would lose the hang-up that does. So it is read to its end.
    fn drop(&mut self) {
        let (Some(mut running), Ok(runtime)) = (self.0.take(), Handle::try_current()) else { return };
        runtime.spawn(async move {
            let ending = async { while !matches!(running.next().await, ProcessEvent::Exit(_)) {} };
            if tokio::time::timeout(EXIT_TIMEOUT, ending).await.is_err() {
                platform::ProcessGroup::of(&running.child).kill();
            }
        });
    }
}
