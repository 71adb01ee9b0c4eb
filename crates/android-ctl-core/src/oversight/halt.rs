//! Stopping every change at once, in every process that shares the state folder.

use std::{
    fs, io,
    path::{Path, PathBuf},
    time::Duration,
};

use super::Verdict;
use crate::{
    Change, Changed, Code, Context, Error, Options, Outcome, Result, Risk, Session, Verification,
    backend::Command,
    catalog::{Audience, Category, Info, Operation, Scope, operation},
};

/// How often work that is under way looks for a halt.
pub(crate) const LOOK: Duration = Duration::from_millis(100);

fn marker(state_folder: &Path) -> PathBuf {
    state_folder.join("halted")
}

/// In doubt, it is.
pub(super) fn is_halted(state_folder: &Path) -> bool {
    marker(state_folder).try_exists().unwrap_or(true)
}

pub(crate) fn check(options: &Options, risk: Risk) -> Result<()> {
    match risk > Risk::Read && options.state_folder.as_deref().is_some_and(is_halted) {
        true => Err(Error::new(Code::Denied, "a person has halted all changes")
            .with_hint("only they can lift that, with `android-ctl resume`")),
        false => Ok(()),
    }
}

impl Session {
    /// Ends, with the refusal, as soon as changes are halted. For work that spends its time between calls.
    pub async fn until_halted(&self) -> Error {
        loop {
            match check(self.options(), Risk::Interact) {
                Ok(()) => tokio::time::sleep(LOOK).await,
                Err(refusal) => return refusal,
            }
        }
    }
}

/// Both are judged as reads, so that they work in any mode and while halted. No agent can call either.
const fn about(name: &'static str) -> Info {
    Info::new(name, Category::Safety, Risk::Read).may_change().scope(Scope::Host).only_for(Audience::People)
}

async fn switch(cx: &Context, halts: bool) -> Result<Outcome<Changed>> {
    let folder = cx.device.options().state_folder.as_deref();
    let folder = folder
        .ok_or_else(|| Error::new(Code::Unsupported, "without a state folder, other processes cannot be told"))?;
    let state = || if is_halted(folder) { "halted" } else { "running" };
    let (name, action) = if halts { ("halt", "halt all changes") } else { ("resume", "allow changes again") };
    let (before, change) = (state(), Change::new(Risk::Read, action, vec![Command::new("android-ctl").arg(name)]));
    let mut permit = cx.authorize(change.clone())?;
    // A log that cannot be written must not keep anyone from halting.
    cx.audit(Verdict::Allowed, Some(&change), None).or_else(|error| if halts { Ok(()) } else { Err(error) })?;
    let work = async {
        match if halts {
            fs::create_dir_all(folder).and_then(|()| fs::write(marker(folder), ""))
        } else {
            fs::remove_file(marker(folder))
        } {
            Err(cause) if halts || cause.kind() != io::ErrorKind::NotFound => {
                Err(Error::io("change", &marker(folder), &cause))
            }
            _ => Ok(()),
        }
    };
    permit.on_host(work).await?;
    if halts {
        super::hand_off::end_all(folder)?;
    }
    match is_halted(folder) == halts {
        true => Ok(Outcome::new(Verification::StateReadBack, Changed::new(action, Some(before), Some(state())))),
        false => Err(Error::new(Code::NotApplied, format!("changes are still {}", state()))),
    }
}

operation! {
    /// Refuse every change at once, in all of this user's android-ctl processes, until resume.
    ///
    /// Reading still works. An action stops before its next command, and a running shell command, test run or transfer
    /// is ended. So is any hand-off.
    Halt as Session::halt {}
}

impl Operation for Halt {
    type Output = Changed;
    const INFO: Info = about("halt");

    async fn run(self, cx: &Context) -> Result<Outcome<Changed>> {
        switch(cx, true).await
    }
}

operation! {
    /// Lift a halt.
    Resume as Session::resume {}
}

impl Operation for Resume {
    type Output = Changed;
    const INFO: Info = about("resume").never_a_step();

    async fn run(self, cx: &Context) -> Result<Outcome<Changed>> {
        switch(cx, false).await
    }
}
