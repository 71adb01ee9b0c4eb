//! What a test can make go wrong.

use serde::{Deserialize, Serialize};

/// Something that goes wrong on real devices. It lasts until [`VirtualPhone::heal`](crate::VirtualPhone::heal).
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum Fault {
    /// `uiautomator dump` writes this in place of the screen.
    Dump(String),
    /// `screencap` prints this in place of the screen.
    Picture(Vec<u8>),
    /// `screencap` prints its warning about several displays before the picture.
    DisplayWarning,
    /// The program of this name never ends.
    Hang(String),
    /// The cable is out.
    Unplugged,
    /// The next `input` command takes effect, and then the cable comes out.
    UnplugDuringInput,
    /// The vendor refuses injected input.
    InputBlocked,
    /// Another UiAutomation client holds the device.
    AutomationBusy,
    /// Another app's window lies over the upper half of the display.
    Overlay,
    /// A field takes the focus, but no keyboard comes up.
    NoKeyboard,
}
