//! QuickJS, with the globals that Maestro gives a script. It has no modules, files, processes or timers.

use std::{
    collections::{BTreeMap, HashSet},
    sync::{Arc, Mutex},
};

use android_ctl_core::{Code, Error, Result};
use rquickjs::{Context, Ctx, Exception, FromJs, Function, Object, Runtime, Value, context::EvalOptions};

use super::{
    Host, ScriptFile, Variables,
    error::{NO_FILE, Thrown},
    http,
    limits::{Limits, MEMORY, STACK},
};
use crate::{flow::run::WORD_LISTS, locked};

/// The global under which `globals.js` leaves its functions.
const BRIDGE: &str = "android-ctl";

pub(super) struct Engine {
    context: Context,
    limits: Arc<Mutex<Limits>>,
    /// As the scripts were last given them.
    variables: BTreeMap<String, String>,
    /// How many of the nested scopes of expressions are still in use.
    scopes: usize,
    /// Those that have run.
    files: Vec<ScriptFile>,
}

fn eval<'js, T: FromJs<'js>>(ctx: &Ctx<'js>, file: &str, source: String) -> rquickjs::Result<T> {
    let mut options = EvalOptions::default();
    // Maestro lets a script assign to a name that it has not declared.
    options.strict = false;
    options.filename = Some(file.to_owned());
    ctx.eval_with_options(source, options)
}

fn bridge<'js>(ctx: &Ctx<'js>, name: &str) -> rquickjs::Result<Function<'js>> {
    ctx.globals().get::<_, Object>(BRIDGE)?.get(name)
}

/// What `source` declares is then its own, and its lines keep their numbers.
fn as_function(source: &str) -> String {
    format!("(function () {{{source}\n}})")
}

/// The functions through which `globals.js` and `faker.js` reach this program.
fn host_object<'js>(ctx: &Ctx<'js>, limits: &Arc<Mutex<Limits>>, host: Option<Host>) -> rquickjs::Result<Object<'js>> {
    let object = Object::new(ctx.clone())?;
    object.set("words", BTreeMap::from(WORD_LISTS))?;
    let shared = limits.clone();
    object.set("log", Function::new(ctx.clone(), move |line: String| locked(&shared).add_to_log(line)))?;
    let shared = limits.clone();
    object.set("noteWaiting", Function::new(ctx.clone(), move || locked(&shared).note_waiting()))?;
    let shared = limits.clone();
    let request = move |ctx: Ctx<'_>, request: String| {
        let Some(host) = host.as_ref().filter(|_| !locked(&shared).must_stop()) else {
            return Err(Exception::throw_message(&ctx, "no request can be made now"));
        };
        let time_left = locked(&shared).time_left();
        let response = http::send(host, &request, time_left);
        let mut limits = locked(&shared);
        limits.note_waiting();
        let error = match response {
            Ok(response) => return Ok(response),
            Err(error) => error,
        };
        if matches!(error.code(), Code::Denied | Code::ApprovalRequired | Code::Cancelled) {
            limits.stop = Some(error.clone());
        }
        drop(limits);
        Err(Exception::throw_message(&ctx, error.message()))
    };
    object.set("request", Function::new(ctx.clone(), request))?;
    Ok(object)
}

impl Engine {
    pub(super) fn new(host: Option<Host>) -> Result<Self> {
        let broken = |cause| Error::new(Code::CommandFailed, format!("JavaScript cannot be started: {cause}"));
        let limits = Arc::new(Mutex::new(Limits::new(host.as_ref().map(|host| host.flow.clone()))));
        let runtime = Runtime::new().map_err(broken)?;
        runtime.set_memory_limit(MEMORY);
        runtime.set_max_stack_size(STACK);
        let shared = limits.clone();
        runtime.set_interrupt_handler(Some(Box::new(move || locked(&shared).must_stop())));
        let shared = limits.clone();
        runtime.set_host_promise_rejection_tracker(Some(Box::new(move |ctx, _, reason, is_handled| {
            let reason = Thrown::of_value(&ctx, &reason);
            locked(&shared).note_rejection(reason, is_handled);
        })));
        let context = Context::full(&runtime).map_err(broken)?;
        let mut engine =
            Self { context, limits: limits.clone(), variables: BTreeMap::new(), scopes: 0, files: Vec::new() };
        engine.enter(None, |ctx| {
            let host = host_object(ctx, &limits, host)?;
            for source in [include_str!("faker.js"), include_str!("globals.js")] {
                let install: Function = eval(ctx, NO_FILE, format!("(function (host) {{{source}\n}})"))?;
                install.call::<_, ()>((host.clone(),))?;
            }
            Ok(())
        })?;
        Ok(engine)
    }

    /// Does `work` within the limits, and then what its promises have left to do.
    fn enter<T>(&mut self, file: Option<&ScriptFile>, work: impl FnOnce(&Ctx<'_>) -> rquickjs::Result<T>) -> Result<T> {
        locked(&self.limits).restart();
        let result = self.context.with(|ctx| {
            let result = work(&ctx).map_err(|error| Thrown::of(&ctx, error));
            while !locked(&self.limits).must_stop() && ctx.drain_jobs().is_err() {}
            result
        });
        let stop = locked(&self.limits).stop.take();
        let rejection = locked(&self.limits).rejections.pop();
        let result = result.and_then(|value| rejection.map_or(Ok(value), Err));
        if stop.is_some() {
            // Stopping a script ends the scope that it ran in.
            self.scopes = 0;
        }
        match (result, stop) {
            (Ok(value), None) => Ok(value),
            (result, stop) => Err(result.err().unwrap_or_default().into_error(stop, file, &self.files)),
        }
    }

    pub(super) fn keep_scopes(&mut self, count: usize) {
        self.scopes = self.scopes.min(count);
    }

    pub(super) fn take_log(&mut self) -> Vec<String> {
        std::mem::take(&mut locked(&self.limits).log)
    }

    /// Has the next [`set_variables`](Self::set_variables) set this one, even to the value that it had.
    pub(super) fn forget(&mut self, name: &str) {
        self.variables.remove(name);
    }

    /// A name that a script may have `assigned` keeps that value, until the flow sets it anew.
    pub(super) fn set_variables(&mut self, variables: &Variables, assigned: &HashSet<String>) -> Result<()> {
        let now: BTreeMap<_, _> = variables.all().map(|(name, value)| (name.to_owned(), value.to_owned())).collect();
        let before = std::mem::replace(&mut self.variables, now.clone());
        self.enter(None, |ctx| {
            let set = bridge(ctx, "setVariable")?;
            for name in before.keys().filter(|name| !now.contains_key(*name)) {
                set.call::<_, ()>((name.as_str(),))?;
            }
            for (name, value) in &now {
                let is_new = before.get(name) != Some(value);
                if is_new || !assigned.contains(name) {
                    set.call::<_, ()>((name.as_str(), value.as_str(), is_new))?;
                }
            }
            Ok(())
        })
    }

    /// Compiles `source`, and runs none of it.
    fn check(&mut self, file: Option<&ScriptFile>, source: &str) -> Result<()> {
        self.enter(file, |ctx| {
            let result =
                eval(ctx, file.map_or(NO_FILE, |file| &file.name), format!("throw 0; {}", as_function(source)));
            match (result, ctx.catch()) {
                (Err(rquickjs::Error::Exception), thrown) if thrown.is_number() => Ok(()),
                (Err(rquickjs::Error::Exception), thrown) => Err(ctx.throw(thrown)),
                (result, _) => result,
            }
        })
    }

    pub(super) fn check_expression(&mut self, source: &str) -> Result<()> {
        self.check(None, source)
    }

    pub(super) fn check_file(&mut self, file: &ScriptFile) -> Result<()> {
        self.check(Some(file), &file.source)
    }

    /// The value as text, if it is wanted and is not `undefined`.
    pub(super) fn evaluate(&mut self, source: &str, depth: usize, wants_value: bool) -> Result<Option<String>> {
        let kept = std::mem::replace(&mut self.scopes, depth + 1);
        self.enter(None, |ctx| bridge(ctx, "evaluate")?.call((source, kept, depth, wants_value)))
    }

    pub(super) fn run_file(&mut self, file: &ScriptFile) -> Result<()> {
        let call = format!("{}()", as_function(&file.source));
        if self.files.iter().all(|earlier| earlier.name != file.name) {
            self.files.push(file.clone());
        }
        self.enter(Some(file), |ctx| eval::<Value>(ctx, &file.name, call).map(drop))
    }
}
