//! Which app is in front.

use android_ctl_support::text::word;
use schemars::JsonSchema;
use serde::Serialize;

use crate::{
    android::{activity, windows},
    engine::{Context, Operation, operation},
    ops::ui::{Notice, driver::with_notices},
    types::{Category, Code, Error, Info, Outcome, Report, Result, Risk},
};

operation! {
    /// Say which app and activity are in front.
    ///
    /// It does not read the screen, so it is quick and works while that is moving.
    ///
    /// Keywords: current activity, current app, current package, top activity, resumed activity, focused app, activity
    /// open, app open, which activity, which app front, appstate, app state.
    ForegroundApp as foreground_app {}
}

/// The activity in front.
#[derive(Debug, Clone, Serialize, JsonSchema)]
#[non_exhaustive]
pub struct Foreground {
    /// Its app.
    pub package: String,
    /// Its class, in full.
    pub activity: String,
    /// What hides it, such as the lock screen or a crash dialog.
    pub notices: Vec<Notice>,
}

impl Operation for ForegroundApp {
    type Output = Foreground;
    const INFO: Info = Info::new("foreground_app", Category::Apps, Risk::Read).keeps_to_apps();

    async fn run(self, cx: &Context) -> Result<Outcome<Foreground>> {
        let [listed, displays, policy] = windows::commands();
        let [activities, listed, displays, policy] =
            cx.query([activity::activities(), listed, displays, policy]).await?;
        let mut windows = windows::parse(&listed.text(), &displays.text(), &policy.text());
        windows.restrict_to(cx.policy());
        let notices = Notice::all(None, &windows, false);
        let Some(found) = activity::resumed(&activities.text()).or(windows.focused_app) else {
            let unknown = || Error::new(Code::CommandFailed, "`dumpsys` names no activity as being in front");
            return Err(notices.iter().find_map(Notice::as_obstacle).unwrap_or_else(unknown));
        };
        if !cx.policy().reaches(&found.package)
            && windows.focus.and_then(|focus| focus.package).as_ref() != Some(&found.package)
        {
            return Err(crate::ops::ui::driver::another_app_in_front(cx.policy()));
        }
        Ok(Outcome::observed(Foreground { package: found.package, activity: found.class, notices }))
    }
}

impl Report for Foreground {
    fn text(&self) -> String {
        with_notices(&format!("{} {}", word(&self.package), word(&self.activity)), &self.notices)
    }
}
