//! The hooks of one device, as they are stored.

use std::path::Path;

use android_ctl_core::{Code, Context, Error, Result};
use android_ctl_support::text::{excerpt, printable};
use serde::{Deserialize, Serialize};
use serde_json::{Map, Value};

use crate::{java::names::MethodName, lua::Program, stored};

const FILE: &str = "hooks.json";

#[derive(Clone, Default, Serialize, Deserialize)]
pub(super) struct Hooks {
    /// Goes up with each change, so that a caller can tell when the keeper has caught up.
    pub(super) revision: u64,
    pub(super) last_number: u64,
    pub(super) all: Vec<SavedHook>,
}

#[derive(Clone, Serialize, Deserialize)]
pub(super) struct SavedHook {
    pub(super) id: String,
    pub(super) package: String,
    #[serde(rename = "recipe")]
    pub(super) spec: HookSpec,
    pub(super) by_agent: bool,
    /// The revision at which it was switched on, while it is.
    pub(super) on_since: Option<u64>,
    /// Why the keeper switched it off. `None` if a caller did.
    pub(super) why_off: Option<String>,
}

/// What a hook does.
#[derive(Clone, Default, PartialEq, Serialize, Deserialize)]
pub(super) struct HookSpec {
    pub(super) method: String,
    pub(super) depth: u32,
    pub(super) wants_results: bool,
    /// By position, from 0.
    pub(super) arguments: Vec<(usize, Value)>,
    pub(super) fields: Map<String, Value>,
    /// Wrapped in a list, so that returning JSON's null differs from `None` when stored.
    pub(super) returns: Option<[Value; 1]>,
    pub(super) program: Option<Program>,
    #[serde(default)]
    pub(super) unmasked: bool,
}

impl HookSpec {
    /// Two hooks on one method would undo each other's changes.
    pub(super) fn replaces(&self, other: &Self) -> bool {
        MethodName::parse(&self.method).ok() == MethodName::parse(&other.method).ok()
    }

    pub(super) fn changes(&self) -> Vec<String> {
        let mut changes = Vec::new();
        for (index, value) in &self.arguments {
            changes.push(format!("set argument {} to {value}", index + 1));
        }
        for (name, value) in &self.fields {
            changes.push(format!("set the field {} to {value}", printable(name)));
        }
        if let Some([value]) = &self.returns {
            changes.push(format!("skip the body, and return {value}"));
        }
        changes
    }

    /// Describes everything that the hook does, for an approval.
    pub(super) fn lines(&self) -> Vec<String> {
        let mut lines = vec![format!("hook {}", printable(&self.method))];
        lines.extend(self.changes().iter().map(|change| format!("  {change}")));
        if self.unmasked {
            lines.push("  record secrets as they are".to_owned());
        }
        if let Some(program) = &self.program {
            lines.extend(program.lines());
        }
        lines
    }
}

impl Hooks {
    pub(super) fn load(device: &Path) -> Result<Self> {
        Ok(stored::load(device, FILE)?.unwrap_or_default())
    }

    /// Gives the new revision.
    pub(super) async fn edit<T>(device: &Path, change: impl FnOnce(&mut Self) -> Result<T>) -> Result<(u64, T)> {
        let revise = |hooks: &mut Self| {
            hooks.revision += 1;
            change(hooks).map(|result| (hooks.revision, result))
        };
        stored::edit(device, FILE, revise).await
    }

    pub(super) fn on<'a>(&'a self, package: &'a str) -> impl Iterator<Item = &'a SavedHook> {
        self.all.iter().filter(move |hook| hook.package == package && hook.on_since.is_some())
    }

    pub(super) fn put(&mut self, hook: SavedHook) {
        match self.all.iter_mut().find(|other| other.id == hook.id) {
            Some(earlier) => *earlier = hook,
            None => self.all.push(hook),
        }
    }

    pub(super) fn switch(&mut self, id: &str, on: bool, why_off: Option<String>) {
        if let Some(hook) = self.all.iter_mut().find(|hook| hook.id == id) {
            hook.on_since = on.then_some(self.revision);
            hook.why_off = why_off;
        }
    }

    /// The hooks that match, among the apps that the caller's policy reaches.
    pub(super) fn select(mut self, cx: &Context, id: Option<&str>, package: Option<&str>) -> Result<Vec<SavedHook>> {
        if let Some(package) = package {
            cx.policy().check_app(package)?;
        }
        self.all
            .retain(|hook| cx.policy().reaches(&hook.package) && package.is_none_or(|package| package == hook.package));
        self.all.retain(|hook| id.is_none_or(|id| id.trim().eq_ignore_ascii_case(&hook.id)));
        match id {
            Some(id) if self.all.is_empty() => {
                Err(Error::new(Code::NotFound, format!("there is no hook {}", excerpt(id)))
                    .with_hint("hook_list gives their ids"))
            }
            _ => Ok(self.all),
        }
    }
}
