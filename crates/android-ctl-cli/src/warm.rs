//! The command that other commands start, to keep a device warm for those that follow.

use std::ffi::OsString;

use android_ctl_core::{Result, adb};

/// It is not in the grammar, so that this long-lived process need not build the catalog.
pub(crate) const COMMAND: &str = "keep-device-warm";

pub(crate) async fn run(arguments: &[OsString]) -> Result<u8> {
    adb::keep_warm(arguments).await.map(|()| 0)
}
