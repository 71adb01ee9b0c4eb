//! The only way to a device's backend.
//!
//! [`GuardedBackend`] keeps the backend private to this module. An operation gets a [`Context`], which runs queries and
//! exchanges a [`Change`] for a [`Permit`]; a permit runs the commands that were judged, and no others.

mod context;
mod helper;
mod judge;
mod permit;
mod stream;
mod switch;
mod tidy;
mod transfer;
mod witness;

use std::{sync::Arc, time::Duration};

pub use self::{context::Context, permit::Permit};
pub(crate) use self::{
    context::{Settings, Stop},
    permit::RANDOM,
    stream::Stream,
    switch::ClientBackends,
    transfer::TransferProgress,
};
pub(super) use self::{switch::Selector, tidy::Cleanups};
use super::helper::Helper;
use crate::{
    backend::{Command, DeviceBackend, Identity, Output},
    types::{Code, Error, Result},
};

#[derive(Clone)]
pub(super) struct GuardedBackend(Arc<dyn DeviceBackend>, Arc<Helper>);

impl GuardedBackend {
    pub(super) fn new(backend: Arc<dyn DeviceBackend>) -> Self {
        Self(backend, Arc::default())
    }

    pub(super) fn identity(&self) -> Identity {
        self.0.identity()
    }

    /// Returns exactly one output for each command.
    async fn run(&self, commands: &[Command], limit: Duration) -> Result<Vec<Output>> {
        commands.iter().for_each(|command| log::debug!("run {}", command.for_log()));
        let mut outputs = within(limit, commands, self.0.run_all(commands)).await?;
        if outputs.len() != commands.len() {
            return Err(Error::new(Code::CommandFailed, "the backend did not answer every command"));
        }
        commands.iter().zip(&mut outputs).for_each(|(command, output)| command.hide_secrets_in(output));
        Ok(outputs)
    }
}

/// Gives up on `work`, which carries out `commands`, once `limit` and the time that they are meant to take have passed.
pub(crate) async fn within<T>(
    limit: Duration,
    commands: &[Command],
    work: impl Future<Output = Result<T>>,
) -> Result<T> {
    let limit = commands.iter().fold(limit, |limit, command| limit.saturating_add(command.duration));
    tokio::time::timeout(limit, work).await.unwrap_or_else(|_| {
        let first = commands.first().map(Command::name).unwrap_or_default();
        let others = if commands.len() > 1 { " and the commands after it" } else { "" };
        let message = format!("the device did not finish `{first}`{others} within {limit:.0?}");
        Err(Error::new(Code::Timeout, message).with_hint("it was stopped; try again, or allow more time"))
    })
}
