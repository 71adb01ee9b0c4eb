//! Starting an app's keeper, and waiting for it to catch up.

use std::{sync::Arc, time::Duration};

use android_ctl_core::{
    Code, Context, Error, Outcome, Result, Verification,
    catalog::{Info, Operation},
    debugger::{DebuggableApp, Debuggee},
    operation, tasks,
};
use android_ctl_support::{Wait, text::word};
use serde_json::json;

use super::{
    Hook, HookState, keeper,
    saved::{HookSpec, Hooks},
    spelling,
    status::Status,
};
use crate::{
    Page,
    app_folder::{self, AppFolder, POLL_INTERVAL},
    background::Task,
    define::attaching,
    java::names::MethodName,
};

const DEFAULT_LIMIT: Duration = Duration::from_secs(30);

/// The policy's permission to switch a hook on, and to start a keeper.
pub(super) struct HookPermit {
    pub(super) app_folder: AppFolder,
    app: Arc<Debuggee>,
}

impl HookPermit {
    /// Asks the policy. `spec` is the hook to set, or `None` to keep those that are saved.
    pub(super) async fn request(cx: &Context, package: &str, action: &str, spec: Option<&HookSpec>) -> Result<Self> {
        let device = app_folder::device_folder(cx)?;
        let app = DebuggableApp::find(cx, package).await?;
        let app_folder = AppFolder::new(&device, app.package());
        let hooks = Hooks::load(&device)?;
        let shown = approval_lines(&app_folder, &hooks, spec);
        Ok(Self { app: Arc::new(app.authorize(cx, action, shown)?), app_folder })
    }

    async fn start_keeper(&self, cx: &Context) -> Result<()> {
        if self.app_folder.has_keeper() {
            Ok(())
        } else if tasks::are_detached(cx) {
            let mut catalog = cx.catalog();
            catalog.add::<HookKeep>();
            let started =
                tasks::start_authorized(cx, catalog, HookKeep::INFO, json!({"package": self.app_folder.package})).await;
            started.map(drop).map_err(|error| error.noting("from the command line, hook_keep is what keeps a hook"))
        } else {
            let keeper = Task::start(keeper::keep(self.app_folder.clone(), self.app.clone()))?;
            cx.spawn_until_closed(async { keeper.result().await? });
            Ok(())
        }
    }

    /// Waits for a hook that was switched on in `revision`. Fails if no process armed it and at least one refused it.
    pub(super) async fn arm(&self, cx: &Context, id: &str, revision: u64) -> Result<Outcome<Hook>> {
        self.start_keeper(cx).await?;
        let status = wait_for_revision(cx, &self.app_folder, revision, true).await?;
        let saved = Hooks::load(&self.app_folder.device)?.select(cx, Some(id), None)?;
        let saved = saved.first().ok_or_else(|| Error::new(Code::NotFound, "the hook is gone"))?;
        let hook = status.hook(true, saved);
        match (hook.state, status.failures(id).next()) {
            (HookState::Armed, _) => Ok(Outcome::new(Verification::StateReadBack, hook)),
            (HookState::Off, _) => {
                Err(Error::new(Code::NotApplied, hook.problem.unwrap_or("it was switched off meanwhile".into())))
            }
            (_, Some(failure)) => Err(failure.clone().into()),
            _ => {
                let is_in_apks = spelling::check(&self.app, MethodName::parse(&hook.method)?).await?;
                let hint = if !is_in_apks {
                    "that class is not in the app's APKs; it is armed if the app loads it. dex_search gives names"
                } else if status.processes.is_empty() {
                    "the app is not running; it is armed when the app starts"
                } else {
                    "the app has not loaded that class; it is armed when it does"
                };
                Ok(Outcome::new(Verification::Waiting, hook).with_hint(hint))
            }
        }
    }
}

/// What a person is asked to approve. A new keeper also sets the app's other hooks, so those are then shown too.
fn approval_lines(app_folder: &AppFolder, hooks: &Hooks, new: Option<&HookSpec>) -> Vec<String> {
    let mut lines =
        vec![format!("# attach a debugger to each process of {}, also after a restart", word(&app_folder.package))];
    if let Some(new) = new {
        lines.extend(new.lines());
        for hook in &hooks.all {
            if hook.package == app_folder.package && new.replaces(&hook.spec) && *new != hook.spec {
                lines.push(format!("# in place of {}", hook.id));
            }
        }
    }
    if new.is_none() || !app_folder.has_keeper() {
        for hook in hooks.on(&app_folder.package) {
            if !new.is_some_and(|new| new.replaces(&hook.spec)) {
                lines.push(format!("# saved as {}:", hook.id));
                lines.extend(hook.spec.lines());
            }
        }
    }
    lines
}

/// Waits until every process matches `revision`. Unless `needs_keeper` is set, it also returns if there is no keeper,
/// since no process has a hook then.
pub(super) async fn wait_for_revision(
    cx: &Context,
    app_folder: &AppFolder,
    revision: u64,
    needs_keeper: bool,
) -> Result<Status> {
    let limit = cx.explicit_timeout().unwrap_or(DEFAULT_LIMIT);
    let wait = Wait::up_to(limit).pausing(POLL_INTERVAL / 2);
    loop {
        let (has_keeper, status) = Status::current(app_folder)?;
        if status.has_reached(revision) || !has_keeper && !needs_keeper {
            return Ok(status);
        }
        if !wait.again().await {
            let cause =
                if has_keeper { "the app's processes did not answer" } else { "no process began to keep the hooks" };
            return Err(Error::new(Code::Timeout, format!("{cause} within {limit:?}"))
                .with_hint("hook_list and list_tasks say more"));
        }
    }
}

operation! {
    /// Keep an app's saved hooks armed, until this is stopped or none is on.
    ///
    /// Setting a hook or switching one on does this in the background, so it is seldom called.
    HookKeep {
        /// The app.
        package: String,
    }
}

impl Operation for HookKeep {
    type Output = Page<Hook>;
    const INFO: Info = attaching("hook_keep").open_ended().positional(1);

    async fn run(self, cx: &Context) -> Result<Outcome<Self::Output>> {
        let hooks = Hooks::load(&app_folder::device_folder(cx)?)?.select(cx, None, Some(&self.package))?;
        if hooks.iter().all(|hook| hook.on_since.is_none()) {
            return Err(Error::new(Code::NotFound, format!("{} has no hook that is on", word(&self.package))));
        }
        let HookPermit { app_folder, app } =
            HookPermit::request(cx, &self.package, "keep the saved hooks", None).await?;
        tokio::select! {
            ended = Task::start(keeper::keep(app_folder.clone(), app))?.result() => ended??,
            () = cx.finish_is_wanted() => drop(wait_for_revision(cx, &app_folder, u64::MAX, false).await),
        }
        super::manage::list(cx, None, Some(&self.package)).map(Outcome::observed)
    }
}
