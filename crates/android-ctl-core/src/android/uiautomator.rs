//! `uiautomator dump`.

use android_ctl_support::random_token;

use crate::{
    backend::{Command, Output},
    types::{Code, Error, Reason, Result},
};

const KILLED: i32 = 137;

/// Dump, print, remove. The name is new each time because a failed dump exits with 0 and leaves an old file in place.
pub(crate) fn commands() -> Result<[Command; 3]> {
    let file = format!("/data/local/tmp/android-ctl-{}.xml", random_token(6)?);
    Ok([
        Command::new("uiautomator").args(["dump", &file]),
        Command::new("cat").arg(&file),
        Command::new("rm").args(["-f", &file]),
    ])
}

/// The XML, from the outputs of the first two [`commands`].
pub(crate) fn xml(dump: &Output, file: Output) -> Result<Vec<u8>> {
    let printed = dump.both_streams();
    if printed.contains("could not get idle state") {
        Err(Error::new(
            Code::UnreadableScreen,
            "the screen never stopped changing, and `uiautomator` reads only a still one",
        )
        .because(Reason::NeverIdle)
        .with_hint("pause the animation or video; screenshots, keys and taps on a point still work"))
    } else if printed.contains("null root node") {
        Err(no_window())
    } else if dump.exit_code == KILLED
        || printed.contains("already registered")
        || printed.lines().any(|l| l.trim() == "Killed")
    {
        // Android allows one client, and the second kills itself.
        Err(busy())
    } else if file.exit_code == 0 {
        Ok(file.stdout)
    } else if printed.contains("dumped to") {
        Err(Error::new(Code::UnreadableScreen, "`uiautomator` reported success but wrote no file")
            .with_hint("check that the device has free storage"))
    } else {
        Err(super::failure("uiautomator", dump))
    }
}

pub(crate) fn no_window() -> Error {
    Error::new(Code::UnreadableScreen, "no window is ready to be read")
        .because(Reason::BetweenWindows)
        .with_hint("try again in a moment")
}

pub(crate) fn busy() -> Error {
    Error::new(Code::Busy, "another UiAutomation client holds the device")
        .with_hint("stop Appium, uiautomator2, Maestro or the instrumentation test that is running")
}
