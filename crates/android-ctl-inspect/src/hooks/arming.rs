//! Making one process match the saved hooks.

use std::{collections::BTreeMap, sync::Arc};

use android_ctl_core::{Error, Result};
use android_ctl_support::text::printable;

use super::{
    records::RecordLog,
    saved::{HookSpec, SavedHook},
    status::Arming,
};
use crate::{
    dex::flags,
    java::{Caller, Method, Process, Target, names::MethodName},
    lua::ScriptBody,
    trace::{Edits, EnteredCall, HookBody, MethodCall, Progress, Trace, TraceSettings},
};

/// The hooks that are set in one process, by id, each with the revision at which it was switched on.
#[derive(Default)]
pub(super) struct Traces(BTreeMap<String, (Option<u64>, Result<Trace>)>);

impl Traces {
    /// Sets the wanted hooks and removes the others. It returns only after the app has carried out the removals.
    pub(super) fn sync(&mut self, process: &Arc<Process>, wanted: &[SavedHook], records: &RecordLog) -> Result<()> {
        self.0.retain(|id, (since, _)| wanted.iter().any(|hook| hook.id == *id && hook.on_since == *since));
        for hook in wanted {
            self.0.entry(hook.id.clone()).or_insert_with(|| (hook.on_since, set(process, hook, records)));
        }
        process.vm.catch_up()
    }

    pub(super) fn armings(&self) -> BTreeMap<String, Arming> {
        let progress = |trace: &Result<Trace>| match trace {
            Ok(trace) => trace.progress(),
            Err(error) => Progress::Failed(error.clone()),
        };
        let arming = |trace| match progress(trace) {
            Progress::Waiting => Arming::Waiting,
            Progress::Armed(overloads) => Arming::Armed(overloads),
            Progress::Failed(error) => Arming::Failed(error.into()),
            Progress::TooHot => Arming::TooHot,
        };
        self.0.iter().map(|(id, (_, trace))| (id.clone(), arming(trace))).collect()
    }
}

fn set(process: &Arc<Process>, hook: &SavedHook, records: &RecordLog) -> Result<Trace> {
    let spec = hook.spec.clone();
    let id = hook.id.clone();
    let records = records.masking(!hook.spec.unmasked);
    let settings = TraceSettings {
        method: MethodName::parse(&spec.method)?,
        depth: spec.depth,
        wants_results: spec.wants_results,
    };
    match spec.program.clone() {
        Some(program) => {
            let body = ScriptBody::start(process.clone(), program, move |call| records.add(&id, call))?;
            Trace::set(process.clone(), settings, body)
        }
        None => Trace::set(process.clone(), settings, PlainBody { id, spec, records }),
    }
}

/// A hook with no script.
struct PlainBody {
    id: String,
    spec: HookSpec,
    records: RecordLog,
}

impl HookBody for PlainBody {
    fn check(&self, process: &Arc<Process>, method: &Method) -> Result<()> {
        let parameters = method.parameters();
        let title = method.title();
        let fit = |json, descriptor| {
            Caller::check_fit(process, json, descriptor).map_err(|error| error.noting(printable(&title)))
        };
        for (index, json) in &self.spec.arguments {
            let missing = || Error::invalid(format!("{} has no argument {}", printable(&title), index + 1));
            let parameter =
                parameters.get(*index).ok_or_else(|| missing().with_hint("name one overload by its parameters"))?;
            fit(json, parameter)?;
        }
        for (name, json) in &self.spec.fields {
            Caller::check_fit(process, json, &process.known_field(&method.class, name)?.1.signature)?;
        }
        if let Some([json]) = &self.spec.returns {
            process.check_early_return(method)?;
            if method.result() != "V" {
                fit(json, method.result())?;
            }
        }
        Ok(())
    }

    fn enter(&self, entry: EnteredCall) -> Edits {
        let caller = &entry.caller;
        let mut edits = Edits::default();
        let set_field = |name: &String, json| -> Result<String> {
            let owner = if entry.method.member.has(flags::STATIC) {
                Target::Class(entry.method.class.clone())
            } else {
                Target::Value(entry.this.clone())
            };
            caller.set(&owner, name, &caller.argument(json)?)?;
            caller.describe_field(&owner, name)
        };
        for (name, json) in &self.spec.fields {
            match set_field(name, json) {
                Ok(change) => edits.remarks.changes.push(change),
                Err(error) => edits.remarks.errors.push(error.message().to_owned()),
            }
        }
        for (index, json) in &self.spec.arguments {
            match caller.argument(json) {
                Ok(argument) => edits.arguments.push((*index, argument)),
                Err(error) => edits.remarks.errors.push(error.message().to_owned()),
            }
        }
        if let Some([json]) = &self.spec.returns {
            match caller.argument(json) {
                Ok(result) => edits.returns = Some(result),
                Err(error) => edits.remarks.errors.push(error.message().to_owned()),
            }
        }
        edits
    }

    fn record(&self, call: MethodCall) {
        self.records.add(&self.id, call);
    }
}
