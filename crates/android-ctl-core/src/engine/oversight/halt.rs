//! Stopping every change at once, in every process that shares the state folder.

use std::{
    path::{Path, PathBuf},
    time::Duration,
};

use android_ctl_support::poll_until;

use crate::{
    engine::{Options, Session},
    types::{Code, Error, Result, Risk},
};

/// How often work that is under way looks for a halt.
pub(crate) const POLL: Duration = Duration::from_millis(100);

pub(crate) fn marker(state_folder: &Path) -> PathBuf {
    state_folder.join("halted")
}

/// A marker that cannot be checked counts as a halt.
pub(crate) fn is_halted(state_folder: &Path) -> bool {
    marker(state_folder).try_exists().unwrap_or(true)
}

pub(crate) fn check(options: &Options, risk: Risk) -> Result<()> {
    if risk > Risk::Read && options.state_folder.as_deref().is_some_and(is_halted) {
        let refusal = Error::new(Code::Denied, "a person has halted all changes");
        return Err(refusal.with_hint("only they can lift that, with `android-ctl resume`"));
    }
    Ok(())
}

impl Session {
    /// Ends, with the refusal, as soon as changes are halted. For work that spends its time between calls.
    pub async fn until_halted(&self) -> Error {
        poll_until(POLL, || check(self.options(), Risk::Interact).err()).await
    }
}
