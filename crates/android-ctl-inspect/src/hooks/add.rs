//! Setting a hook.

use std::path::PathBuf;

use android_ctl_core::{
    Context, Error, Outcome, Result,
    catalog::{Info, Operation},
    operation,
};
use android_ctl_support::text::excerpt;

use super::{
    Hook,
    keep::{HookPermit, wait_for_revision},
    saved::{HookSpec, Hooks, SavedHook},
};
use crate::{
    Json,
    define::{attaching, check_argument, depth},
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
    ///
    /// Keywords: Frida, hook, intercept method, trace method, spy, stub, return value.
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

impl HookSpec {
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
        let mut arguments = Vec::new();
        for (position, value) in Json::object(self.set_arguments.as_ref(), "set_arguments")? {
            arguments.push((argument_index(&position)?, value));
        }
        let fields = Json::object(self.set_fields.as_ref(), "set_fields")?;
        let returns = self.returns.map(|given| given.parse_or_quote("returns").map(|value| [value])).transpose()?;
        let argument_values = arguments.iter().map(|(_, value)| value);
        for value in argument_values.chain(fields.values()).chain(returns.iter().flatten()) {
            check_argument(cx, Self::INFO, value)?;
        }
        let base = HookSpec::new(&self.package, &self.method, self.record_results, self.depth)?;
        let spec = HookSpec { arguments, fields, returns, unmasked: self.unmasked == Some(true), ..base };
        add(cx, &self.package, spec).await
    }
}

/// Converts a position, which counts from 1, to an index.
fn argument_index(position: &str) -> Result<usize> {
    match position.parse::<u8>() {
        Ok(number @ 1..) => Ok(usize::from(number - 1)),
        _ => Err(Error::invalid(format!("{} is not an argument's position", excerpt(position)))
            .with_hint(r#"the first is "1""#)),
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
        let source = source_of(cx, self.source, self.file, self.script.as_deref())?;
        let program = Program::new(cx, &source, Self::INFO)?;
        let base = HookSpec::new(&self.package, &self.method, None, self.depth)?;
        let spec = HookSpec { program: Some(program), unmasked: self.unmasked == Some(true), ..base };
        add(cx, &self.package, spec).await
    }
}

/// Saves a hook and arms it. If arming fails, the saved hooks are put back as they were.
async fn add(cx: &Context, package: &str, spec: HookSpec) -> Result<Outcome<Hook>> {
    let permit = HookPermit::request(cx, package, "hook a method", Some(&spec)).await?;
    let device = &permit.app_folder.device;
    let package = permit.app_folder.package.clone();
    let put = |hooks: &mut Hooks| {
        let earlier = hooks.all.iter().find(|hook| hook.package == package && spec.replaces(&hook.spec)).cloned();
        if earlier.is_none() && hooks.all.len() >= MOST_HOOKS {
            return Err(Error::invalid("100 hooks are saved").with_hint("hook_clear deletes them"));
        }
        let id = match &earlier {
            Some(earlier) => earlier.id.clone(),
            None => {
                hooks.last_number += 1;
                format!("h{}", hooks.last_number)
            }
        };
        let by_agent = cx.policy().is_agent();
        let on_since = Some(hooks.revision);
        hooks.put(SavedHook { id: id.clone(), package, spec, by_agent, on_since, why_off: None });
        Ok((id, earlier))
    };
    let (revision, (id, earlier)) = Hooks::edit(device, put).await?;
    let outcome = permit.arm(cx, &id, revision).await;
    if outcome.is_ok() {
        return outcome;
    }
    match earlier {
        None => _ = super::manage::remove(cx, &permit.app_folder, &[id]).await,
        Some(earlier) => {
            let restore = |hooks: &mut Hooks| {
                hooks.put(SavedHook { on_since: earlier.on_since.map(|_| hooks.revision), ..earlier });
                Ok(())
            };
            let (revision, ()) = Hooks::edit(device, restore).await?;
            _ = wait_for_revision(cx, &permit.app_folder, revision, false).await;
        }
    }
    outcome
}
