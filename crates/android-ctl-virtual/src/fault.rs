//! What a test can make go wrong.

use serde::{Deserialize, Serialize};

/// Something that goes wrong on real devices. It lasts until [`VirtualPhone::heal`](crate::VirtualPhone::heal).
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum Fault {
    /// `uiautomator dump` writes this in place of the screen.
    Dump(String),
    /// `screencap` and the helper give this in place of the screen.
    Picture(Vec<u8>),
    /// `screencap` prints its warning about several displays before the picture.
    DisplayWarning,
    /// The program of this name never ends.
    Hang(String),
    /// The cable is out.
    Unplugged,
    /// The next input takes effect, and then the cable comes out.
    UnplugDuringInput,
    /// The vendor refuses injected input.
    InputBlocked,
    /// Apps get their touches and keys, and do nothing with them.
    AppIgnoresInput,
    /// Another UiAutomation client holds the device.
    AutomationBusy,
    /// Another app's window lies over the upper half of the display.
    Overlay,
    /// A field takes the focus, but no keyboard comes up.
    NoKeyboard,
    /// Apps make room for the keyboard, so that what would lie under it is not on the screen at all.
    KeyboardResizes,
    /// A command with this among its words prints what success prints, and changes nothing.
    Ignores(String),
    /// A command with this among its words prints unrelated text, with exit code 0.
    Garbled(String),
    /// `install-commit` fails with this code, such as `INSTALL_FAILED_USER_RESTRICTED`.
    InstallFails(String),
    /// From API level 35, `install-commit` installs the app but ends with warnings and exit code 1.
    InstallWarns,
    /// Writing a file or an APK fails part-way.
    FullDisk,
    /// The cable comes out part-way through the next push, pull or `install-write`.
    UnplugDuringTransfer,
    /// The shop's pages start with an advertisement, which moves everything down.
    ShopAdvertises,
    /// The shop refuses every sign-in.
    ShopIsBroken,
    /// The helper cannot be started.
    NoHelper,
    /// The helper fails when it comes to a step with this verb, such as `read`, or has done one: `after tap`.
    Helper(HelperFailure, String),
}

/// How the helper fails.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum HelperFailure {
    /// It exits.
    Crashes,
    /// It stops answering.
    Hangs,
    /// It prints unrelated text, and then stops answering.
    Garbles,
}
