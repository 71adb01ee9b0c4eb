//! Showing the device in scrcpy's window.

use std::{
    io::{Read, Seek},
    process::Stdio,
    time::Duration,
};

use android_ctl_support::{HostProgram, text::excerpt};

use crate::{
    backend::Command,
    engine::{Changed, Context, Operation, operation},
    types::{Audience, Category, Change, Code, Error, Info, Outcome, Result, Risk, Scope, Verification},
};

const PROGRAM: &str = "scrcpy";
/// Most of its failures come at once.
const WATCHED_FOR: Duration = Duration::from_secs(2);

operation! {
    /// Start scrcpy, if it is installed, to show and control the device in a window.
    ///
    /// What is done in that window does not pass the gate.
    ///
    /// Keywords: scrcpy, cast, live view, screen mirroring.
    Mirror as Session::mirror {}
}

impl Operation for Mirror {
    type Output = Changed;
    const INFO: Info =
        Info::new("mirror", Category::Devices, Risk::Modify).scope(Scope::Session).only_for(Audience::People);

    async fn run(self, cx: &Context) -> Result<Outcome<Changed>> {
        let server = cx.session()?.adb_server()?;
        let device = cx.session()?.device().await?;
        let program = which::which(PROGRAM).map_err(|_| {
            Error::new(Code::Unsupported, "scrcpy is not installed").with_hint("get it, and put it on the PATH")
        })?;
        let failure = |cause| Error::io("run", &program, &cause);
        let argument = format!("--serial={}", device.identity().device);
        let action = "start scrcpy";
        let mut permit = cx.authorize(Change::new(Risk::Modify, action, vec![Command::new(PROGRAM).arg(&argument)]))?;
        let mut log = tempfile::tempfile().map_err(failure)?;
        let scrcpy = HostProgram::new(&program)
            .without_secrets()
            .args([argument])
            .env("ADB_SERVER_SOCKET", format!("tcp:{}", server.address()))
            .stdout(Stdio::null())
            .stderr(log.try_clone().map_err(failure)?);
        let mut process = permit.on_host(async { scrcpy.spawn_in_own_group().map_err(failure) }).await?;
        match tokio::time::timeout(WATCHED_FOR, process.wait()).await {
            Ok(Ok(status)) if !status.success() => {
                let mut printed = Vec::new();
                log.rewind().and_then(|()| log.take(1 << 16).read_to_end(&mut printed)).map_err(failure)?;
                let cause = excerpt(String::from_utf8_lossy(&printed).trim());
                Err(Error::new(Code::CommandFailed, format!("scrcpy ended with {status}: {cause}")))
            }
            _ => Ok(Outcome::new(Verification::Unobservable, Changed::new(action, None, None))),
        }
    }
}
