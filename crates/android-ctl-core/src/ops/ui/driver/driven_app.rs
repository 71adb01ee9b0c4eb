//! Remembering the app that is being driven, so that a later call knows when it has died.
//!
//! Most crashes show no dialog. The launcher then has none of the app's elements, so a check that something is absent
//! would wrongly pass.

use std::{
    collections::BTreeSet,
    sync::{Mutex, atomic::Ordering},
    time::{Duration, SystemTime},
};

use android_ctl_support::locked;
use serde::{Deserialize, Serialize};

use super::{Notice, NoticeKind, ScreenState, SentAction, Ui, failure::app_failed};
use crate::{
    android::ps,
    engine::Context,
    ops::lookup,
    screen::{SYSTEM_UI, Screen},
    types::{Code, Error, Result},
};

const FILE: &str = "driven.json";
/// After this long without an action, the app is no longer taken to be driven.
const LIFETIME: Duration = Duration::from_secs(600);

#[derive(Serialize, Deserialize)]
struct DrivenApp {
    /// The apps of the last action.
    apps: Vec<String>,
    /// The app that the last action left in front.
    front: Option<String>,
    last_action: SystemTime,
    /// From this time on the device's clock, any crash without one of the `known` stamps is new.
    since_ms: u64,
    known: Vec<String>,
    /// Kept once it has been reported, since the log may lose it.
    failure: Option<Notice>,
    /// Whether a read has found another app in front, and has looked for the reason.
    #[serde(default)]
    was_missed: bool,
}

/// The apps that this process has opened, or whose elements it has touched.
#[derive(Default)]
pub(crate) struct UsedApps(pub(crate) Mutex<BTreeSet<String>>);

/// What became of the app that was being driven.
pub(crate) struct AppDeath {
    pub(crate) notice: Notice,
    /// Whether no call has reported it yet.
    pub(crate) is_new: bool,
}

impl AppDeath {
    /// The error for a call that would otherwise just report `what` as absent.
    pub(crate) fn explains_absence_of(&self, what: impl std::fmt::Display) -> Error {
        app_failed(format!("{what} is not on the screen, but {}", self.notice.message), &self.notice)
    }
}

/// Forgets the app, for an operation that ends it on purpose.
pub(crate) fn forget(cx: &Context, package: &str) -> Result<()> {
    match load(cx)? {
        Some(driven) if driven.apps.iter().any(|app| app == package) => cx.store().save(FILE, &None::<DrivenApp>),
        _ => Ok(()),
    }
}

fn load(cx: &Context) -> Result<Option<DrivenApp>> {
    let stored: Option<Option<DrivenApp>> = cx.store().load(FILE)?;
    Ok(stored.flatten().filter(|driven| driven.last_action.elapsed().is_ok_and(|age| age < LIFETIME)))
}

impl SentAction {
    /// Whether this action starts a new record of the driven app, because the caller chose where it went. Pressing
    /// Back, or tapping a crash dialog, continues the old record.
    fn starts_afresh(&self, after: &ScreenState) -> bool {
        if self.opens_an_app {
            return true;
        }
        let is_aimed = self.element.is_some() || self.before.package() != after.package();
        is_aimed && self.before.failure_dialog().is_none()
    }
}

impl Ui<'_> {
    pub(super) fn remember_app(&self, sent: &SentAction, after: &ScreenState, failure: Option<&Notice>) -> Result<()> {
        let chosen = if sent.opens_an_app { after.package() } else { sent.element.as_ref().map(|it| &*it.package) };
        let used = chosen.into_iter().chain(sent.opened.as_deref()).filter(|app| *app != SYSTEM_UI);
        locked(&self.cx.device.extension::<UsedApps>().0).extend(used.map(str::to_owned));
        let earlier = if failure.is_some() || sent.starts_afresh(after) { None } else { load(self.cx)? };
        let crash_log = after.crashes.as_ref().or(sent.before.crashes.as_ref());
        let driven = match (earlier, crash_log) {
            (Some(dead @ DrivenApp { failure: Some(_), .. }), _) => Some(dead),
            (Some(alive), _) => Some(DrivenApp { last_action: SystemTime::now(), ..alive }),
            (None, None) => None,
            (None, Some(logged)) => Some(DrivenApp {
                apps: sent.apps(after).map(str::to_owned).collect(),
                front: after.package().filter(|_| after.obstacle().is_none()).map(str::to_owned),
                last_action: SystemTime::now(),
                since_ms: self.clock_ms.load(Ordering::Relaxed),
                known: logged.iter().map(|crash| crash.stamp.clone()).collect(),
                failure: failure.cloned(),
                was_missed: false,
            }),
        };
        self.cx.store().save(FILE, &driven)
    }

    /// How the app of the last action has died since, if it has. `state` is the screen as it is now.
    pub(crate) async fn driven_app_death(&self, state: &ScreenState) -> Result<Option<AppDeath>> {
        let Some(mut driven) = load(self.cx)?.filter(|_| !self.cx.is_dry_run()) else { return Ok(None) };
        let is_new = driven.failure.is_none();
        if is_new {
            driven.failure = self.find_failure(&driven, state).await?;
        }
        let Some(notice) = driven.failure.clone().filter(|failure| self.applies(failure, state)) else {
            return Ok(None);
        };
        if is_new {
            self.cx.in_turn(async { self.save_unless_superseded(driven) }).await?;
        }
        Ok(Some(AppDeath { notice, is_new }))
    }

    /// Why the app of the last action has left the screen, if it died. Only the first read that misses the app looks.
    /// That does not count as reporting the death, because a dashboard may be the one that reads.
    pub(crate) async fn death_since_last_read(&self, state: &ScreenState) -> Result<Option<Notice>> {
        let has_just_left = |driven: &DrivenApp| {
            driven.failure.is_none() && !driven.was_missed && driven.front.as_deref() != state.package()
        };
        let Some(driven) = load(self.cx)?.filter(|driven| has_just_left(driven) && !self.cx.is_dry_run()) else {
            return Ok(None);
        };
        let failure = self.find_failure(&driven, state).await?;
        self.cx.in_turn(async { self.save_unless_superseded(DrivenApp { was_missed: true, ..driven }) }).await?;
        Ok(failure.filter(|failure| self.applies(failure, state)))
    }

    fn applies(&self, failure: &Notice, state: &ScreenState) -> bool {
        let is_about = |app: &str| failure.package.iter().any(|name| ps::belongs_to(name, app));
        // An app that hung can come back to life.
        let has_recovered = failure.kind == NoticeKind::NotResponding
            && state.obstacle().is_none()
            && state.package().is_some_and(is_about);
        let may_be_named = self.cx.policy().apps().is_none_or(|apps| apps.iter().any(|app| is_about(app)));
        may_be_named && !has_recovered
    }

    /// A call that only reads holds no turn, so another may have acted meanwhile.
    fn save_unless_superseded(&self, driven: DrivenApp) -> Result<()> {
        match load(self.cx)? {
            Some(stored) if stored.last_action == driven.last_action && stored.failure.is_none() => {
                self.cx.store().save(FILE, &driven)
            }
            _ => Ok(()),
        }
    }

    async fn find_failure(&self, driven: &DrivenApp, state: &ScreenState) -> Result<Option<Notice>> {
        let logged = self.router.with_fallback(|route| route.crashes(self.cx, driven.since_ms)).await?;
        let new = logged.iter().filter(|crash| !driven.known.contains(&crash.stamp));
        let own = new.filter(|crash| driven.apps.iter().any(|app| crash.is_of(app)));
        if let Some(crash) = own.min_by_key(|crash| crash.not_responding) {
            return Ok(Some(self.describe_crash(crash).await));
        }
        // An app that is killed, or that calls `exit`, leaves no crash in the log.
        let has_left = |app: &&str| state.package() != Some(app) && self.cx.policy().reaches(app);
        match driven.front.as_deref().filter(has_left) {
            Some(app) if !is_running(self.cx, app).await? => Ok(Some(Notice::of_ended(app))),
            _ => Ok(None),
        }
    }

    /// Adds to an error the screen that it is about, and that the app has died, which is then its likely cause.
    pub(crate) async fn explain_by_app_death(&self, state: &ScreenState, mut error: Error) -> Error {
        use Code::*;
        if matches!(error.code(), InvalidInput | Denied | ApprovalRequired | Cancelled | AppFailed) {
            return error;
        }
        error.0.screen = state.screen.as_ref().ok().map(Screen::outline);
        match self.driven_app_death(state).await {
            Ok(Some(AppDeath { notice, .. })) if !error.message().contains(&notice.message) => {
                let error = error.noting(format!("before that, {}", notice.message)).with_detail("app_died", true);
                if state.obstacle().is_some() { error } else { error.with_hint("launch_app opens the app again") }
            }
            _ => error,
        }
    }
}

/// True also when that cannot be told, as for an app that shares its uid and may run in another's process.
async fn is_running(cx: &Context, package: &str) -> Result<bool> {
    let all = lookup::processes(cx).await?;
    if all.iter().any(|process| ps::belongs_to(&process.name, package)) {
        return Ok(true);
    }
    match lookup::installed(cx, package).await {
        Ok((app, _)) => Ok(app.own_uid().is_none() || !ps::pids_of(&app, &all).is_empty()),
        Err(error) if error.code() == Code::NotFound => Ok(false),
        Err(error) => Err(error),
    }
}
