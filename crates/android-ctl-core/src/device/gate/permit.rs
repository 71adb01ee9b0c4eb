//! The right to run a change's commands, once each and in order.

use std::{collections::VecDeque, slice, time::Duration};

use super::Context;
use crate::{
    Code, Result,
    backend::{Command, Output},
    locked,
};

/// Proof that the gate allowed some commands, and the only way to run them.
#[must_use]
pub struct Permit<'a> {
    cx: &'a Context,
    commands: VecDeque<Command>,
}

impl<'a> Permit<'a> {
    pub(super) fn new(cx: &'a Context, commands: Vec<Command>) -> Self {
        Self { cx, commands: commands.into() }
    }

    /// Runs the next command, so that its output can be checked before the one after. `None` when all have run.
    pub async fn run_next(&mut self) -> Result<Option<Output>> {
        match self.commands.pop_front() {
            Some(command) => self.run(&command).await.map(Some),
            None => Ok(None),
        }
    }

    /// Runs the next two commands side by side, the second starting `delay` after the first.
    pub(crate) async fn run_pair(&mut self, delay: Duration) -> Result<Vec<Output>> {
        let (Some(first), Some(second)) = (self.commands.pop_front(), self.commands.pop_front()) else {
            return Ok(Vec::new());
        };
        let delayed = async {
            tokio::time::sleep(delay).await;
            self.run(&second).await
        };
        tokio::try_join!(self.run(&first), delayed).map(|(first, second)| vec![first, second])
    }

    async fn run(&self, command: &Command) -> Result<Output> {
        locked(&self.cx.progress).sent += 1;
        let result = self.cx.device.0.backend.run(slice::from_ref(command), self.cx.command_limit()).await;
        if result.as_ref().is_err_and(|error| matches!(error.code(), Code::NoDevice | Code::AdbUnavailable)) {
            // There was no link to send it on.
            locked(&self.cx.progress).sent -= 1;
        }
        Ok(result?.pop().unwrap_or_default())
    }
}
