//! One device behind an adb server, found again after a lost link.

use std::{
    net::SocketAddr,
    slice,
    sync::{Mutex, OnceLock},
    time::Duration,
};

use async_trait::async_trait;
use tokio::{
    io::{AsyncRead, AsyncWrite},
    time::timeout,
};

use super::{AdbServer, devices, shell, sync, wire::Wire};
use crate::{
    Code, DeviceEntry, Error, Result,
    android::properties,
    backend::{
        Command, DeviceBackend, Identity, Output, Privilege, Process,
        resident::{EXEC, LAUNCHER, Pool, Shell},
    },
    locked,
    text::word,
};

/// How long a device that is on its way back is given to become ready.
const RETURN_LIMIT: Duration = Duration::from_secs(2);

/// A device reached through an adb server. It stays bound to that device for life.
pub struct AdbBackend {
    server: AdbServer,
    serial: String,
    /// `ro.serialno` at first contact. An address or an emulator's port can pass to another phone.
    hardware_serial: OnceLock<String>,
    privilege: Mutex<Privilege>,
    shells: Pool,
}

impl AdbBackend {
    /// Binds to the device with this serial or, given none, to the only one that is ready.
    pub async fn connect(server: AdbServer, serial: Option<&str>) -> Result<Self> {
        let listed = server.devices().await?;
        let serial = match devices::choose(&listed, serial) {
            Ok(entry) => &entry.serial,
            Err(error) => serial.filter(|serial| is_network_address(serial)).ok_or(error)?,
        };
        let (hardware_serial, privilege) = (OnceLock::new(), Mutex::new(Privilege::Shell));
        let backend = Self { serial: serial.to_owned(), server, hardware_serial, privilege, shells: Pool::default() };
        backend.shells.give_back(backend.start_shell().await?);
        Ok(backend)
    }

    async fn shell(&self) -> Result<Shell> {
        match self.shells.take().await {
            Some(shell) => Ok(shell),
            None => self.start_shell().await,
        }
    }

    async fn start_shell(&self) -> Result<Shell> {
        match self.greet().await {
            // Nothing of the caller's has been sent, so trying again repeats nothing.
            Err(error) if matches!(error.code(), Code::NoDevice | Code::Disconnected) => {
                self.await_return().await?;
                self.greet().await
            }
            greeted => greeted,
        }
    }

    /// Starts a shell, and checks that it is on the phone that we were bound to.
    async fn greet(&self) -> Result<Shell> {
        let mut shell =
            Shell::new(shell::start(self.server.open_device(&self.serial).await?, LAUNCHER.as_bytes()).await?)?;
        let answers = shell.run_all(&[properties::get("ro.serialno"), Command::new("id").arg("-u")]).await?;
        let [found, user] =
            [0, 1].map(|at| answers.get(at).map(|out| out.text().trim().to_owned()).unwrap_or_default());
        let known = self.hardware_serial.get_or_init(|| found.clone());
        if *known != found {
            let (serial, known, found) = (word(&self.serial), word(known), word(&found));
            return Err(Error::new(Code::NoDevice, format!("{serial} was the phone {known}, and is now {found}"))
                .with_hint("bring the first phone back, or connect anew to use this one"));
        }
        *locked(&self.privilege) = if user == "0" { Privilege::Root } else { Privilege::Shell };
        Ok(shell)
    }

    async fn await_return(&self) -> Result<()> {
        let mut listed = self.server.devices().await?;
        let state = devices::choose(&listed, Some(&self.serial)).ok().map(|entry| entry.state.clone());
        let redial = is_network_address(&self.serial) && matches!(state.as_deref(), None | Some("offline"));
        let on_its_way = matches!(state.as_deref(), Some("device" | "offline" | "connecting" | "authorizing"));
        let returning = async {
            if redial {
                // adb dials a lost device again only every ten seconds, and never after its own restart.
                _ = self.server.ask(&format!("host:disconnect:{}", self.serial)).await;
            }
            let mut tracker = self.server.track().await?;
            loop {
                let listed = tracker.next().await?;
                let is_ready = listed.iter().find(|entry| entry.serial == self.serial).map(DeviceEntry::is_ready);
                // The old connection lingers for a moment, and dialling before it has gone does nothing.
                let dial = async || self.server.ask(&format!("host:connect:{}", self.serial)).await;
                if is_ready == Some(true) || is_ready.is_none() && redial && !dial().await?.contains("connected to") {
                    return Ok::<(), Error>(());
                }
            }
        };
        if redial || on_its_way {
            // However the wait ends, the list says best what the matter is.
            _ = timeout(RETURN_LIMIT, returning).await;
            listed = self.server.devices().await?;
        }
        let entry = devices::choose(&listed, Some(&self.serial))?;
        if entry.is_ready() { Ok(()) } else { Err(devices::not_ready(entry)) }
    }

    /// A socket of its own to the device. A live shell proves that the serial still names the same phone.
    async fn channel(&self) -> Result<Wire> {
        self.shells.give_back(self.shell().await?);
        self.server.open_device(&self.serial).await
    }
}

fn is_network_address(serial: &str) -> bool {
    serial.parse::<SocketAddr>().is_ok()
        || serial.split_once(':').is_some_and(|(host, port)| !host.is_empty() && port.parse::<u16>().is_ok())
}

#[async_trait]
impl DeviceBackend for AdbBackend {
    fn identity(&self) -> Identity {
        let privilege = *locked(&self.privilege);
        Identity { privilege, can_stream: true, can_move_files: true, ..Identity::new("adb", &self.serial) }
    }

    async fn run(&self, command: &Command) -> Result<Output> {
        Ok(self.run_all(slice::from_ref(command)).await?.pop().unwrap_or_default())
    }

    async fn run_all(&self, commands: &[Command]) -> Result<Vec<Output>> {
        let mut shell = self.shell().await?;
        let outputs = shell.run_all(commands).await;
        match &outputs {
            Ok(_) => self.shells.give_back(shell),
            Err(error) if error.code() == Code::Disconnected => self.shells.clear(),
            Err(_) => {}
        }
        outputs
    }

    async fn spawn(&self, command: &Command) -> Result<Process> {
        let script = [EXEC.as_bytes(), b"_exec ", command.shell_line()?.as_slice()].concat();
        shell::start(self.channel().await?, &script).await
    }

    async fn push(&self, source: &mut (dyn AsyncRead + Send + Unpin), path: &str, mode: u32) -> Result<u64> {
        sync::push(self.channel().await?, source, path, mode).await
    }

    async fn pull(&self, path: &str, sink: &mut (dyn AsyncWrite + Send + Unpin)) -> Result<u64> {
        sync::pull(self.channel().await?, path, sink).await
    }
}
