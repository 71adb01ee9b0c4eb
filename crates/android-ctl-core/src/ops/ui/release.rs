//! Making way for another tool.

use super::slot;
use crate::{
    android::uiautomator,
    engine::{Changed, Context, Operation, operation},
    types::{Category, Change, Info, Outcome, Result, Risk, Verification},
};

operation! {
    /// Free the device's one UiAutomation slot, for Appium, Maestro or a UI Automator test.
    ///
    /// The helper of any android-ctl process lets go of it, and takes it again at its next read of the screen. It also
    /// lets go after ten idle seconds, and for `run_tests`.
    ///
    /// Keywords: UiAutomation, already registered, Appium conflict.
    ReleaseUi as release_ui {}
}

impl Operation for ReleaseUi {
    type Output = Changed;
    const INFO: Info = Info::new("release_ui", Category::Screen, Risk::Interact).keeps_to_apps();

    async fn run(self, cx: &Context) -> Result<Outcome<Changed>> {
        let action = "free the UiAutomation slot";
        cx.hold_turn().await?;
        let asked =
            cx.authorize(Change::new(Risk::Interact, action, vec![slot::release_command()]))?.run_next().await?;
        let was_ours = asked.is_some_and(|asked| asked.exit_code == 0);
        let changed = |now| Changed::new(action, was_ours.then_some("held"), now);
        match slot::is_free(cx, was_ours).await? {
            Some(true) => Ok(Outcome::new(Verification::StateReadBack, changed(Some("free")))),
            Some(false) => Err(slot::name_holder(cx, uiautomator::busy()).await),
            None => Ok(Outcome::new(Verification::StateUnreadable, changed(None))),
        }
    }
}
