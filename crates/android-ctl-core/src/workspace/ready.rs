//! Waiting for a device to be attached, booted and unlocked.

use std::time::Duration;

use android_ctl_support::Wait;

use crate::{
    engine::{Context, Operation, operation},
    ops::system::{Ready, booted},
    types::{Category, Code, Error, Info, Outcome, Result, Risk, Scope},
};

const DEFAULT_WAIT: Duration = Duration::from_secs(120);

operation! {
    /// Wait until the device is attached and has finished booting.
    ///
    /// Keywords: wait-for-device, boot completed, finish booting, wait boot, come online.
    WaitUntilReady as Session::wait_until_ready {}
    optional {
        /// Also wait until it is awake and unlocked.
        unlocked: bool,
        /// Default: 120000.
        timeout_ms: u32,
    }
}

impl Operation for WaitUntilReady {
    type Output = Ready;
    const INFO: Info =
        Info::new("wait_until_ready", Category::Devices, Risk::Read).scope(Scope::Session).keeps_to_apps();

    async fn run(self, cx: &Context) -> Result<Outcome<Ready>> {
        let limit = self.timeout_ms.map(|ms| Duration::from_millis(ms.into())).or(cx.explicit_timeout());
        if cx.is_dry_run() {
            return booted(&cx.on(cx.session()?.device().await?)).await.map(Outcome::observed);
        }
        let session = cx.session()?;
        let wait = Wait::up_to(limit.unwrap_or(DEFAULT_WAIT));
        loop {
            let failure = match async { booted(&cx.on(session.device().await?)).await }.await {
                Ok(ready) if self.unlocked != Some(true) || ready.locked == Some(false) => {
                    return Ok(Outcome::observed(ready));
                }
                Ok(Ready { locked: None, .. }) => {
                    Error::new(Code::Locked, "whether the device is locked cannot be read")
                }
                Ok(_) => Error::new(Code::Locked, "the device is locked").with_hint("use unlock"),
                Err(error) if error.is_link_failure() && error.code() != Code::AdbUnavailable => error,
                Err(error) => return Err(error),
            };
            if !wait.again().await {
                let late = Error::new(Code::Timeout, format!("after {:.0?}, {failure}", wait.limit));
                return Err(match failure.hint() {
                    Some(hint) => late.with_hint(hint),
                    None => late,
                });
            }
        }
    }
}
