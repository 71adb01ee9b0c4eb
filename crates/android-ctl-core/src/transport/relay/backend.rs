//! A backend whose every shell comes from one launcher.

use std::{slice, sync::Arc, time::Duration};

use async_trait::async_trait;
use tokio::io::{AsyncRead, AsyncWrite};

use super::{ShellLauncher, THIS_PHONE, channel::Channel, files, unavailable};
use crate::{
    android::properties,
    backend::{
        BackendKind, Command, DeviceBackend, Identity, Output, Privilege, Process, Tunnel,
        resident::{self, ResidentShell, ShellPool},
    },
    transport::adb::{AdbBackend, own_serial},
    types::{Code, Error, Result},
};

pub(crate) struct RelayBackend {
    launcher: Box<dyn ShellLauncher>,
    /// The link that the launcher runs over, unless this is the phone itself.
    adb: Option<Arc<AdbBackend>>,
    /// Fixed at first contact, because the gate judges by it.
    identity: Identity,
    timeout: Duration,
    shells: ShellPool,
}

impl RelayBackend {
    /// `timeout` is how long the launcher may wait on a prompt.
    pub(crate) async fn connect(
        kind: BackendKind,
        launcher: impl ShellLauncher,
        adb: Option<Arc<AdbBackend>>,
        timeout: Duration,
    ) -> Result<Self> {
        let channel = launcher.open("", timeout).await?;
        let privilege = channel.privilege();
        let mut shell = resident_shell(channel).await?;
        let serial = shell.run_all(&[properties::get("ro.serialno")]).await?.pop().unwrap_or_default();
        let identity = Identity {
            hardware: own_serial(serial.text().trim()).map(str::to_owned),
            privilege,
            can_stream: true,
            can_move_files: true,
            ..Identity::new(kind.to_string(), THIS_PHONE)
        };
        let backend = Self { launcher: Box::new(launcher), adb, identity, timeout, shells: ShellPool::default() };
        backend.shells.give_back(shell).await;
        Ok(backend)
    }

    async fn channel(&self, mark: &str) -> Result<Channel> {
        let channel = self.launcher.open(mark, self.timeout).await?;
        if channel.privilege() != self.identity.privilege {
            let now = if channel.privilege() == Privilege::Root { "now runs" } else { "no longer runs" };
            let message = format!("{} was restarted, and {now} as root; nothing was sent to it", self.identity.backend);
            return Err(unavailable(Code::NoDevice, "changed", message, "choose it anew with set_backend"));
        }
        Ok(channel)
    }

    fn adb(&self) -> Result<&AdbBackend> {
        self.adb.as_deref().ok_or_else(|| {
            let message = format!("on the phone, the {} backend cannot forward ports", self.identity.backend);
            Error::new(Code::Unsupported, message)
                .with_hint("the phone's ports are at 127.0.0.1 here already; from a computer, use the adb backend")
        })
    }
}

async fn resident_shell(channel: Channel) -> Result<ResidentShell> {
    ResidentShell::new(channel.start(&Command::new("sh").args(["-c", resident::WATCHED]).with_input()).await?)
}

#[async_trait]
impl DeviceBackend for RelayBackend {
    fn identity(&self) -> Identity {
        match self.adb.as_ref().map(|adb| adb.identity()) {
            Some(Identity { device, server, .. }) => Identity { device, server, ..self.identity.clone() },
            None => self.identity.clone(),
        }
    }

    async fn run(&self, command: &Command) -> Result<Output> {
        Ok(self.run_all(slice::from_ref(command)).await?.pop().unwrap_or_default())
    }

    async fn run_all(&self, commands: &[Command]) -> Result<Vec<Output>> {
        let shell = match self.shells.take().await {
            Some(shell) => shell,
            None => resident_shell(self.channel("").await?).await?,
        };
        self.shells.run_all(shell, commands).await
    }

    async fn spawn(&self, command: &Command) -> Result<Process> {
        self.channel(command.mark.as_deref().unwrap_or_default()).await?.start(command).await
    }

    async fn push(&self, source: &mut (dyn AsyncRead + Send + Unpin), path: &str, mode: u32) -> Result<u64> {
        files::push(self, source, path, mode).await
    }

    async fn pull(&self, path: &str, sink: &mut (dyn AsyncWrite + Send + Unpin)) -> Result<u64> {
        files::pull(self, path, sink).await
    }

    async fn tunnels(&self) -> Result<Vec<Tunnel>> {
        self.adb()?.tunnels().await
    }

    async fn open_tunnel(&self, tunnel: &Tunnel) -> Result<Tunnel> {
        self.adb()?.open_tunnel(tunnel).await
    }

    async fn close_tunnel(&self, tunnel: &Tunnel) -> Result<()> {
        self.adb()?.close_tunnel(tunnel).await
    }

    async fn open_socket(&self, address: &str) -> Result<Process> {
        self.adb()?.open_socket(address).await
    }
}
