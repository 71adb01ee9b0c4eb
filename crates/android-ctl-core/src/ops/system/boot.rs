//! Telling whether Android has booted.

use crate::{
    android::{packages, properties, windows},
    engine::Context,
    types::{Code, Error, Report, Result, record},
};

record! {
    /// A device that has booted.
    Ready {
        /// Its serial.
        device: String,
        /// Whether it is asleep, or shows the lock screen.
        locked: Option<bool>,
    }
}

impl Report for Ready {}

/// The device's state if Android is up. The property alone stays set while a crashed system restarts.
pub(crate) async fn booted(cx: &Context) -> Result<Ready> {
    let [flag, system, policy] =
        cx.query([properties::get("sys.boot_completed"), packages::path("android", None), windows::policy()]).await?;
    if flag.text().trim() != "1" || !system.text().starts_with("package:") {
        return Err(Error::new(Code::NoDevice, "the device is still booting"));
    }
    let state = windows::parse("", "", &policy.text());
    Ok(Ready {
        device: cx.device.identity().device,
        locked: state.locked.map(|locked| locked || state.locked_behind || state.awake == Some(false)),
    })
}
