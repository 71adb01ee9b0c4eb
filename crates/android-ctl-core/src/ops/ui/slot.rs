//! The device's one UiAutomation slot: asking our own helpers for it, and naming anyone else who has it.

use std::time::Duration;

use android_ctl_support::Wait;

use crate::{
    android::accessibility,
    backend::Command,
    engine::Context,
    types::{Error, Result},
};

/// A helper keeps the slot only while this file holds its marker.
const CLAIM: &str = "/data/local/tmp/android-ctl-slot";
/// How long a helper may take to let go, since it first finishes its request.
const HANDOVER: Duration = Duration::from_secs(3);

/// Tells our helper to let go of the slot. The command succeeds only if one had the slot, or was killed while it had.
pub(crate) fn release_command() -> Command {
    Command::new("rm").arg(CLAIM)
}

/// Whether the slot is free, waiting for that if it `was_ours`. `None` if Android does not say.
pub(crate) async fn is_free(cx: &Context, was_ours: bool) -> Result<Option<bool>> {
    let wait = Wait::up_to(if was_ours { HANDOVER } else { Duration::ZERO });
    loop {
        let is_held = accessibility::has_automation(&cx.query([accessibility::command()]).await?[0].text());
        if is_held == Some(false) || !wait.again().await || is_held.is_none() {
            return Ok(is_held.map(|is_held| !is_held));
        }
    }
}

/// Takes the slot from whichever of our helpers has it, in any process, and says whether one had.
pub(crate) async fn reclaim(cx: &Context) -> Result<bool> {
    let was_ours = cx.query([release_command()]).await?[0].exit_code == 0;
    if was_ours {
        is_free(cx, true).await?;
    }
    Ok(was_ours)
}

/// Adds to the error for a slot that is taken. Android does not say by whom, so this goes by the running processes.
pub(crate) async fn name_holder(cx: &Context, busy: Error) -> Error {
    let listed = cx.query([accessibility::processes()]).await;
    match listed.ok().and_then(|[listed]| accessibility::likely_holder(&listed.text())) {
        Some((tool, pid)) => busy
            .noting(format!("{tool} is running, as process {pid}"))
            .with_hint(format!("stop {tool}, or wait until it has finished"))
            .with_detail("holder", tool),
        None => busy,
    }
}
