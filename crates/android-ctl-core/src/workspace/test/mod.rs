//! What every test runner does around a test: starting the app, watching for crashes, keeping evidence and tidying up.

mod app;
mod evidence;
mod restore;

use android_ctl_support::locked;

pub use self::{app::AppStart, evidence::Attachment};
use crate::{
    android::{
        problems::{Problem, ProblemKind},
        ps,
    },
    engine::{Context, Device, Operation, Session, catalog::CallOptions, gate::TestId},
    ops::{
        logs::{Bookmark, Problems, problems},
        ui::driver::UsedApps,
    },
    types::{Code, Result},
};

/// One test's use of a device, or a fixture's that several tests share. One may begin within another, and either
/// may end first. A change belongs to the one that began last.
///
/// ```no_run
/// # use android_ctl_core::{Lease, catalog::CallOptions, test::{AppStart, Test}};
/// # async fn run(lease: Lease) -> android_ctl_core::Result<()> {
/// let options = CallOptions::default();
/// let mut test = Test::begin(lease.session(), &options).await?;
/// test.start_app(AppStart::of("com.example.shop"), &options).await?;
/// let result = lease.device().tap("Sign in").await;
/// let problems = test.new_problems().await;
/// if result.is_err() || !problems.crashes.is_empty() {
///     test.save_evidence("failure".as_ref(), &options).await;
/// }
/// test.end(&options).await;
/// # Ok(())
/// # }
/// ```
pub struct Test {
    session: Session,
    device: Device,
    started_app: Option<String>,
    id: TestId,
    /// Every problem so far, as text.
    problems: Vec<String>,
    warnings: Vec<String>,
}

/// How far the log has been read, or `None` if it cannot be. Nested tests share it, so each problem is reported once.
#[derive(Default)]
struct LogPosition(tokio::sync::Mutex<Option<Bookmark>>);

/// What went wrong in the apps that a test has started or touched, each with its stack and without secrets.
#[derive(Debug, Default)]
#[non_exhaustive]
pub struct AppProblems {
    /// Crashes and ANRs.
    pub crashes: Vec<String>,
    /// React Native's and Flutter's errors, which an app survives.
    pub errors: Vec<String>,
}

impl Test {
    /// From now on the settings that are changed through this device are noted. First it puts back those that a killed
    /// run has left.
    pub async fn begin(session: &Session, options: &CallOptions) -> Result<Self> {
        let device = session.device().await?.clone();
        let (problems, warnings) = Default::default();
        let mut test = Self { session: session.clone(), device, started_app: None, id: 0, problems, warnings };
        let is_outermost = test.begin_noting_settings(options).await?;
        test.device.open_popup_handlers(test.id);
        if is_outermost && let Some(cx) = Context::if_allowed(&test.device, Problems::INFO) {
            locked(&test.device.extension::<UsedApps>().0).clear();
            let bookmark = test.unless_refused("watch for crashes", Bookmark::at_the_end(&cx).await);
            *test.device.extension::<LogPosition>().0.lock().await = bookmark;
        }
        Ok(test)
    }

    /// Those that no test has been told of yet.
    pub async fn new_problems(&mut self) -> AppProblems {
        let cx = Context::standalone(self.device.clone(), Problems::INFO);
        let position = self.device.extension::<LogPosition>();
        let mut position = position.0.lock().await;
        let Some(bookmark) = &mut *position else { return AppProblems::default() };
        let found = async {
            cx.check_lease().await?;
            problems::after(&cx, bookmark).await
        }
        .await;
        let apps = locked(&self.device.extension::<UsedApps>().0).clone();
        let is_fatal = |problem: &Problem| !matches!(problem.kind, ProblemKind::ReactNative | ProblemKind::Flutter);
        let mut new = AppProblems::default();
        for problem in self.unless_refused("look for crashes", found).into_iter().flatten().rev() {
            // An error does not name its process, which may have ended since.
            let is_own =
                problem.process.as_ref().map_or(!is_fatal(&problem) && cx.policy().apps().is_none(), |process| {
                    apps.iter().any(|app| ps::belongs_to(process, app))
                });
            if is_own {
                let text = self.session.masked(&format!("{problem:#}"));
                self.problems.push(text.clone());
                if is_fatal(&problem) { &mut new.crashes } else { &mut new.errors }.push(text);
            }
        }
        new
    }

    /// What could not be done around the test, since the last call of this.
    pub fn take_warnings(&mut self) -> Vec<String> {
        std::mem::take(&mut self.warnings)
    }

    /// Stops the app that it started, and takes back the settings and pop-up handlers since it began. Gives the
    /// last warnings.
    pub async fn end(mut self, options: &CallOptions) -> Vec<String> {
        self.device.close_popup_handlers(self.id);
        if let Some(app) = self.started_app.take() {
            let stopped = self.device.stop_app(&app).on_behalf_of(options).await;
            self.unless_refused(&format!("stop {app}"), stopped);
        }
        self.end_noting_settings(options).await;
        self.warnings
    }

    /// For steps that a policy or Android may refuse. A device that has died fails its test in another step.
    fn unless_refused<T>(&mut self, what: &str, result: Result<T>) -> Option<T> {
        let is_worth_saying = |code| ![Code::NoDevice, Code::Disconnected, Code::AdbUnavailable].contains(&code);
        let error = result.as_ref().err().filter(|error| is_worth_saying(error.code()));
        self.warnings.extend(error.map(|error| format!("could not {what}: {error}")));
        result.ok()
    }
}
