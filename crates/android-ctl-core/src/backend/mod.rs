//! The layer that reaches a device: run a program, stream one, move a file.
//!
//! A backend has no policy. Hand it to [`Device::new`](crate::Device::new), which keeps it behind the gate.

mod files;
mod kind;
mod process;
pub(crate) mod resident;
mod tunnel;
pub(crate) mod warm;

use async_trait::async_trait;
use tokio::io::{AsyncRead, AsyncWrite, AsyncWriteExt};

pub use self::{
    files::{FileToPull, FileToPush},
    kind::BackendKind,
    process::{Process, ProcessEvent, ProcessInput, ProcessOutput},
    tunnel::{Tunnel, TunnelDirection},
};
pub use crate::types::command::{Command, Output};
use crate::types::{Code, Error, Result};

/// The rights that a backend's commands run with.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
#[non_exhaustive]
pub enum Privilege {
    /// Android's `shell` user, as with `adb shell`.
    Shell,
    /// Uid 0.
    Root,
}

impl Privilege {
    /// The gate approved the call for the rights that the backend had then. adbd may have restarted as root since.
    pub(crate) fn check_has_not_risen(self, now: Self) -> Result<()> {
        if (self, now) == (Self::Shell, Self::Root) {
            return Err(Error::new(Code::NoDevice, "adbd was restarted, and now runs as root; nothing was sent to it")
                .with_hint("call again, which is then judged as root"));
        }
        Ok(())
    }
}

/// Which device a backend reaches, and what it can do there.
#[derive(Debug, Clone, PartialEq, Eq)]
#[non_exhaustive]
pub struct Identity {
    /// The backend's name, as outcomes show it.
    pub backend: String,
    /// The device's serial.
    pub device: String,
    /// The phone's own serial, if it has one that tells it from others. Processes that use the same phone, or failing
    /// that the same `device`, share refs and tasks and take turns.
    pub hardware: Option<String>,
    /// The rights that commands run with.
    pub privilege: Privilege,
    /// Whether [`DeviceBackend::spawn`] works.
    pub can_stream: bool,
    /// Whether [`DeviceBackend::push`] and [`DeviceBackend::pull`] work.
    pub can_move_files: bool,
    /// The adb server, unless it is the usual one. Every computer of a farm has an `emulator-5554`.
    pub(crate) server: Option<String>,
}

impl Identity {
    /// Names the phone, whichever link leads to it.
    pub(crate) fn phone(&self) -> String {
        match (&self.hardware, &self.server) {
            (Some(serial), _) => serial.clone(),
            (None, Some(server)) => format!("{} at {server}", self.device),
            (None, None) => self.device.clone(),
        }
    }

    /// A backend that can only run commands, as the `shell` user.
    pub fn new(backend: impl Into<String>, device: impl Into<String>) -> Self {
        let backend = backend.into();
        let device = device.into();
        Self {
            backend,
            device,
            hardware: None,
            privilege: Privilege::Shell,
            can_stream: false,
            can_move_files: false,
            server: None,
        }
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

    /// Starts a program on a channel of its own. Unless it [takes input](Command::takes_input), its input is empty, and
    /// dropping it ends every process that it started.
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

    /// Pushes files in as few round trips as possible, and calls `on_done` for each, in order, when it has arrived.
    ///
    /// It stops at a failure. If the device refused a file, that is the first one for which `on_done` was not called.
    async fn push_all(&self, files: &mut [FileToPush<'_>], on_done: &mut (dyn FnMut() + Send)) -> Result<()> {
        for file in files {
            self.push(file.source, file.path, file.mode).await?;
            on_done();
        }
        Ok(())
    }

    /// Pulls files as [`push_all`](Self::push_all) pushes them. It shuts each sink down, which closes its file.
    async fn pull_all(&self, files: &mut [FileToPull<'_>], on_done: &mut (dyn FnMut() + Send)) -> Result<()> {
        for file in files {
            self.pull(file.path, file.sink).await?;
            file.sink.shutdown().await.map_err(|cause| Error::transfer("write", &cause))?;
            on_done();
        }
        Ok(())
    }

    /// The ports that are forwarded to and from this device.
    async fn tunnels(&self) -> Result<Vec<Tunnel>> {
        Err(unsupported(&self.identity(), "forward ports"))
    }

    /// Opens a tunnel, unless its listening end is taken. Returns it with the port that was chosen for `tcp:0`.
    async fn open_tunnel(&self, _tunnel: &Tunnel) -> Result<Tunnel> {
        Err(unsupported(&self.identity(), "forward ports"))
    }

    /// Closes one of [`tunnels`](Self::tunnels).
    async fn close_tunnel(&self, _tunnel: &Tunnel) -> Result<()> {
        Err(unsupported(&self.identity(), "forward ports"))
    }

    /// Connects to a socket on the device, named as adb does: `localabstract:NAME`. What it sends comes as standard
    /// output, and its end as an exit.
    async fn open_socket(&self, _address: &str) -> Result<Process> {
        Err(unsupported(&self.identity(), "connect to a socket"))
    }

    /// Asks the device's daemon to start again with these rights, as `adb root` does. It does not wait for that.
    async fn restart_as(&self, _privilege: Privilege) -> Result<()> {
        Err(unsupported(&self.identity(), "restart adbd"))
    }

    /// The process that keeps this device's helper between runs. Only the adb backend can have one.
    #[doc(hidden)]
    fn warm_process(&self) -> Option<warm::WarmProcess> {
        None
    }
}

fn unsupported(identity: &Identity, what: &str) -> Error {
    Error::new(Code::Unsupported, format!("the {} backend cannot {what}", identity.backend))
        .with_hint("use the adb backend")
}
