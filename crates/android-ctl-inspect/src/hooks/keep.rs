//! Starting an app's keeper, and waiting for it to catch up.

use std::{sync::Arc, time::Duration};

use android_ctl_core::{
    Code, Context, Error, Outcome, Result, Verification,
    catalog::{Info, Operation},
    debugger::{DebuggableApp, Debuggee},
    tasks,
};
use android_ctl_support::text::word;
use serde_json::json;
use tokio::time::Instant;

use super::{
    Hook, HookState, keeper,
    saved::{Hooks, Recipe, Saved},
    spelling,
    status::Status,
};
use crate::{
    Page,
    background::Task,
    define::{attaching, operation},
    java::names::MethodName,
    place::{self, Place, TICK},
};

const DEFAULT_LIMIT: Duration = Duration::from_secs(30);

/// Leave to switch a hook on, and to start a keeper.
pub(super) struct Leave {
    pub(super) place: Place,
    app: Arc<Debuggee>,
}

impl Leave {
    /// A new keeper sets the app's other hooks too, so a person is shown those as well.
    pub(super) async fn ask(cx: &Context, package: &str, action: &str, recipe: Option<&Recipe>) -> Result<Self> {
        let (device, app) = (place::of_device(cx)?, DebuggableApp::find(cx, package).await?);
        let (place, hooks) = (Place::new(&device, app.package()), Hooks::load(&device)?);
        let others = hooks.on(&place.package).filter(|hook| {
            !recipe.is_some_and(|recipe| recipe.replaces(&hook.recipe)) && (recipe.is_none() || !place.has_a_keeper())
        });
        let others =
            others.flat_map(|hook| [format!("# saved as {}:", hook.id)].into_iter().chain(hook.recipe.lines()));
        let first = format!("# attach a debugger to each process of {}, also after a restart", word(app.package()));
        let is_replaced = |hook: &&Saved| {
            hook.package == place.package && recipe.is_some_and(|new| new.replaces(&hook.recipe) && *new != hook.recipe)
        };
        let replaced = hooks.all.iter().filter(is_replaced).map(|hook| format!("# in place of {}", hook.id));
        let shown = [first]
            .into_iter()
            .chain(recipe.into_iter().flat_map(Recipe::lines))
            .chain(replaced)
            .chain(others)
            .collect();
        Ok(Self { app: Arc::new(app.authorize(cx, action, shown)?), place })
    }

    async fn start_keeper(&self, cx: &Context) -> Result<()> {
        if self.place.has_a_keeper() {
            Ok(())
        } else if tasks::are_detached(cx) {
            let mut catalog = cx.catalog();
            catalog.add::<HookKeep>();
            let started =
                tasks::start_authorized(cx, catalog, HookKeep::INFO, json!({"package": self.place.package})).await;
            started.map(drop).map_err(|error| error.noting("from the command line, hook_keep is what keeps a hook"))
        } else {
            let keeper = Task::start(keeper::keep(self.place.clone(), self.app.clone()))?;
            cx.spawn_until_closed(async { keeper.result().await? });
            Ok(())
        }
    }

    /// For a hook that has been switched on in `revision`. It is an error if no process took it, and one refused it.
    pub(super) async fn arm(&self, cx: &Context, id: &str, revision: u64) -> Result<Outcome<Hook>> {
        self.start_keeper(cx).await?;
        let status = caught_up(cx, &self.place, revision, true).await?;
        let saved = Hooks::load(&self.place.device)?.select(cx, Some(id), None)?;
        let hook = saved
            .first()
            .map(|saved| status.hook(true, saved))
            .ok_or_else(|| Error::new(Code::NotFound, "the hook is gone"))?;
        match (hook.state, status.failures(id).next()) {
            (HookState::Armed, _) => Ok(Outcome::new(Verification::StateReadBack, hook)),
            (HookState::Off, _) => {
                Err(Error::new(Code::NotApplied, hook.problem.unwrap_or("it was switched off meanwhile".into())))
            }
            (_, Some(failure)) => Err(failure.clone().into()),
            _ => {
                let hint = match (
                    spelling::check(&self.app, MethodName::parse(&hook.method)?).await?,
                    status.processes.is_empty(),
                ) {
                    (false, _) => {
                        "that class is not in the app's APKs; it is armed if the app loads it. dex_search gives names"
                    }
                    (true, true) => "the app is not running; it is armed when the app starts",
                    (true, false) => "the app has not loaded that class; it is armed when it does",
                };
                Ok(Outcome::new(Verification::Waiting, hook).with_hint(hint))
            }
        }
    }
}

/// Waits until every process matches `revision`. With no keeper, none has a hook.
pub(super) async fn caught_up(cx: &Context, place: &Place, revision: u64, needs_a_keeper: bool) -> Result<Status> {
    let (started, limit) = (Instant::now(), cx.explicit_timeout().unwrap_or(DEFAULT_LIMIT));
    loop {
        match Status::current(place)? {
            (is_kept, status) if status.has_reached(revision) || !is_kept && !needs_a_keeper => return Ok(status),
            (is_kept, _) if started.elapsed() > limit => {
                let who =
                    if is_kept { "the app's processes did not answer" } else { "no process began to keep the hooks" };
                return Err(Error::new(Code::Timeout, format!("{who} within {limit:?}"))
                    .with_hint("hook_list and list_tasks say more"));
            }
            _ => tokio::time::sleep(TICK / 2).await,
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
    optional {}
}

impl Operation for HookKeep {
    type Output = Page<Hook>;
    const INFO: Info = attaching("hook_keep").open_ended().positional(1);

    async fn run(self, cx: &Context) -> Result<Outcome<Self::Output>> {
        if Hooks::load(&place::of_device(cx)?)?
            .select(cx, None, Some(&self.package))?
            .iter()
            .all(|hook| hook.on_since.is_none())
        {
            return Err(Error::new(Code::NotFound, format!("{} has no hook that is on", word(&self.package))));
        }
        let Leave { place, app } = Leave::ask(cx, &self.package, "keep the saved hooks", None).await?;
        tokio::select! {
            ended = Task::start(keeper::keep(place.clone(), app))?.result() => ended??,
            () = cx.finish_is_wanted() => drop(caught_up(cx, &place, u64::MAX, false).await),
        }
        super::manage::list(cx, None, Some(&self.package)).map(Outcome::observed)
    }
}
