//! Setting a hook.

use std::path::PathBuf;

use android_ctl_core::{
    Context, Error, Outcome, Result,
    catalog::{Info, Operation},
};
use android_ctl_support::text::excerpt;

use super::{
    Hook,
    keep::{Leave, caught_up},
    saved::{Hooks, Recipe, Saved},
};
use crate::{
    Json,
    define::{attaching, check_argument, depth, operation},
    java::names::{MethodName, within},
    jobs::source_of,
    lua::Program,
};

const MOST_HOOKS: usize = 100;

operation! {
    /// Record the calls of a method in a debuggable app, and change them if asked. hook_records gives the calls.
    ///
    /// It replaces any hook on the same method, covers each process of the app, and is armed again after a restart. A
    /// call waits while it is recorded, and a hook that holds the app up half the time is switched off.
    HookMethod {
        /// The app.
        package: String,
        /// Such as `com.example.Cart.add`, for every overload, or `com.example.Cart.add(String, int)`.
        method: String,
    }
    optional {
        /// A JSON object of positions, from 1, and new values, such as `{"2": 5}`.
        set_arguments: Json,
        /// A JSON object of fields of `this` and new values, which are set before the body runs.
        set_fields: Json,
        /// Skip the body and return this JSON value. It needs Android 11.
        returns: Json,
        /// Record results too, which takes longer. Default: true.
        record_results: bool,
        /// How many levels of objects to record. Default: 1.
        depth: u32,
        /// Record passwords, tokens and the like as they are.
        unmasked: bool,
    }
}

impl Recipe {
    fn new(package: &str, method: &str, results: Option<bool>, levels: Option<u32>) -> Result<Self> {
        let method = within(package, method);
        MethodName::parse(&method)?;
        Ok(Self { method, depth: depth(levels, 1)?, wants_results: results != Some(false), ..Self::default() })
    }
}

impl Operation for HookMethod {
    type Output = Hook;
    const INFO: Info = attaching("hook_method").positional(2);

    async fn run(self, cx: &Context) -> Result<Outcome<Hook>> {
        let position =
            |(key, value): (String, _)| match key.parse::<u8>().ok().and_then(|position| position.checked_sub(1)) {
                Some(index) => Ok((usize::from(index), value)),
                None => Err(Error::invalid(format!("{} is not an argument's position", excerpt(&key)))
                    .with_hint(r#"the first is "1""#)),
            };
        let arguments = Json::object(self.set_arguments.as_ref(), "set_arguments")?
            .into_iter()
            .map(position)
            .collect::<Result<Vec<_>>>()?;
        let fields = Json::object(self.set_fields.as_ref(), "set_fields")?;
        let returns = self.returns.map(|given| given.parse_or_quote("returns").map(|value| [value])).transpose()?;
        arguments
            .iter()
            .map(|(_, value)| value)
            .chain(fields.values())
            .chain(returns.iter().flatten())
            .try_for_each(|value| check_argument(cx, Self::INFO, value))?;
        let plain = Recipe::new(&self.package, &self.method, self.record_results, self.depth)?;
        add(cx, &self.package, Recipe { arguments, fields, returns, unmasked: self.unmasked == Some(true), ..plain })
            .await
    }
}

operation! {
    /// Hook a method with a Lua script, which defines before(call), after(call) or both.
    ///
    /// `call` has this, args, thread and method, and afterwards result or threw. In before, assign to `call.args[1]` to
    /// change an argument, and to call.result, or call.skip = true, to skip the body. `app` is as in lua_exec. Each
    /// has 2 s. Its errors and its log go to hook_records, and never reach the app.
    HookLua {
        /// The app.
        package: String,
        /// Such as `com.example.Cart.add`, for every overload, or `com.example.Cart.add(String, int)`.
        method: String,
    }
    optional {
        /// The script itself.
        source: String,
        /// A file that holds it, in place of `source`.
        file: PathBuf,
        /// The name of a saved one, in place of `source`. The hook keeps a copy.
        script: String,
        /// How many levels of objects to record. Default: 1.
        depth: u32,
        /// Record passwords, tokens and the like as they are.
        unmasked: bool,
    }
}

impl Operation for HookLua {
    type Output = Hook;
    const INFO: Info = attaching("hook_lua").open_ended().positional(2);

    async fn run(self, cx: &Context) -> Result<Outcome<Hook>> {
        let program =
            Some(Program::new(cx, &source_of(cx, self.source, self.file, self.script.as_deref())?, Self::INFO)?);
        add(
            cx,
            &self.package,
            Recipe {
                program,
                unmasked: self.unmasked == Some(true),
                ..Recipe::new(&self.package, &self.method, None, self.depth)?
            },
        )
        .await
    }
}

/// If it fails, things are put back as they were.
async fn add(cx: &Context, package: &str, recipe: Recipe) -> Result<Outcome<Hook>> {
    let leave = Leave::ask(cx, package, "hook a method", Some(&recipe)).await?;
    let (device, package) = (&leave.place.device, leave.place.package.clone());
    let put = |hooks: &mut Hooks| {
        let earlier = hooks.all.iter().find(|hook| hook.package == package && recipe.replaces(&hook.recipe)).cloned();
        if earlier.is_none() && hooks.all.len() >= MOST_HOOKS {
            return Err(Error::invalid("100 hooks are saved").with_hint("hook_clear deletes them"));
        }
        hooks.last_number += u64::from(earlier.is_none());
        let id = earlier.as_ref().map_or(format!("h{}", hooks.last_number), |earlier| earlier.id.clone());
        let (by_agent, on_since) = (cx.policy().is_agent(), Some(hooks.revision));
        hooks.put(Saved { id: id.clone(), package, recipe, by_agent, on_since, why_off: None });
        Ok((id, earlier))
    };
    let (revision, (id, earlier)) = Hooks::edit(device, put).await?;
    let outcome = leave.arm(cx, &id, revision).await;
    match earlier {
        _ if outcome.is_ok() => {}
        None => _ = super::manage::remove(cx, &leave.place, &[id]).await,
        Some(earlier) => {
            let restore = |hooks: &mut Hooks| {
                hooks.put(Saved { on_since: earlier.on_since.map(|_| hooks.revision), ..earlier });
                Ok(())
            };
            _ = caught_up(cx, &leave.place, Hooks::edit(device, restore).await?.0, false).await;
        }
    }
    outcome
}
