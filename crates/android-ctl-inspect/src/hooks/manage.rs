//! Listing hooks, switching them, and deleting them.

use android_ctl_core::{
    Change, Changed, Code, Context, Error, Outcome, Result, Risk, Verification,
    catalog::{Info, Operation},
};

use super::{
    Hook,
    keep::{Leave, caught_up},
    records::Journal,
    saved::{Hooks, Saved},
    status::Status,
};
use crate::{
    Page,
    define::{info, operation},
    place::{self, Place},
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
    let device = place::of_device(cx)?;
    let hook = |saved: &Saved| {
        Status::current(&Place::new(&device, &saved.package)).map(|(is_kept, status)| status.hook(is_kept, saved))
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

/// What a person has set up is not an agent's to undo unasked.
fn ask_to_undo(cx: &Context, verb: &str, hooks: &[Saved]) -> Result<String> {
    let risk =
        if cx.policy().is_agent() && hooks.iter().any(|hook| !hook.by_agent) { Risk::Modify } else { Risk::Interact };
    let ids = hooks.iter().map(|hook| &*hook.id).collect::<Vec<_>>().join(", ");
    let shown = hooks.iter().filter_map(|hook| hook.recipe.lines().into_iter().next());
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
    optional {}
}

impl Operation for HookSwitch {
    type Output = Hook;
    const INFO: Info = info("hook_switch", Risk::Interact).open_ended().positional(2);

    async fn run(self, cx: &Context) -> Result<Outcome<Hook>> {
        let (device, gone) = (place::of_device(cx)?, || Error::new(Code::NotFound, "the hook is gone"));
        let hook = Hooks::load(&device)?.select(cx, Some(&self.id), None)?.pop().ok_or_else(gone)?;
        let switch = |hooks: &mut Hooks| {
            hooks.switch(&hook.id, self.on, None);
            Ok(())
        };
        if self.on {
            let leave =
                Leave::ask(cx, &hook.package, &format!("switch on the hook {}", hook.id), Some(&hook.recipe)).await?;
            return leave.arm(cx, &hook.id, Hooks::edit(&device, switch).await?.0).await;
        }
        ask_to_undo(cx, "switch off the hook", std::slice::from_ref(&hook))?;
        caught_up(cx, &Place::new(&device, &hook.package), Hooks::edit(&device, switch).await?.0, false).await?;
        Ok(Outcome::new(Verification::StateReadBack, list(cx, Some(&hook.id), None)?.items.pop().ok_or_else(gone)?))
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

/// Records go last, since calls that are open are recorded as their hook ends.
pub(super) async fn remove(cx: &Context, place: &Place, ids: &[String]) -> Result<()> {
    let remove = |hooks: &mut Hooks| {
        hooks.all.retain(|hook| !ids.contains(&hook.id));
        Ok(())
    };
    let unhooked = caught_up(cx, place, Hooks::edit(&place.device, remove).await?.0, false).await;
    ids.iter().try_for_each(|id| Journal::of(&place.device).delete(id)).and(unhooked.map(drop))
}

impl Operation for HookClear {
    type Output = Changed;
    const INFO: Info = info("hook_clear", Risk::Interact).positional(1);

    async fn run(self, cx: &Context) -> Result<Outcome<Changed>> {
        let device = place::of_device(cx)?;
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
        for of_an_app in hooks.chunk_by(|a, b| a.package == b.package) {
            let ids: Vec<_> = of_an_app.iter().map(|hook| hook.id.clone()).collect();
            match of_an_app.first().filter(|_| self.only_records != Some(true)) {
                Some(first) => remove(cx, &Place::new(&device, &first.package), &ids).await?,
                None => ids.iter().try_for_each(|id| Journal::of(&device).delete(id))?,
            }
        }
        Ok(Outcome::new(Verification::StateReadBack, Changed::new(format!("deleted {what} {ids}"), None, None)))
    }
}
