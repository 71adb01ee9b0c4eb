//! The process that outlives an agent's server in the mode `develop`, to put settings back if that is killed.

use std::{
    io,
    process::{ChildStdin, Stdio},
    sync::OnceLock,
};

use android_ctl_core::{Result, Sessions, default_state_folder, host::has_settings_to_put_back};
use android_ctl_support::HostProgram;

use crate::settings::{Caller, Settings};

pub(crate) const COMMAND: &str = "put-settings-back";

/// Without it the settings come back at the next connection, so a failure is only logged.
pub(crate) fn start(settings: &Settings) {
    // The system closes it when this process ends, however that comes about.
    static LIFELINE: OnceLock<Option<ChildStdin>> = OnceLock::new();
    LIFELINE.get_or_init(|| {
        let started = settings.command_for_the_same_devices(COMMAND).and_then(|(program, arguments)| {
            HostProgram::new(program).args(arguments).without_secrets().stdin(Stdio::piped()).detach()
        });
        started.inspect_err(|cause| log::warn!("cannot start {COMMAND}: {cause}")).ok()?.stdin.take()
    });
}

pub(crate) async fn run(settings: &Settings) -> Result<u8> {
    _ = io::copy(&mut io::stdin(), &mut io::sink());
    if has_settings_to_put_back(&default_state_folder()?) {
        let sessions = settings.session_builder(&Caller::WatchedAgent, None)?.open_all().await?;
        let all = match &sessions {
            Sessions::One(session) => vec![session],
            Sessions::Several(fleet) => fleet.members().iter().map(|(_, session)| session).collect(),
        };
        // Closing puts back only what is on a device that has been reached.
        for session in all {
            _ = session.device().await;
        }
        sessions.close().await;
    }
    Ok(0)
}
