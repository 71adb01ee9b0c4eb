//! Setting a hook.

use std::path::PathBuf;

use android_ctl_core::{
    Context, Error, Outcome, Result,
    catalog::{Info, Operation},
    internal::excerpt,
};

use super::{
    Hook,
    keep::Leave,
    saved::{Hooks, Recipe, Saved},
};
use crate::{
    Json,
    define::{attaching, depth, operation},
    java::{
        Argument,
        names::{MethodName, within},
    },
    jobs::source_of,
    lua::Program,
};

const MOST_HOOKS: usize = 100;

operation! {
    /// Record the calls of a method in a debuggable app, and change them if asked. hook_records gives the calls.
    ///
    /// It covers each process of the app, and is armed again after a restart. A call waits while it is recorded, and a
    /// hook that holds the app up for half of the time is switched off.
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
        results: bool,
        /// How many levels of objects to record. Default: 1.
        depth: u32,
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
            .try_for_each(Argument::check)?;
        add(
            cx,
            &self.package,
            Recipe {
                arguments,
                fields,
                returns,
                ..Recipe::new(&self.package, &self.method, self.results, self.depth)?
            },
        )
        .await
    }
}

operation! {
    /// Hook a method with a Lua script, which defines before(call), after(call) or both.
    ///
    /// `call` has this, args, thread and method, and afterwards result or threw. In before, assign to call.args[1] to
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
    }
}

impl Operation for HookLua {
    type Output = Hook;
    const INFO: Info = attaching("hook_lua").positional(2);

    async fn run(self, cx: &Context) -> Result<Outcome<Hook>> {
        let program =
            Some(Program::new(cx, &source_of(cx, self.source, self.file, self.script.as_deref())?, Self::INFO)?);
        add(cx, &self.package, Recipe { program, ..Recipe::new(&self.package, &self.method, None, self.depth)? }).await
    }
}

/// Asking twice for the same gives one hook. A new one that fails is not kept.
async fn add(cx: &Context, package: &str, recipe: Recipe) -> Result<Outcome<Hook>> {
    let leave = Leave::ask(cx, package, "hook a method", Some(&recipe)).await?;
    let (device, package) = (&leave.place.device, leave.place.package.clone());
    let put = |hooks: &mut Hooks| {
        let known =
            hooks.all.iter().find(|hook| hook.package == package && hook.recipe == recipe).map(|hook| hook.id.clone());
        let id = known.clone().unwrap_or_else(|| format!("h{}", hooks.last_number + 1));
        if known.is_none() {
            hooks.last_number += 1;
            hooks.all.push(Saved {
                id: id.clone(),
                package,
                recipe,
                by_agent: cx.policy().is_agent(),
                on_since: None,
                why_off: None,
            });
        }
        hooks.switch(&id, true, None);
        if hooks.all.len() > MOST_HOOKS {
            Err(Error::invalid("100 hooks are saved").with_hint("hook_clear deletes them"))
        } else {
            Ok((id, known.is_none()))
        }
    };
    let (revision, (id, is_new)) = Hooks::edit(device, put).await?;
    let outcome = leave.arm(cx, &id, revision).await;
    if outcome.is_err() && is_new {
        _ = super::manage::remove(cx, &leave.place, &[id]).await;
    }
    outcome
}
