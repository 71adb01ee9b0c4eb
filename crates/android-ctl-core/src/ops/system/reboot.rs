//! Restarting the device.

use std::time::Duration;

use android_ctl_support::Wait;

use super::{booted, operation_info};
use crate::{
    android::{self, power, settings},
    engine::{Changed, Context, Operation, Probe, operation},
    types::{Change, Code, Error, Info, Outcome, Result, Risk, Verification, choice},
};

const BOOT_TIMEOUT: Duration = Duration::from_secs(300);

choice! {
    /// What a device starts in place of Android.
    BootMode {
        /// Its recovery system.
        Recovery,
        /// Its bootloader.
        Bootloader,
    }
}

operation! {
    /// Restart the device, and wait up to five minutes until it has booted.
    ///
    /// It is verified when Android's count of boots has risen. Wireless debugging is usually off after a restart.
    ///
    /// Keywords: restart device, restart phone, power cycle, recovery, bootloader.
    Reboot as reboot {}
    optional {
        /// Start this in place of Android. That is not waited for, and not verified.
        into: BootMode,
    }
}

impl Operation for Reboot {
    type Output = Changed;
    const INFO: Info = operation_info("reboot", Risk::Destructive, 1);

    async fn run(self, cx: &Context) -> Result<Outcome<Changed>> {
        let boot_count = Probe::new(settings::get("global", "boot_count"), |count| {
            Some(format!("boot_{}", count.trim().parse::<u32>().ok()?))
        });
        let into = self.into.map(|mode| mode.to_string());
        let action = match &into {
            Some(mode) => format!("reboot into {mode}"),
            None => "reboot".to_owned(),
        };
        cx.hold_turn().await?;
        let before = boot_count.read(cx).await?;
        let change = Change::new(Risk::Destructive, &action, vec![power::reboot(into.as_deref())]);
        match cx.authorize(change)?.run_next().await {
            // The command may be killed, or lose its link, by what it set off.
            Ok(Some(output)) if output.exit_code < 128 => android::check("reboot", &output)?,
            Err(error) if !matches!(error.code(), Code::Disconnected | Code::Timeout) => return Err(error),
            _ => {}
        }
        if into.is_some() || before.is_none() {
            return Ok(Outcome::new(Verification::Unobservable, Changed::new(action, None, None))
                .with_hint("`devices` shows its state"));
        }
        let wait = Wait::up_to(cx.explicit_timeout().unwrap_or(BOOT_TIMEOUT));
        loop {
            let failure = match async { booted(cx).await.and(boot_count.read(cx).await) }.await {
                Ok(now @ Some(_)) if now != before => {
                    return Ok(Outcome::new(Verification::StateReadBack, Changed { action, before, now }));
                }
                Ok(_) => Error::new(Code::NotApplied, "the device has not restarted"),
                Err(error) if error.is_link_failure() => {
                    Error::new(Code::Timeout, format!("the device is not back: {error}"))
                }
                Err(error) => return Err(error),
            };
            if !wait.again().await {
                return Err(failure.noting(format!("waited {:.0?}", wait.limit)));
            }
        }
    }
}
