//! `cmd statusbar`.

use super::windows::WindowState;
use crate::backend::Command;

pub(crate) fn set_shade(is_open: bool) -> Command {
    Command::new("cmd").args(["statusbar", if is_open { "expand-notifications" } else { "collapse" }])
}

/// The shade has the focus while it is open. Up to API 29 it is part of the status bar. The lock screen is the same
/// window, so this holds only while the device is unlocked.
pub(crate) fn is_shade_open(windows: &WindowState) -> Option<bool> {
    Some(["NotificationShade", "StatusBar"].contains(&&*windows.focus.as_ref()?.title))
}
