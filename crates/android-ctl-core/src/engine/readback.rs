//! Making a change, and reading the device until it shows.

use android_ctl_support::{Wait, text::word};

use super::{Context, Permit, gate::Undo};
use crate::{
    android,
    backend::{Command, Output},
    policy::develop,
    types::{Change, Code, Error, Outcome, Report, Result, Verification, record},
};

record! {
    /// A change, with the state that was read before and after it.
    Changed {
        /// What was done.
        action: String,
        /// The state before, if it could be read.
        before: Option<String>,
        /// The state afterwards, if it could be read.
        now: Option<String>,
    }
}

impl Changed {
    /// What was done, and the state before and after it where that is known.
    pub fn new(action: impl Into<String>, before: Option<&str>, now: Option<&str>) -> Self {
        Self { action: action.into(), before: before.map(str::to_owned), now: now.map(str::to_owned) }
    }
}

impl Report for Changed {
    fn text(&self) -> String {
        match (self.before.as_deref().map(word), self.now.as_deref().map(word)) {
            (Some(before), Some(now)) if before == now => format!("{}; it was already {now}", self.action),
            (Some(before), Some(now)) => format!("{}; it was {before}, and is {now}", self.action),
            (None, Some(now)) => format!("{}; it is {now}", self.action),
            (_, None) => self.action.clone(),
        }
    }
}

type Reader = Box<dyn Fn(&[Output]) -> Option<String> + Send + Sync>;
type Undoer = Box<dyn Fn(&str, &str) -> Undo + Send + Sync>;

/// A way to read one state of the device as text, before a change and after it.
pub struct Probe {
    commands: Vec<Command>,
    read: Reader,
    undo: Option<Undoer>,
}

impl Probe {
    /// `read` gets what the command printed, and gives the state, or `None` if it cannot tell. The command must change nothing.
    pub fn new<S: Into<String>>(command: Command, read: impl Fn(&str) -> Option<S> + Send + Sync + 'static) -> Self {
        Self::of_all([command], move |[output]| read(&output.text()).map(Into::into))
    }

    pub(crate) fn of_all<const N: usize>(
        commands: [Command; N],
        read: impl Fn(&[Output; N]) -> Option<String> + Send + Sync + 'static,
    ) -> Self {
        Self { commands: commands.into(), read: Box::new(move |outputs| read(outputs.try_into().ok()?)), undo: None }
    }

    /// For a setting that a test puts back. `undo` gets the operation's name and the state before the change.
    pub(crate) fn undone_with(self, undo: impl Fn(&str, &str) -> Undo + Send + Sync + 'static) -> Self {
        Self { undo: Some(Box::new(undo)), ..self }
    }

    /// The same, if the operation takes that state as its one parameter.
    pub(crate) fn undone_by(self, parameter: &'static str) -> Self {
        self.undone_with(move |operation, before| Undo {
            setting: operation.trim_start_matches("set_").to_owned(),
            operation: operation.to_owned(),
            arguments: serde_json::json!({parameter: before}),
        })
    }

    pub(crate) async fn read(&self, cx: &Context) -> Result<Option<String>> {
        Ok((self.read)(&cx.query_all(&self.commands).await?))
    }
}

impl Permit<'_> {
    /// Runs the remaining commands, up to the first that fails.
    pub(crate) async fn run_all(mut self) -> Result<()> {
        while let Some(name) = self.next_name() {
            android::check(&name, &self.run_next().await?.unwrap_or_default())?;
        }
        Ok(())
    }
}

impl Context {
    /// Passes a change through the gate, runs its commands, and waits until `probe` reads `wanted`.
    ///
    /// The outcome is verified only if it does. Another state is the error [`Code::NotApplied`].
    pub async fn apply(&self, change: Change, probe: &Probe, wanted: &str) -> Result<Outcome<Changed>> {
        self.apply_until(change, probe, |now| now == wanted).await
    }

    pub(crate) async fn apply_until(
        &self,
        change: Change,
        probe: &Probe,
        is_wanted: impl Fn(&str) -> bool,
    ) -> Result<Outcome<Changed>> {
        let (before, action) = (probe.read(self).await?, change.to_string());
        let undo = probe.undo.as_ref().zip(before.as_deref()).map(|(undo, before)| undo(self.operation_name(), before));
        self.authorize_undoable(change, undo.as_slice()).await?.run_all().await?;
        self.confirm(Changed { action, before, now: None }, probe, is_wanted).await
    }

    /// As [`authorize`](Self::authorize), for a change of settings that these calls take back.
    pub(crate) async fn authorize_undoable(&self, change: Change, undos: &[Undo]) -> Result<Permit<'_>> {
        let is_covered = |undo: &Undo| develop::covers(&undo.setting) && self.could_put_back(undo);
        let permit = self.authorize(change.routine(!undos.is_empty() && undos.iter().all(is_covered)))?;
        for undo in undos {
            if develop::puts_back(&undo.setting) {
                self.put_back_later(undo).await?;
            }
            self.note_undo(undo.clone()).await?;
        }
        Ok(permit)
    }

    /// Runs a change's commands, up to the first that fails.
    pub(crate) async fn carry_out(&self, change: Change) -> Result<()> {
        self.authorize(change)?.run_all().await
    }

    /// Waits until `probe` reads a state that is wanted. Another state is an error; an unknown one is not verified.
    pub(crate) async fn confirm(
        &self,
        mut changed: Changed,
        probe: &Probe,
        is_wanted: impl Fn(&str) -> bool,
    ) -> Result<Outcome<Changed>> {
        let wait = Wait::up_to(self.patience());
        loop {
            changed.now = probe.read(self).await?;
            match changed.now.as_deref() {
                Some(now) if is_wanted(now) => return Ok(Outcome::new(Verification::StateReadBack, changed)),
                // What could not be read before will not become readable by waiting.
                now if now.or(changed.before.as_deref()).is_some() && wait.again().await => {}
                Some(now) => {
                    let message =
                        format!("Android accepted the request to {}, but the state is {}", changed.action, word(now));
                    return Err(Error::new(Code::NotApplied, message).with_detail("now", now));
                }
                None => {
                    return Ok(Outcome::new(Verification::StateUnreadable, changed)
                        .with_hint("it was sent, but this device reports the state in a way that is not understood"));
                }
            }
        }
    }
}
