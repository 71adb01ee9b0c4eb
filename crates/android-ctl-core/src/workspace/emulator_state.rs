//! A running emulator's snapshots.

use android_ctl_support::text::excerpt;

use super::emulators::{chosen_emulator, run_in_console};
use crate::{
    engine::{Changed, Context, Operation, operation},
    transport::adb::emulator,
    types::{Category, Code, Error, Info, Listing, Outcome, Result, Risk, Scope, Verification},
};

const fn info(name: &'static str, risk: Risk) -> Info {
    Info::new(name, Category::Devices, risk).scope(Scope::Session)
}

async fn snapshots(cx: &Context, serial: &str) -> Result<Vec<String>> {
    let listing = tokio::time::timeout(cx.command_limit(), emulator::console(serial, "avd snapshot list")).await;
    let answer = listing.map_err(|_| Error::new(Code::Timeout, "the emulator's console does not answer"))??;
    let unknown =
        || Error::new(Code::CommandFailed, format!("the list of snapshots is not understood: {}", excerpt(&answer)));
    emulator::snapshots(&answer).ok_or_else(unknown)
}

/// The emulator's serial, and whether it has this snapshot.
async fn look_up(cx: &Context, name: &str) -> Result<(String, bool)> {
    if !emulator::is_name(name) {
        return Err(Error::invalid("a snapshot's name has only letters, digits, points, hyphens and underscores"));
    }
    let serial = chosen_emulator(cx).await?;
    let exists = snapshots(cx, &serial).await?.iter().any(|other| other == name);
    Ok((serial, exists))
}

/// Loads or deletes a snapshot, as `verb` says. The snapshot must exist.
async fn use_snapshot(cx: &Context, verb: &str, name: &str) -> Result<String> {
    let (serial, true) = look_up(cx, name).await? else {
        return Err(Error::new(Code::NotFound, format!("there is no snapshot {name}")));
    };
    let action = format!("{verb} the snapshot {name}");
    run_in_console(cx, &serial, Risk::Destructive, &action, &format!("avd snapshot {verb} {name}"))
        .await
        .map(|_| action)
}

operation! {
    /// List the chosen emulator's snapshots.
    ///
    /// Keywords: saved states.
    ListSnapshots as Session::list_snapshots {}
}

impl Operation for ListSnapshots {
    type Output = Listing<String>;
    const INFO: Info = info("list_snapshots", Risk::Read);

    async fn run(self, cx: &Context) -> Result<Outcome<Self::Output>> {
        Ok(Outcome::observed(Listing::all(snapshots(cx, &chosen_emulator(cx).await?).await?)))
    }
}

operation! {
    /// Save the chosen emulator's whole state.
    ///
    /// Replacing a snapshot is destructive, and is not verified: the name was there before.
    ///
    /// Keywords: checkpoint, save state.
    SaveSnapshot as Session::save_snapshot {
        /// The snapshot's name.
        name: String,
    }
}

impl Operation for SaveSnapshot {
    type Output = Changed;
    const INFO: Info = info("save_snapshot", Risk::Modify).positional(1);

    async fn run(self, cx: &Context) -> Result<Outcome<Changed>> {
        let name = &self.name;
        let (serial, existed) = look_up(cx, &self.name).await?;
        let (risk, verb) = if existed { (Risk::Destructive, "replace") } else { (Risk::Modify, "save") };
        let action = format!("{verb} the snapshot {name}");
        run_in_console(cx, &serial, risk, &action, &format!("avd snapshot save {name}")).await?;
        if !snapshots(cx, &serial).await?.contains(name) {
            return Err(Error::new(Code::NotApplied, format!("the emulator does not list the snapshot {name}")));
        }
        if existed {
            return Ok(Outcome::new(Verification::Unobservable, Changed::new(action, None, None)));
        }
        Ok(Outcome::new(Verification::StateReadBack, Changed::new(action, None, Some("listed"))))
    }
}

operation! {
    /// Return the chosen emulator to a snapshot, losing its present state.
    ///
    /// Nothing on the device tells which snapshot it runs from, so this is not verified.
    ///
    /// Keywords: restore snapshot, roll back, revert emulator.
    LoadSnapshot as Session::load_snapshot {
        /// The snapshot's name.
        name: String,
    }
}

impl Operation for LoadSnapshot {
    type Output = Changed;
    const INFO: Info = info("load_snapshot", Risk::Destructive).positional(1);

    async fn run(self, cx: &Context) -> Result<Outcome<Changed>> {
        let loaded = Changed::new(use_snapshot(cx, "load", &self.name).await?, None, None);
        Ok(Outcome::new(Verification::Unobservable, loaded).with_hint("the link is remade; use wait_until_ready"))
    }
}

operation! {
    /// Delete one of the chosen emulator's snapshots.
    ///
    /// Keywords: remove snapshot.
    DeleteSnapshot as Session::delete_snapshot {
        /// The snapshot's name.
        name: String,
    }
}

impl Operation for DeleteSnapshot {
    type Output = Changed;
    const INFO: Info = info("delete_snapshot", Risk::Destructive).positional(1);

    async fn run(self, cx: &Context) -> Result<Outcome<Changed>> {
        let action = use_snapshot(cx, "delete", &self.name).await?;
        let (_, still_exists) = look_up(cx, &self.name).await?;
        if still_exists {
            return Err(Error::new(Code::NotApplied, format!("the emulator still lists the snapshot {}", self.name)));
        }
        Ok(Outcome::new(Verification::StateReadBack, Changed::new(action, Some("listed"), Some("gone"))))
    }
}
