//! `dumpsys power`, the keyguard, uptime and `reboot`.

use super::{line_after, number_after};
use crate::{backend::Command, types::record};

/// On mains, USB and wireless power.
pub(crate) const ANY_SUPPLY: &str = "7";

record! {
    /// What keeps the device awake.
    Power {
        /// `awake`, `asleep`, `dozing` or `dreaming`.
        wakefulness: String,
        /// Whether it is plugged in.
        plugged_in: Option<bool>,
        /// Whether it stays awake while it is.
        stays_awake: Option<bool>,
        /// After how long without input the screen goes off.
        screen_timeout_ms: Option<u64>,
        /// How many wake locks are held.
        wake_locks: Option<u32>,
    }
}

pub(crate) fn command() -> Command {
    Command::new("dumpsys").arg("power")
}

pub(crate) fn parse(dump: &str) -> Option<Power> {
    Some(Power {
        wakefulness: line_after(dump, "mWakefulness=")?.to_lowercase(),
        plugged_in: line_after(dump, "mIsPowered=").and_then(|flag| flag.parse().ok()),
        stays_awake: number_after(dump, "mStayOnWhilePluggedInSetting=").map(|supplies: u32| supplies != 0),
        screen_timeout_ms: number_after(dump, "mScreenOffTimeoutSetting="),
        wake_locks: number_after(dump, "Wake Locks: size="),
    })
}

/// A keyguard with a PIN shows its pad instead.
pub(crate) fn dismiss_keyguard() -> Command {
    Command::new("wm").arg("dismiss-keyguard")
}

pub(crate) fn uptime() -> Command {
    Command::new("cat").arg("/proc/uptime")
}

pub(crate) fn parse_uptime(text: &str) -> Option<u64> {
    text.split('.').next()?.parse().ok()
}

pub(crate) fn reboot(into: Option<&str>) -> Command {
    Command::new("reboot").args(into)
}
