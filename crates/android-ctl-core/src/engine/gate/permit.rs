//! The right to run a change's commands, once each and in order.

use std::{collections::VecDeque, slice, time::Duration};

use android_ctl_support::locked;

use super::{Context, Stream};
use crate::{
    backend::{Command, Output, Privilege, Tunnel},
    engine::Device,
    types::{Code, Error, HelperFailure, Result},
};

/// The part of a temporary name that is chosen after approval, so that asking again shows the same change.
pub(crate) const RANDOM: &str = "<random>";

/// Proof that the gate allowed some commands, and the only way to run them.
#[must_use]
pub struct Permit<'a> {
    pub(super) cx: &'a Context,
    commands: VecDeque<Command>,
    /// The rights by which the change was judged.
    privilege: Privilege,
}

impl<'a> Permit<'a> {
    pub(super) fn new(cx: &'a Context, commands: Vec<Command>) -> Self {
        Self { cx, commands: commands.into(), privilege: cx.device.identity().privilege }
    }

    /// Runs the next command, so that its output can be checked before the one after. `None` when all have run.
    pub async fn run_next(&mut self) -> Result<Option<Output>> {
        match self.commands.pop_front() {
            Some(command) => self.run(&command).await.map(Some),
            None => Ok(None),
        }
    }

    /// Runs the next command on the session's device, for an operation of the session.
    pub(crate) async fn run_next_on(&mut self, device: &Device) -> Result<Output> {
        let command = self.take_next()?;
        self.run_on(device, &command).await
    }

    /// Runs the next two commands side by side, the second starting `delay` after the first.
    pub(crate) async fn run_pair(&mut self, delay: Duration) -> Result<Vec<Output>> {
        let (first, second) = (self.take_next()?, self.take_next()?);
        let delayed = async {
            tokio::time::sleep(delay).await;
            self.run(&second).await
        };
        tokio::try_join!(self.run(&first), delayed).map(|(first, second)| vec![first, second])
    }

    /// Starts the next command on a channel of its own.
    pub(crate) async fn spawn_next(&mut self) -> Result<Stream> {
        let command = self.take_next()?;
        self.send(self.cx.spawn(command)).await
    }

    /// Carries out the next command, which is how `adb` would be asked for this.
    pub(crate) async fn open_tunnel(&mut self, tunnel: &Tunnel) -> Result<Tunnel> {
        self.on_host(self.cx.device.guarded().backend.open_tunnel(tunnel)).await
    }

    pub(crate) async fn close_tunnel(&mut self, tunnel: &Tunnel) -> Result<()> {
        self.on_host(self.cx.device.guarded().backend.close_tunnel(tunnel)).await
    }

    /// Does on this computer what the next command stands for, such as `adb connect`.
    pub(crate) async fn on_host<T>(&mut self, work: impl Future<Output = Result<T>>) -> Result<T> {
        let command = self.take_next()?;
        self.send(super::within(self.cx.command_limit(), slice::from_ref(&command), work)).await
    }

    /// Completes the arguments that have `blank`, with what could not be known before the first command ran.
    pub(crate) fn fill(&mut self, blank: &str, value: &str) {
        for command in &mut self.commands {
            command.fill(blank, value);
        }
    }

    /// For access that was approved as a whole and outlives the call, such as a debugger's. It counts as sent.
    pub(crate) fn into_lasting_context(self) -> Context {
        locked(&self.cx.progress).sent += 1;
        Context::standalone(self.cx.device.clone(), self.cx.info)
    }

    pub(crate) fn remaining(&self) -> Vec<Command> {
        self.commands.iter().cloned().collect()
    }

    pub(crate) fn next_name(&self) -> Option<String> {
        self.commands.front().map(Command::name)
    }

    pub(super) fn take_next(&mut self) -> Result<Command> {
        self.commands.pop_front().ok_or_else(|| Error::new(Code::Denied, "the gate allowed no further command"))
    }

    async fn run(&self, command: &Command) -> Result<Output> {
        self.run_on(&self.cx.device, command).await
    }

    async fn run_on(&self, device: &Device, command: &Command) -> Result<Output> {
        let backend = device.guarded();
        let running = backend.run(slice::from_ref(command), self.cx.command_limit());
        Ok(self.send(running).await?.pop().unwrap_or_default())
    }

    pub(super) async fn send<T>(&self, sending: impl Future<Output = Result<T>>) -> Result<T> {
        self.cx.check_lease().await?;
        self.cx.check_not_halted()?;
        self.privilege.check_has_not_risen(self.cx.device.identity().privilege)?;
        locked(&self.cx.progress).sent += 1;
        locked(&self.cx.progress).turn_releases_at_send = Some(self.cx.turn.releases());
        let result = tokio::select! {
            biased;
            result = sending => result,
            lapse = self.cx.lease_lapsing() => Err(lapse),
        };
        let had_no_link = |error: &Error| matches!(error.code(), Code::NoDevice | Code::AdbUnavailable);
        if result.as_ref().is_err_and(|error| had_no_link(error) || HelperFailure::is_before_input(error)) {
            locked(&self.cx.progress).sent -= 1;
        }
        result
    }
}
