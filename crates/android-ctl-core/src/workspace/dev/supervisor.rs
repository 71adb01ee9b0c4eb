//! Supervising a dev session: launching the app when its server is up, and reconnecting after a lost link.

use std::{convert::Infallible, sync::Mutex, time::Duration};

use android_ctl_support::{Wait, locked, text::word};
use futures_util::FutureExt;
use tokio::{
    net::TcpStream,
    sync::{Notify, watch},
    time::{sleep, timeout},
};

use super::{Setup, command::DevCommand, ports::Ports, report, warn};
use crate::{
    engine::Context,
    ops::logs::{self, Bookmark},
    types::{Code, Error, Result},
};

const PORT_CHECK_INTERVAL: Duration = Duration::from_secs(1);
const RETRY_PAUSE: Duration = Duration::from_millis(500);
/// For a dev server to start listening. The app is then launched anyway.
const SERVER_TIMEOUT: Duration = Duration::from_secs(30);

pub(super) struct Supervisor<'a> {
    cx: &'a Context,
    setup: &'a Setup,
    /// Whether the app's log is being read, which shows that the device is there and has the app.
    is_following: watch::Sender<bool>,
    has_built: Notify,
    reconnections: Mutex<u32>,
    /// The code of the last warning, so that it is not repeated at every attempt.
    last_warning: Mutex<Option<Code>>,
}

impl<'a> Supervisor<'a> {
    pub(super) fn new(cx: &'a Context, setup: &'a Setup) -> Self {
        let is_following = watch::Sender::new(false);
        let has_built = Notify::new();
        Self { cx, setup, is_following, has_built, reconnections: Mutex::default(), last_warning: Mutex::default() }
    }

    pub(super) fn reconnections(&self) -> u32 {
        *locked(&self.reconnections)
    }

    pub(super) async fn run(&self, ports: &Ports<'_>, command: Option<&mut DevCommand>) -> Result<Infallible> {
        tokio::select! {
            never = self.follow_device(ports) => match never {},
            never = self.launch_when_due() => match never {},
            failure = self.follow_command(command) => failure,
        }
    }

    /// A command that succeeds, as a build does, leaves the session running.
    async fn follow_command(&self, command: Option<&mut DevCommand>) -> Result<Infallible> {
        if let Some(command) = command {
            let status = command.follow(self.cx).await?;
            if !status.success() {
                let failure = Error::new(Code::CommandFailed, format!("the dev command ended with {status}"));
                return Err(failure.with_detail("exit_code", status.code()));
            }
            report(self.cx, "the dev command has finished").await;
            self.has_built.notify_one();
        }
        std::future::pending().await
    }

    async fn launch_when_due(&self) -> Infallible {
        if !self.setup.command.is_empty() && !self.setup.ports.is_empty() {
            tokio::select! {
                            // The timeout also ends an attempt to connect that hangs.
            _ = timeout(SERVER_TIMEOUT, self.wait_for_server()) => {}
                            () = self.has_built.notified() => {}
                        }
        }
        loop {
            _ = self.is_following.subscribe().wait_for(|is_following| *is_following).await;
            // This launch serves for a build that has ended meanwhile.
            self.has_built.notified().now_or_never();
            match self.cx.inner_call(self.cx.device.launch_app(&self.setup.package).operation).await {
                Ok(outcome) if outcome.verified => report(self.cx, format!("{} is in front", self.setup.package)).await,
                Ok(outcome) => warn(self.cx, format!("the launch was not verified: {}", outcome.verification)).await,
                Err(error) => warn(self.cx, format!("the app could not be launched: {error}")).await,
            }
            // Installing a build ends the app.
            self.has_built.notified().await;
        }
    }

    async fn wait_for_server(&self) {
        let wait = Wait::up_to(SERVER_TIMEOUT).pausing(RETRY_PAUSE);
        while !self.is_server_listening().await && wait.again().await {}
    }

    async fn is_server_listening(&self) -> bool {
        for port in &self.setup.ports {
            if TcpStream::connect(format!("localhost:{port}")).await.is_ok() {
                return true;
            }
        }
        false
    }

    async fn follow_device(&self, ports: &Ports<'_>) -> Infallible {
        let mut bookmark = Bookmark::default();
        loop {
            let on_start = || _ = self.is_following.send_replace(true);
            let error = tokio::select! {
                Err(error) = logs::feed(self.cx, &mut bookmark, &self.setup.package, on_start) => error,
                error = self.keep_ports(ports) => error,
            };
            self.is_following.send_replace(false);
            self.warn_once(&error).await;
            sleep(RETRY_PAUSE).await;
            while let Err(error) = ports.restore().await
                && error.is_link_failure()
            {
                self.warn_once(&error).await;
                sleep(RETRY_PAUSE).await;
            }
            if locked(&self.last_warning).take_if(|code| *code == Code::Disconnected).is_some() {
                *locked(&self.reconnections) += 1;
                report(self.cx, format!("the device is back, as {}", word(&self.cx.device.identity().device))).await;
            }
        }
    }

    /// Ends when the device does not answer. A Wi-Fi link can go without ending the log.
    async fn keep_ports(&self, ports: &Ports<'_>) -> Error {
        loop {
            sleep(PORT_CHECK_INTERVAL).await;
            match ports.restore().await {
                Err(error) if error.is_link_failure() => return error,
                Err(error) => self.warn_once(&error).await,
                Ok(()) => {}
            }
        }
    }

    async fn warn_once(&self, error: &Error) {
        let (code, text) = match error.code() {
            _ if error.is_link_failure() => (Code::Disconnected, format!("waiting for the device: {error}")),
            Code::NotFound => (Code::NotFound, format!("waiting for the app: {error}")),
            code => (code, error.to_string()),
        };
        if locked(&self.last_warning).replace(code) != Some(code) {
            warn(self.cx, text).await;
        }
    }
}
