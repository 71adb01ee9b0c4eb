//! Turning an app's crash or hang during an action into the call's error.

use super::{Notice, NoticeKind, ScreenState, SentAction, Ui};
use crate::{
    android::{crashes::Crash, ps},
    ops::logs,
    types::{Code, Error},
};

const SEE_PROBLEMS: &str = "`problems` has the whole trace; launch_app opens the app again";

/// The error for a call that cannot succeed because of `failure`.
pub(super) fn app_failed(message: String, failure: &Notice) -> Error {
    let hint = match failure.kind {
        NoticeKind::NotResponding => "read the screen, and answer Android's dialog if it shows one",
        _ => SEE_PROBLEMS,
    };
    let mut error = Error::new(Code::AppFailed, message).with_hint(hint);
    error.0.failed_process.clone_from(&failure.package);
    error.with_detail("package", &failure.package).with_detail("failure", &failure.message)
}

impl SentAction {
    /// The apps that had the input, or that it led to.
    pub(super) fn apps<'a>(&'a self, after: &'a ScreenState) -> impl Iterator<Item = &'a str> {
        let focused_app = |state: &'a ScreenState| state.windows.focused_app.as_ref().map(|app| app.package.as_str());
        let in_front = [self.before.package(), after.package(), focused_app(&self.before), focused_app(after)];
        in_front.into_iter().flatten().chain(self.opened.as_deref())
    }

    /// The crash or not-responding dialog that has come up since before the action, whichever app it is about.
    pub(super) fn new_failure_dialog(&self, after: &ScreenState) -> Option<Notice> {
        let earlier = self.before.failure_dialog();
        let is_new = |now: &Notice| earlier.is_none_or(|old| (old.kind, &old.package) != (now.kind, &now.package));
        after.failure_dialog().filter(is_new)
    }

    fn logged_failure<'a>(&self, after: &'a ScreenState) -> Option<&'a Crash> {
        let earlier = self.before.crashes.as_ref()?;
        let mut logged = after.crashes.iter().flatten().filter(|crash| !earlier.contains(crash));
        // If Android did not say which app was opened, any new crash may be that app's.
        let is_app_unknown = self.opens_an_app && self.opened.is_none();
        logged.find(|crash| is_app_unknown && !crash.not_responding || self.apps(after).any(|app| crash.is_of(app)))
    }
}

impl ScreenState {
    pub(super) fn failure_dialog(&self) -> Option<Notice> {
        self.notices().into_iter().find(Notice::is_failure)
    }
}

impl Ui<'_> {
    /// How one of the action's apps has failed, if one has.
    pub(super) async fn failure_during(&self, sent: &SentAction, after: &ScreenState) -> Option<Notice> {
        if let Some(crash) = sent.logged_failure(after) {
            return Some(self.describe_crash(crash).await);
        }
        // Some vendors switch the log off. Android shows a crash dialog only for an app that was in front or was being
        // opened, while the system UI or the launcher can hang at any time.
        sent.new_failure_dialog(after).filter(|dialog| {
            let is_about = |app| dialog.package.as_deref().is_none_or(|name| ps::belongs_to(name, app));
            dialog.kind == NoticeKind::Crash || sent.apps(after).any(is_about)
        })
    }

    /// The event log names the exception, and only the crash log has its frames.
    pub(super) async fn describe_crash(&self, crash: &Crash) -> Notice {
        Notice::of_crash(crash, logs::first_frame(&self.cx.device, crash).await.as_deref())
    }
}
