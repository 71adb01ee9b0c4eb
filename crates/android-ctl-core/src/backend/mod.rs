//! The layer that reaches a device: run a program, stream one, move a file.
//!
//! A backend has no policy. Hand it to [`Device::new`](crate::Device::new), which keeps it behind the gate.

mod command;
mod process;
pub(crate) mod resident;

use async_trait::async_trait;
use tokio::io::{AsyncRead, AsyncWrite};

pub use self::{
    command::{Command, Output},
    process::{Process, ProcessEvent, ProcessInput, ProcessOutput},
};
use crate::{Code, Error, Result};

/// The rights that a backend's commands run with.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
#[non_exhaustive]
pub enum Privilege {
    /// Android's `shell` user, as with `adb shell`.
    Shell,
    /// Uid 0.
    Root,
}

/// Which device a backend reaches, and what it can do there.
#[derive(Debug, Clone, PartialEq, Eq)]
#[non_exhaustive]
pub struct Identity {
    /// The backend's name, as outcomes show it.
    pub backend: String,
    /// The device's serial. Processes that use the same one share refs and take turns.
    pub device: String,
    /// The rights that commands run with.
    pub privilege: Privilege,
    /// Whether [`DeviceBackend::spawn`] works.
    pub can_stream: bool,
    /// Whether [`DeviceBackend::push`] and [`DeviceBackend::pull`] work.
    pub can_move_files: bool,
}

impl Identity {
    /// A backend that can only run commands, as the `shell` user.
    pub fn new(backend: impl Into<String>, device: impl Into<String>) -> Self {
        let (backend, device) = (backend.into(), device.into());
        Self { backend, device, privilege: Privilege::Shell, can_stream: false, can_move_files: false }
    }
}

/// A way to run programs on one device.
///
/// The caller sets deadlines by dropping a method's future, which must end the work on the device. A backend never
/// repeats a command: after a broken link it returns [`Code::Disconnected`], and reconnects for the next one.
#[async_trait]
pub trait DeviceBackend: Send + Sync + 'static {
    /// Which device this is.
    fn identity(&self) -> Identity;

    /// Runs a short program with empty input. A non-zero exit code is not an error.
    async fn run(&self, command: &Command) -> Result<Output>;

    /// Runs short programs one after another, whatever their exit codes, in as few round trips as possible.
    async fn run_all(&self, commands: &[Command]) -> Result<Vec<Output>> {
        let mut outputs = Vec::with_capacity(commands.len());
        for command in commands {
            outputs.push(self.run(command).await?);
        }
        Ok(outputs)
    }

    /// Starts a program on a channel of its own.
    async fn spawn(&self, _command: &Command) -> Result<Process> {
        Err(unsupported(&self.identity(), "stream a program"))
    }

    /// Writes `source` to a file on the device, and returns its length.
    async fn push(&self, _source: &mut (dyn AsyncRead + Send + Unpin), _path: &str, _mode: u32) -> Result<u64> {
        Err(unsupported(&self.identity(), "push a file"))
    }

    /// Copies a file on the device to `sink`, and returns its length.
    async fn pull(&self, _path: &str, _sink: &mut (dyn AsyncWrite + Send + Unpin)) -> Result<u64> {
        Err(unsupported(&self.identity(), "pull a file"))
    }
}

fn unsupported(identity: &Identity, what: &str) -> Error {
    Error::new(Code::Unsupported, format!("the {} backend cannot {what}", identity.backend))
        .with_hint("use the adb backend")
}
