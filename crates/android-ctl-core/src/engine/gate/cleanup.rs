//! Removing what a call that failed or was cancelled would leave on the device.

use std::{sync::Mutex, time::Duration};

use android_ctl_support::locked;
use tokio::{runtime::Handle, task::JoinSet};

use super::{Context, Permit};
use crate::{
    backend::{Command, Tunnel},
    engine::Device,
};

const LIMIT: Duration = Duration::from_secs(5);

/// The removals that are under way.
#[derive(Default)]
pub(in crate::engine) struct Cleanups(Mutex<JoinSet<()>>);

impl Cleanups {
    pub(in crate::engine) fn start(&self, removal: impl Future<Output = ()> + Send + 'static) {
        if let Ok(runtime) = Handle::try_current() {
            let mut tasks = locked(&self.0);
            while tasks.try_join_next().is_some() {}
            tasks.spawn_on(removal, &runtime);
        }
    }

    pub(in crate::engine) async fn finished(&self) {
        let mut tasks = std::mem::take(&mut *locked(&self.0));
        while tasks.join_next().await.is_some() {}
    }
}

/// Commands that run when this is dropped, unless it is dismissed.
#[must_use]
pub(crate) struct CleanupGuard {
    device: Device,
    commands: Vec<Command>,
}

impl Permit<'_> {
    /// Plans to undo, or to complete, this permit's own unfinished work.
    pub(crate) fn unless_done(&self, commands: Vec<Command>) -> CleanupGuard {
        CleanupGuard { device: self.cx.device.clone(), commands }
    }
}

impl CleanupGuard {
    pub(crate) fn dismiss(mut self) {
        self.commands.clear();
    }

    /// Runs them now, and says whether the device could be reached.
    pub(crate) async fn remove(mut self) -> bool {
        let is_done = self.device.guarded().run(&self.commands, LIMIT).await.is_ok();
        self.commands.clear();
        is_done
    }
}

impl Drop for CleanupGuard {
    fn drop(&mut self) {
        self.device.undo_later(std::mem::take(&mut self.commands));
    }
}

impl Device {
    /// Only for commands that take back a change which the gate has allowed.
    pub(crate) fn undo_later(&self, commands: Vec<Command>) {
        if !commands.is_empty() {
            let device = self.clone();
            self.shared.cleanups.start(async move {
                if device.check_lease(LIMIT).await.is_ok() {
                    _ = device.guarded().run(&commands, LIMIT).await;
                }
            });
        }
    }
}

impl Context {
    /// For a tunnel that this call has opened, when it is being dropped.
    pub(crate) fn close_tunnel_later(&self, tunnel: Tunnel) {
        let backend = self.device.guarded().backend;
        self.device
            .shared
            .cleanups
            .start(async move { _ = tokio::time::timeout(LIMIT, backend.close_tunnel(&tunnel)).await });
    }
}
