//! The only way to a device's backend.
//!
//! [`GuardedBackend`] keeps the backend private to this module. An operation gets a [`Context`], which runs queries and
//! exchanges a [`Change`](crate::Change) for a [`Permit`]; a permit runs the commands that were judged, and no others.

mod cleanup;
mod conclude;
mod context;
mod fence;
mod helper;
mod judge;
mod oversee;
mod permit;
mod stream;
mod switch;
mod transfer;
mod undo_log;

use std::{sync::Arc, time::Duration};

pub(super) use self::{cleanup::Cleanups, switch::BackendSwitch};
pub use self::{context::Context, permit::Permit};
pub(crate) use self::{
    fence::{Fence, LEASE_EXPIRY, Moment, Renewal},
    permit::RANDOM,
    stream::Stream,
    switch::ClientBackends,
    transfer::{Meter, TransferFailure, TransferProgress},
    undo_log::{OWN_FOLDER, TestId, Undo, UndoLog},
};
use super::helper::Helper;
use crate::{
    backend::{Command, DeviceBackend, Identity, Output},
    types::{Code, Error, Result},
};

#[derive(Clone)]
pub(super) struct GuardedBackend {
    backend: Arc<dyn DeviceBackend>,
    helper: Arc<Helper>,
}

impl GuardedBackend {
    pub(super) fn new(backend: Arc<dyn DeviceBackend>) -> Self {
        Self { backend, helper: Arc::default() }
    }

    pub(super) fn identity(&self) -> Identity {
        self.backend.identity()
    }

    /// Returns exactly one output for each command.
    async fn run(&self, commands: &[Command], limit: Duration) -> Result<Vec<Output>> {
        for command in commands {
            log::debug!("run {}", command.for_log());
        }
        let mut outputs = within(limit, commands, self.backend.run_all(commands)).await?;
        if outputs.len() != commands.len() {
            return Err(Error::new(Code::CommandFailed, "the backend did not answer every command"));
        }
        for (command, output) in commands.iter().zip(&mut outputs) {
            command.hide_secrets_in(output);
        }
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
