//! Several calls as one.
//!
//! A batch is not an [`Operation`](super::Operation), which starts over after an approval and would repeat its input.

mod consent;
mod report;
mod step;

use schemars::JsonSchema;
use serde::Deserialize;
use serde_json::Value;

pub(crate) use self::step::rewrite_steps;
use self::{
    report::{Started, Steps, risk_of, summarise},
    step::Step,
};
use crate::{
    engine::{
        Catalog, Context, Envelope, Invocation, News, Operation, Session,
        catalog::{CallOptions, Entry, Handler, admit, parameter},
    },
    types::{Category, Error, Info, Result, Risk, Scope},
};

const MOST_STEPS: usize = 50;

pub(crate) const INFO: Info = Info::new("batch", Category::Tasks, Risk::Read)
    .may_change()
    .scope(Scope::Session)
    .positional(1)
    .featured()
    .keeps_to_apps();

/// Run up to 50 steps in order, and stop at the first failure.
///
/// Every step's name and parameters are checked before the first runs. Each is then judged, and approved, as if it had
/// been called alone. The batch is verified only if every step is; one that is not verified does not stop it, so give
/// `expect` where the next step depends on it. Of several screenshots, the last is returned. A dry run plans up to the
/// first step that changes something. A batch cannot hold a batch, or be a task.
///
/// Keywords: sequence, chain, several actions, multiple actions, multiple steps, several steps, one call, one go, macro.
#[derive(Clone, Default, Deserialize, JsonSchema)]
pub struct Batch {
    /// Each a name and its JSON arguments: tap {"target": "OK"}
    steps: Vec<String>,
}

impl Batch {
    /// Adds a step at the end.
    #[must_use]
    pub fn step<O: Operation>(mut self, operation: O) -> Self {
        let arguments = serde_json::to_value(operation).unwrap_or_default();
        self.steps.push(format!("{} {arguments}", O::INFO.name));
        self
    }
}

impl Session {
    /// Runs a batch. Its steps have results of different types, so they come in one envelope.
    ///
    /// A step from another crate needs that crate's catalog in [`Options::catalog`](crate::Options::catalog).
    pub async fn batch(&self, batch: Batch, options: CallOptions) -> Envelope {
        let arguments = serde_json::json!({"steps": batch.steps});
        self.options().known_operations().call(self, INFO.name, arguments, options).await
    }
}

pub(crate) fn entry() -> Entry {
    Entry::new::<Batch, Steps>(
        INFO,
        Handler::Calls(|session, arguments, invocation| Box::pin(run(session, arguments, invocation))),
    )
}

async fn run(session: &Session, arguments: Value, invocation: Invocation) -> Result<Envelope> {
    let Batch { steps } = parameter::deserialize(arguments)?;
    admit(session, INFO, &invocation)?;
    if !(1..=MOST_STEPS).contains(&steps.len()) {
        return Err(Error::invalid(format!("a batch takes 1 to {MOST_STEPS} steps, not {}", steps.len())));
    }
    let catalog = invocation.caller.catalog.clone().unwrap_or_else(|| session.options().known_operations());
    let checked = steps.iter().zip(1..).map(|(text, at)| {
        check(&catalog, session, text, &invocation)
            .map_err(|error| error.with_effect(&format!("that is step {at}, and no step was run")))
    });
    let (infos, arguments): (Vec<_>, Vec<_>) = checked.collect::<Result<_>>()?;
    consent::obtain(session, &infos, &invocation).await?;

    let mut started = Vec::new();
    for (info, arguments) in infos.iter().zip(arguments) {
        // Unwatched, a step that follows a log ends by itself, and Ctrl-C ends the batch instead of just that step.
        let mut own = invocation.clone();
        own.options.watcher = None;
        let envelope = catalog.call_with(session, info.name, arguments, own).await;
        // What comes after a change cannot be planned on a device where that change has not been made.
        let is_last = envelope.result().is_err() || invocation.options.dry_run && risk_of(&envelope) > Risk::Read;
        started.push(Started { name: info.name, envelope });
        if is_last {
            break;
        }
        let (done, total) = (started.len() as u64, infos.len() as u64);
        let place = session.bound_device().unwrap_or(session.host()).clone();
        Context::new(place, INFO, invocation.clone())
            .tell(News::Progress { what: "batch", done, total, unit: "steps" })
            .await;
    }
    let rest = infos.get(started.len()..).unwrap_or_default();
    Ok(summarise(started, rest, invocation.options.dry_run))
}

/// Finds what is wrong with a step whatever is on the device, so that a slip in the last does not leave half a job.
fn check(catalog: &Catalog, session: &Session, text: &str, invocation: &Invocation) -> Result<(Info, Value)> {
    let step = Step::parse(text)?;
    let entry = catalog.entry(&step.name)?;
    if entry.info.name == INFO.name {
        return Err(Error::invalid("a batch cannot hold a batch").with_hint("list its steps in this one"));
    }
    entry.info.check_as_a_step()?;
    admit(session, entry.info, invocation)?;
    if !invocation.options.dry_run && !session.policy().offers(entry.info) {
        // For the gate's own refusal, and its line in the audit log.
        Context::new(session.host().clone(), entry.info, invocation.clone()).admit(false)?;
    }
    Ok((entry.info, parameter::check(entry, step.arguments)?.into()))
}
