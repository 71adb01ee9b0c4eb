//! One device behind an adb server, found again after a lost link.

use std::{
    slice,
    sync::{Mutex, OnceLock},
    time::Duration,
};

use android_ctl_support::{locked, text::word};
use async_trait::async_trait;
use tokio::{
    io::{AsyncRead, AsyncWrite},
    runtime::Handle,
    sync::watch,
};

use super::{
    AdbServer,
    connection::AdbConnection,
    identify::{self, Phone},
    restart, shell, socket,
    sync::SyncConnection,
    target::{Target, TransportSelector},
    tunnels, warm,
};
use crate::{
    backend::{
        Command, DeviceBackend, FileToPull, FileToPush, Identity, Output, Privilege, Process, Tunnel,
        resident::{self, ResidentShell, ShellPool},
        warm::WarmProcess,
    },
    types::{Code, Error, Result},
};

/// How long adbd is given to work through the files of a push that was cut short.
const QUIT_LIMIT: Duration = Duration::from_secs(5);

/// A device reached through an adb server. It stays bound to that device for life.
pub struct AdbBackend {
    server: AdbServer,
    target: Target,
    route: Mutex<TransportSelector>,
    /// As it was at first contact. An address or an emulator's port can pass to another phone.
    phone: OnceLock<Phone>,
    privilege: Mutex<Privilege>,
    shells: ShellPool,
    /// Left from the last transfer, so that the next needs no new connection.
    idle_sync: Mutex<Option<SyncConnection>>,
    /// It has a receiver for each push that was cut short and that adbd may still be writing.
    quitting: watch::Sender<()>,
}

/// Quits its connection in the background if it is dropped with one.
///
/// adbd goes on with the files that it has been sent, and makes their folders again if those are removed meanwhile.
struct UnfinishedPush<'a> {
    connection: Option<SyncConnection>,
    quitting: &'a watch::Sender<()>,
}

impl Drop for UnfinishedPush<'_> {
    fn drop(&mut self) {
        if let (Some(connection), Ok(runtime)) = (self.connection.take(), Handle::try_current()) {
            let quitting = self.quitting.subscribe();
            runtime.spawn(async move {
                _ = tokio::time::timeout(QUIT_LIMIT, connection.quit()).await;
                drop(quitting);
            });
        }
    }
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
        let backend = Self {
            server,
            target,
            route,
            phone,
            privilege,
            shells: ShellPool::default(),
            idle_sync: Mutex::default(),
            quitting: watch::Sender::new(()),
        };
        backend.shells.give_back(backend.start_shell().await?).await;
        Ok(backend)
    }

    fn route(&self) -> TransportSelector {
        locked(&self.route).clone()
    }

    async fn shell(&self) -> Result<ResidentShell> {
        let privilege_before = *locked(&self.privilege);
        self.quitting.closed().await;
        let shell = match self.shells.take().await {
            Some(shell) => shell,
            None => self.start_shell().await?,
        };
        // This call or another may have found out meanwhile that adbd was restarted.
        let privilege_now = *locked(&self.privilege);
        if let Err(refusal) = privilege_before.check_has_not_risen(privilege_now) {
            self.shells.give_back(shell).await;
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

    /// Starts or borrows a shell, and checks that it is on the phone that we were bound to.
    async fn handshake(&self) -> Result<ResidentShell> {
        let route = self.route();
        let loan = identify::borrow_shell(warm::process_for(&self.server, &route)).await;
        let (shell, found) = identify::handshake(&self.server, &route, loan).await?;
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
        self.shells.give_back(self.shell().await?).await;
        self.server.open_device(&self.route()).await
    }

    /// Runs a script as the leader of a process group, with adbd's own streams.
    pub(crate) async fn start_script(&self, script: &[u8]) -> Result<Process> {
        shell::start(self.channel().await?, script).await
    }

    async fn sync(&self) -> Result<SyncConnection> {
        let idle = locked(&self.idle_sync).take();
        // Lets the runtime notice a connection that has ended.
        tokio::task::yield_now().await;
        match idle.filter(SyncConnection::is_alive) {
            Some(connection) => Ok(connection),
            None => SyncConnection::open(self.channel().await?).await,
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
        let length = connection.push(&mut [FileToPush { source, path, mode }], &mut || {}).await?;
        *locked(&self.idle_sync) = Some(connection);
        Ok(length)
    }

    async fn pull(&self, path: &str, sink: &mut (dyn AsyncWrite + Send + Unpin)) -> Result<u64> {
        let mut connection = self.sync().await?;
        let length = connection.pull(&mut [FileToPull { path, sink }], false, &mut || {}).await?;
        *locked(&self.idle_sync) = Some(connection);
        Ok(length)
    }

    async fn push_all(&self, files: &mut [FileToPush<'_>], on_done: &mut (dyn FnMut() + Send)) -> Result<()> {
        // A lone file leaves adbd nothing to go on with, so cancelling it need not wait for a slow link to drain.
        if let [file] = files {
            return self.push(file.source, file.path, file.mode).await.map(|_| on_done());
        }
        let mut unfinished = UnfinishedPush { connection: None, quitting: &self.quitting };
        unfinished.connection.insert(self.sync().await?).push(files, on_done).await?;
        *locked(&self.idle_sync) = unfinished.connection.take();
        Ok(())
    }

    async fn pull_all(&self, files: &mut [FileToPull<'_>], on_done: &mut (dyn FnMut() + Send)) -> Result<()> {
        let mut connection = self.sync().await?;
        connection.pull(files, true, on_done).await?;
        *locked(&self.idle_sync) = Some(connection);
        Ok(())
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

    fn warm_process(&self) -> Option<WarmProcess> {
        // Another client may have started a helper on a phone that has since taken this one's address.
        let scope = format!("{:?} on {}", *locked(&self.privilege), self.phone.get()?.name());
        Some(warm::process_for(&self.server, &self.route())?.scoped(scope))
    }
}
