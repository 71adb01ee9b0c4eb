//! Making one process match the saved hooks.

use std::{collections::BTreeMap, sync::Arc};

use android_ctl_core::{Error, Result};
use android_ctl_support::text::printable;

use super::{
    records::Journal,
    saved::{Recipe, Saved},
    status::Arming,
};
use crate::{
    dex::flags,
    java::{Caller, Describer, Method, Process, Target, Value, names::MethodName},
    lua::ScriptBody,
    trace::{Body, Edits, Entry, MethodCall, Progress, Settings, Trace},
};

/// By id, each with the revision at which it was switched on.
#[derive(Default)]
pub(super) struct Traces(BTreeMap<String, (Option<u64>, Result<Trace>)>);

impl Traces {
    /// When it returns, the app has taken off what is no longer wanted.
    pub(super) fn match_up(&mut self, process: &Arc<Process>, wanted: &[Saved], journal: &Journal) -> Result<()> {
        self.0.retain(|id, (since, _)| wanted.iter().any(|hook| hook.id == *id && hook.on_since == *since));
        for hook in wanted {
            self.0.entry(hook.id.clone()).or_insert_with(|| (hook.on_since, set(process, hook, journal)));
        }
        process.vm.catch_up()
    }

    pub(super) fn armings(&self) -> BTreeMap<String, Arming> {
        let arming = |trace: &Result<Trace>| match trace
            .as_ref()
            .map_or_else(|error| Progress::Failed(error.clone()), Trace::progress)
        {
            Progress::Waiting => Arming::Waiting,
            Progress::Armed(overloads) => Arming::Armed(overloads),
            Progress::Failed(error) => Arming::Failed(error.into()),
            Progress::TooHot => Arming::TooHot,
        };
        self.0.iter().map(|(id, (_, trace))| (id.clone(), arming(trace))).collect()
    }
}

fn set(process: &Arc<Process>, hook: &Saved, journal: &Journal) -> Result<Trace> {
    let (recipe, id, journal) = (hook.recipe.clone(), hook.id.clone(), journal.masking(!hook.recipe.unmasked));
    let settings = Settings {
        method: MethodName::parse(&recipe.method)?,
        depth: recipe.depth,
        wants_results: recipe.wants_results,
    };
    match recipe.program.clone() {
        Some(program) => Trace::set(
            process.clone(),
            settings,
            ScriptBody::start(process.clone(), program, move |call| journal.add(&id, call))?,
        ),
        None => Trace::set(process.clone(), settings, Plain { id, recipe, journal }),
    }
}

/// A hook with no script.
struct Plain {
    id: String,
    recipe: Recipe,
    journal: Journal,
}

impl Body for Plain {
    fn check(&self, process: &Arc<Process>, method: &Method) -> Result<()> {
        let (parameters, title) = (method.parameters(), method.title());
        let fit = |json, descriptor| {
            Caller::check_fit(process, json, descriptor).map_err(|error| error.noting(printable(&title)))
        };
        for (index, json) in &self.recipe.arguments {
            let missing = || Error::invalid(format!("{} has no argument {}", printable(&title), index + 1));
            fit(
                json,
                parameters.get(*index).ok_or_else(|| missing().with_hint("name one overload by its parameters"))?,
            )?;
        }
        for (name, json) in &self.recipe.fields {
            Caller::check_fit(process, json, &process.known_field(&method.class, name)?.1.signature)?;
        }
        self.recipe.returns.iter().try_for_each(|[json]| {
            process.check_early_return(method)?;
            if method.result() == "V" { Ok(()) } else { fit(json, method.result()) }
        })
    }

    fn enter(&self, entry: Entry) -> Edits {
        let (caller, mut edits) = (&entry.caller, Edits::default());
        let set_field = |name: &String, json| {
            let owner = if entry.method.member.has(flags::STATIC) {
                Target::Class(entry.method.class.clone())
            } else {
                Target::Value(entry.this.clone())
            };
            caller.set(&owner, name, &caller.argument(json)?)?;
            let now: Value = caller.get(&owner, name)?;
            Ok(format!("{} = {}", printable(name), Describer::brief().describe(&now, 0)?))
        };
        let (mut changes, mut errors) = (Vec::new(), Vec::new());
        let mut note = |error: Error| errors.push(error.message().to_owned());
        changes
            .extend(self.recipe.fields.iter().filter_map(|(name, json)| set_field(name, json).map_err(&mut note).ok()));
        edits.arguments.extend(
            self.recipe
                .arguments
                .iter()
                .filter_map(|(index, json)| Some((*index, caller.argument(json).map_err(&mut note).ok()?))),
        );
        edits.returns = self.recipe.returns.as_ref().and_then(|[json]| caller.argument(json).map_err(&mut note).ok());
        (edits.remarks.changes, edits.remarks.errors) = (changes, errors);
        edits
    }

    fn record(&self, call: MethodCall) {
        self.journal.add(&self.id, call);
    }
}
