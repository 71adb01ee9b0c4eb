//! Listing hooks, switching them, and deleting them.

use android_ctl_core::{
    Change, Changed, Code, Context, Error, Outcome, Result, Risk, Verification,
    catalog::{Info, Operation},
    operation, quoted,
};

use super::{
    Hook,
    keep::{HookPermit, wait_for_revision},
    records::RecordLog,
    saved::{Hooks, SavedHook},
    status::Status,
};
use crate::{
    Page,
    app_folder::{self, AppFolder},
    define::info,
};

operation! {
    /// List the saved hooks: where each is armed, when it last was, or why it failed.
    HookList {}
    optional {
        /// One hook. Default: all.
        id: String,
        /// Only this app's.
        package: String,
    }
}

pub(super) fn list(cx: &Context, id: Option<&str>, package: Option<&str>) -> Result<Page<Hook>> {
    let device = app_folder::device_folder(cx)?;
    let hook = |saved: &SavedHook| {
        Status::current(&AppFolder::new(&device, &saved.package))
            .map(|(has_keeper, status)| status.hook(has_keeper, saved))
    };
    Hooks::load(&device)?.select(cx, id, package)?.iter().map(hook).collect::<Result<_>>().map(Page::all)
}

impl Operation for HookList {
    type Output = Page<Hook>;
    const INFO: Info = info("hook_list", Risk::Read).positional(1);

    async fn run(self, cx: &Context) -> Result<Outcome<Self::Output>> {
        list(cx, self.id.as_deref(), self.package.as_deref()).map(Outcome::observed)
    }
}

/// Asks the policy, and returns the ids as text. The risk is higher when an agent undoes a hook that a person set.
fn ask_to_undo(cx: &Context, verb: &str, hooks: &[SavedHook]) -> Result<String> {
    let risk =
        if cx.policy().is_agent() && hooks.iter().any(|hook| !hook.by_agent) { Risk::Modify } else { Risk::Interact };
    let ids = hooks.iter().map(|hook| &*hook.id).collect::<Vec<_>>().join(", ");
    let shown = hooks.iter().filter_map(|hook| hook.spec.lines().into_iter().next());
    cx.authorize(Change::new(risk, format!("{verb} {ids}"), Vec::new()).with_remarks(shown)).map(|_| ids)
}

operation! {
    /// Switch a saved hook off, which takes it out of the running app, or on again.
    ///
    /// Switching on is destructive, as setting it was.
    HookSwitch {
        /// The hook's id.
        id: String,
        /// Whether it is to be on.
        on: bool,
    }
}

impl Operation for HookSwitch {
    type Output = Hook;
    const INFO: Info = info("hook_switch", Risk::Interact).open_ended().positional(2);

    async fn run(self, cx: &Context) -> Result<Outcome<Hook>> {
        let device = app_folder::device_folder(cx)?;
        let gone = || Error::new(Code::NotFound, "the hook is gone");
        let hook = Hooks::load(&device)?.select(cx, Some(&self.id), None)?.pop().ok_or_else(gone)?;
        let switch = |hooks: &mut Hooks| {
            hooks.switch(&hook.id, self.on, None);
            Ok(())
        };
        if self.on {
            let permit =
                HookPermit::request(cx, &hook.package, &format!("switch on the hook {}", hook.id), Some(&hook.spec))
                    .await?;
            let (revision, ()) = Hooks::edit(&device, switch).await?;
            return permit.arm(cx, &hook.id, revision).await;
        }
        ask_to_undo(cx, "switch off the hook", std::slice::from_ref(&hook))?;
        let threads_inside = unhook(cx, &AppFolder::new(&device, &hook.package), switch).await??;
        let switched_off = list(cx, Some(&hook.id), None)?.items.pop().ok_or_else(gone)?;
        Ok(with_threads_inside(switched_off, &threads_inside))
    }
}

operation! {
    /// Delete hooks and their records, and take them out of the running app.
    HookClear {}
    optional {
        /// One hook. Default: all.
        id: String,
        /// Only this app's.
        package: String,
        /// Keep the hooks, and delete only their records.
        only_records: bool,
    }
}

/// Saves a change that takes hooks out. The inner result is that of waiting for the app: the threads that are still inside
/// what a hook has called.
async fn unhook(
    cx: &Context,
    app_folder: &AppFolder,
    change: impl FnOnce(&mut Hooks) -> Result<()>,
) -> Result<Result<Vec<String>>> {
    let had_keeper = app_folder.has_keeper();
    let (revision, ()) = Hooks::edit(&app_folder.device, change).await?;
    let status = wait_for_revision(cx, app_folder, revision, false).await;
    Ok(status.map(|status| if had_keeper { status.threads_inside } else { Vec::new() }))
}

fn with_threads_inside<T>(data: T, threads: &[String]) -> Outcome<T> {
    let outcome = Outcome::new(Verification::StateReadBack, data);
    if threads.is_empty() {
        return outcome;
    }
    let names = threads.iter().map(|name| quoted(name)).collect::<Vec<_>>().join(", ");
    outcome.with_hint(format!(
        "still inside a method that android-ctl called, until that returns or the app ends: {names}"
    ))
}

/// Deletes hooks, and then their records: calls that are in progress are recorded when their hook is removed.
pub(super) async fn remove(cx: &Context, app_folder: &AppFolder, ids: &[String]) -> Result<Vec<String>> {
    let remove = |hooks: &mut Hooks| {
        hooks.all.retain(|hook| !ids.contains(&hook.id));
        Ok(())
    };
    let threads_inside = unhook(cx, app_folder, remove).await?;
    for id in ids {
        RecordLog::of(&app_folder.device).delete(id)?;
    }
    threads_inside
}

impl Operation for HookClear {
    type Output = Changed;
    const INFO: Info = info("hook_clear", Risk::Interact).positional(1);

    async fn run(self, cx: &Context) -> Result<Outcome<Changed>> {
        let device = app_folder::device_folder(cx)?;
        let mut hooks = Hooks::load(&device)?.select(cx, self.id.as_deref(), self.package.as_deref())?;
        if hooks.is_empty() {
            return Ok(Outcome::observed(Changed::new("there are no hooks", None, None)));
        }
        let what = if self.only_records == Some(true) {
            "the records of"
        } else if hooks.len() == 1 {
            "the hook"
        } else {
            "the hooks"
        };
        let ids = ask_to_undo(cx, &format!("delete {what}"), &hooks)?;
        hooks.sort_by(|a, b| a.package.cmp(&b.package));
        let mut threads_inside = Vec::new();
        for of_an_app in hooks.chunk_by(|a, b| a.package == b.package) {
            let ids: Vec<_> = of_an_app.iter().map(|hook| hook.id.clone()).collect();
            if self.only_records == Some(true) {
                for id in &ids {
                    RecordLog::of(&device).delete(id)?;
                }
            } else if let Some(first) = of_an_app.first() {
                threads_inside.extend(remove(cx, &AppFolder::new(&device, &first.package), &ids).await?);
            }
        }
        Ok(with_threads_inside(Changed::new(format!("deleted {what} {ids}"), None, None), &threads_inside))
    }
}
