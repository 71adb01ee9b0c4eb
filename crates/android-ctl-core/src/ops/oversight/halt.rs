//! Halting, and lifting a halt.

use std::{fs, io};

use crate::{
    backend::Command,
    engine::{
        Changed, Context, Operation, operation,
        oversight::{
            Verdict,
            halt::{is_halted, marker},
            hand_off,
        },
    },
    types::{Audience, Category, Change, Code, Error, Info, Outcome, Result, Risk, Scope, Verification},
};

/// Both are judged as reads, so that they work in any mode and while halted. No agent can call either.
const fn about(name: &'static str) -> Info {
    Info::new(name, Category::Safety, Risk::Read).may_change().scope(Scope::Host).only_for(Audience::People)
}

async fn switch(cx: &Context, halts: bool) -> Result<Outcome<Changed>> {
    let no_folder = || Error::new(Code::Unsupported, "without a state folder, other processes cannot be told");
    let folder = cx.state_folder().ok_or_else(no_folder)?;
    let state = || if is_halted(folder) { "halted" } else { "running" };
    let before = state();
    let (name, action) = if halts { ("halt", "halt all changes") } else { ("resume", "allow changes again") };
    let change = Change::new(Risk::Read, action, vec![Command::new("android-ctl").arg(name)]);
    let mut permit = cx.authorize(change.clone())?;
    let logged = cx.audit(Verdict::Allowed, Some(&change), None);
    // A log that cannot be written must not keep anyone from halting.
    if !halts {
        logged?;
    }
    let unwritable = |cause| Error::io("change", &marker(folder), &cause);
    permit.on_host(async { set_marker(folder, halts).map_err(unwritable) }).await?;
    if halts {
        hand_off::end_all(folder)?;
    }
    if is_halted(folder) != halts {
        return Err(Error::new(Code::NotApplied, format!("changes are still {}", state())));
    }
    Ok(Outcome::new(Verification::StateReadBack, Changed::new(action, Some(before), Some(state()))))
}

fn set_marker(folder: &std::path::Path, halts: bool) -> io::Result<()> {
    if halts {
        fs::create_dir_all(folder)?;
        return fs::write(marker(folder), "");
    }
    match fs::remove_file(marker(folder)) {
        Err(cause) if cause.kind() == io::ErrorKind::NotFound => Ok(()),
        removed => removed,
    }
}

operation! {
    /// Refuse every change at once, in all of this user's android-ctl processes, until resume.
    ///
    /// Reading still works. An action stops before its next command, and a running shell command, test run or transfer
    /// is ended. So is any hand-off.
    ///
    /// Keywords: emergency stop, kill switch, panic, stop everything.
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
    ///
    /// Keywords: unhalt, lift halt.
    Resume as Session::resume {}
}

impl Operation for Resume {
    type Output = Changed;
    const INFO: Info = about("resume").never_a_step();

    async fn run(self, cx: &Context) -> Result<Outcome<Changed>> {
        switch(cx, false).await
    }
}
