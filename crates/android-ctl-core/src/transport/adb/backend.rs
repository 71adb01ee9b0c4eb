//! One device behind an adb server, found again after a lost link.

use std::{
    slice,
    sync::{Mutex, OnceLock},
};

use android_ctl_support::{locked, text::word};
use async_trait::async_trait;
use tokio::io::{AsyncRead, AsyncWrite};

use super::{
    AdbServer,
    connection::AdbConnection,
    identify::{self, Phone},
    restart, shell, socket, sync,
    target::{Target, TransportSelector},
    tunnels,
};
use crate::{
    backend::{
        Command, DeviceBackend, Identity, Output, Privilege, Process, Tunnel,
        resident::{self, ResidentShell, ShellPool},
    },
    types::{Code, Error, Result},
};

/// A device reached through an adb server. It stays bound to that device for life.
pub struct AdbBackend {
    server: AdbServer,
    target: Target,
    route: Mutex<TransportSelector>,
    /// As it was at first contact. An address or an emulator's port can pass to another phone.
    phone: OnceLock<Phone>,
    privilege: Mutex<Privilege>,
    shells: ShellPool,
    /// Left from the last transfer, so that a folder does not cost a connection for each file.
    idle_sync: Mutex<Option<AdbConnection>>,
}

impl AdbBackend {
    /// Binds to the device with this serial or, given none, to the only one that is ready.
    pub async fn connect(server: AdbServer, serial: Option<&str>) -> Result<Self> {
        Self::bind(server, serial.map_or(Target::Only, |serial| Target::Serial(serial.to_owned()))).await
    }

    pub(crate) async fn bind(server: AdbServer, target: Target) -> Result<Self> {
        let route = Mutex::new(target.find(&server).await?);
        let phone = OnceLock::new();
        let privilege = Mutex::new(Privilege::Shell);
        let backend =
            Self { server, target, route, phone, privilege, shells: ShellPool::default(), idle_sync: Mutex::default() };
        backend.shells.give_back(backend.start_shell().await?);
        Ok(backend)
    }

    fn route(&self) -> TransportSelector {
        locked(&self.route).clone()
    }

    async fn shell(&self) -> Result<ResidentShell> {
        let privilege_before = *locked(&self.privilege);
        let shell = match self.shells.take().await {
            Some(shell) => shell,
            None => self.start_shell().await?,
        };
        // This call or another may have found out meanwhile that adbd was restarted.
        if let Err(refusal) = privilege_before.check_has_not_risen(*locked(&self.privilege)) {
            self.shells.give_back(shell);
            return Err(refusal);
        }
        Ok(shell)
    }

    async fn start_shell(&self) -> Result<ResidentShell> {
        match self.handshake().await {
            // Nothing of the caller's has been sent, so trying again repeats nothing.
            Err(error) if matches!(error.code(), Code::NoDevice | Code::Disconnected) => {
                let hardware = self.phone.get().and_then(Phone::own_serial);
                let route = self.target.find_again(&self.server, self.route(), hardware).await?;
                *locked(&self.route) = route;
                self.handshake().await
            }
            result => result,
        }
    }

    /// Starts a shell, and checks that it is on the phone that we were bound to.
    async fn handshake(&self) -> Result<ResidentShell> {
        let route = self.route();
        let (shell, found) = identify::handshake(&self.server, &route).await?;
        let known = self.phone.get_or_init(|| found.clone());
        if known.name() != found.name() {
            let serial = word(&route.serial);
            let known = word(known.name());
            let found = word(found.name());
            return Err(Error::new(Code::NoDevice, format!("{serial} was the phone {known}, and is now {found}"))
                .with_hint("bring the first phone back, or connect anew to use this one"));
        }
        *locked(&self.privilege) = if found.is_root { Privilege::Root } else { Privilege::Shell };
        Ok(shell)
    }

    /// A socket of its own to the device. A live shell proves that the route still leads to the same phone.
    async fn channel(&self) -> Result<AdbConnection> {
        self.shells.give_back(self.shell().await?);
        self.server.open_device(&self.route()).await
    }

    /// Runs a script as the leader of a process group, with adbd's own streams.
    pub(crate) async fn start_script(&self, script: &[u8]) -> Result<Process> {
        shell::start(self.channel().await?, script).await
    }

    async fn sync(&self) -> Result<AdbConnection> {
        let idle = locked(&self.idle_sync).take();
        // An idle connection says nothing, so anything to read means that it has ended.
        tokio::task::yield_now().await;
        let is_silent = |connection: &AdbConnection| {
            connection.0.try_read(&mut [0]).is_err_and(|error| error.kind() == std::io::ErrorKind::WouldBlock)
        };
        match idle.filter(is_silent) {
            Some(connection) => Ok(connection),
            None => sync::open(self.channel().await?).await,
        }
    }
}

#[async_trait]
impl DeviceBackend for AdbBackend {
    fn identity(&self) -> Identity {
        let privilege = *locked(&self.privilege);
        let hardware = self.phone.get().and_then(Phone::own_serial).map(str::to_owned);
        Identity {
            hardware,
            privilege,
            can_stream: true,
            can_move_files: true,
            server: self.server.address.unless_usual(),
            ..Identity::new("adb", self.route().serial)
        }
    }

    async fn run(&self, command: &Command) -> Result<Output> {
        Ok(self.run_all(slice::from_ref(command)).await?.pop().unwrap_or_default())
    }

    async fn run_all(&self, commands: &[Command]) -> Result<Vec<Output>> {
        self.shells.run_all(self.shell().await?, commands).await
    }

    async fn spawn(&self, command: &Command) -> Result<Process> {
        self.start_script(&resident::own_channel(command)?).await
    }

    async fn push(&self, source: &mut (dyn AsyncRead + Send + Unpin), path: &str, mode: u32) -> Result<u64> {
        let mut connection = self.sync().await?;
        let length = sync::push(&mut connection, source, path, mode).await?;
        *locked(&self.idle_sync) = Some(connection);
        Ok(length)
    }

    async fn pull(&self, path: &str, sink: &mut (dyn AsyncWrite + Send + Unpin)) -> Result<u64> {
        let mut connection = self.sync().await?;
        let length = sync::pull(&mut connection, path, sink).await?;
        *locked(&self.idle_sync) = Some(connection);
        Ok(length)
    }

    async fn tunnels(&self) -> Result<Vec<Tunnel>> {
        let reverse = tunnels::reversed(self.channel().await?).await?;
        Ok([tunnels::forwarded(&self.server, &self.route().serial).await?, reverse].concat())
    }

    async fn open_tunnel(&self, tunnel: &Tunnel) -> Result<Tunnel> {
        tunnels::open(self.channel().await?, tunnel).await
    }

    async fn close_tunnel(&self, tunnel: &Tunnel) -> Result<()> {
        tunnels::close(self.channel().await?, tunnel).await
    }

    async fn open_socket(&self, address: &str) -> Result<Process> {
        socket::open(self.channel().await?, address).await
    }

    async fn restart_as(&self, privilege: Privilege) -> Result<()> {
        restart::request(self.channel().await?, privilege).await
    }
}
