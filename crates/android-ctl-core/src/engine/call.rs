//! One call of an operation, from its options to its outcome.

use std::{pin::Pin, time::Duration};

use android_ctl_support::redact::MASK;
use futures_util::FutureExt;

use super::{
    Context, Device, Envelope, Operation, Running, Withdrawal,
    gate::{Settings, Stop},
};
use crate::{
    engine::{
        catalog::as_json,
        observe::{ALWAYS_SECRET, Observation},
    },
    types::{Outcome, Plan, Result, RouteChoice, Verification},
};

/// A screen that differs each time it is approved would otherwise ask for ever.
const MOST_QUESTIONS: usize = 3;

/// An operation that runs when it is awaited.
#[must_use = "a call does nothing until it is awaited"]
pub struct Call<O> {
    device: Device,
    pub(crate) operation: O,
    settings: Settings,
}

impl<O: Operation> Call<O> {
    pub(crate) fn new(device: Device, operation: O, mut settings: Settings) -> Self {
        settings.timeout = settings.timeout.or(device.0.options.timeout);
        Self { device, operation, settings }
    }

    /// Sets the longest wait for any one thing: the target, the expectation or a device command.
    ///
    /// The default is 5 s for an element and 15 s for a command. A command always gets at least 3 s, because a
    /// phone takes about 2 s to report its screen.
    pub fn timeout(mut self, timeout: Duration) -> Self {
        self.settings.timeout = Some(timeout);
        self
    }

    /// Says why, to the person who may be asked to approve.
    pub fn reason(mut self, reason: impl Into<String>) -> Self {
        self.settings.reason = Some(reason.into());
        self
    }

    pub(crate) fn on_route(mut self, route: RouteChoice) -> Self {
        self.settings.route = Some(route);
        self
    }

    /// Gives the call's progress, log lines or events as they come, and then its outcome.
    pub fn stream(mut self) -> Running<'static, Result<Outcome<O::Output>>> {
        Running::new(|watcher| {
            self.settings.watcher = Some(watcher);
            self.run()
        })
    }

    /// Finds the risk, the policy's decision and the exact commands. It reads the device, changes nothing and asks
    /// nobody.
    pub async fn dry_run(mut self) -> Result<Outcome<Plan>> {
        self.settings.dry_run = true;
        let cx = Context::new(self.device, O::INFO, self.settings);
        let rehearsal = async {
            cx.check_rule_names()?;
            cx.policy().admit(O::INFO)?;
            // Its errors would show what a person has yet to allow to be read.
            if O::INFO.only_reads && cx.policy().raises(O::INFO) {
                Ok(())
            } else {
                self.operation.run(&cx).await.map(drop)
            }
        };
        let result = rehearsal.await;
        let plan = match cx.take_stop() {
            Some(Stop::Planned(plan)) => Ok(plan),
            _ => result.map(|()| cx.plan_of_reading()),
        };
        cx.conclude(plan.map(|plan| Outcome::new(Verification::DryRun, plan)))
    }

    async fn run(mut self) -> Result<Outcome<O::Output>> {
        let device = self.device.clone();
        if let Some(reason) = &mut self.settings.reason {
            *reason = without_typed_text(reason, &as_json(&self.operation));
        }
        let observation = match self.settings.observer(device.options()) {
            Some(observer) => {
                Some(Observation::begin(observer, &device, O::INFO, as_json(&self.operation)).boxed().await)
            }
            None => None,
        };
        self.settings.observation.clone_from(&observation);
        let mut result = self.attempt().await;
        if let Some(observation) = observation {
            let envelope = result.as_mut().map_or_else(|error| error.clone().into(), |outcome| Envelope::of(outcome));
            observation.end(&device, envelope).boxed().await;
        }
        result
    }

    async fn attempt(mut self) -> Result<Outcome<O::Output>> {
        // A call that ends or is dropped takes its questions with it, and any approval that it did not use.
        let mut questions = Vec::new();
        loop {
            let cx = Context::new(self.device.clone(), O::INFO, self.settings.clone());
            let work = async {
                cx.admit()?;
                self.settings.is_admitted = true;
                self.operation.clone().run(&cx).await
            };
            let result = tokio::select! {
                biased;
                result = work => result,
                refusal = cx.halted() => Err(refusal),
            };
            let stop = cx.take_stop();
            // This ends the turn, so that the device can be read while a person thinks.
            let result = cx.conclude(result);
            let (Some(Stop::Asked(request)), Err(waiting)) = (stop, &result) else { return result };
            questions.push(self.device.0.approvals.withdraw_on_drop(&request.id));
            if questions.len() > MOST_QUESTIONS {
                return Err(waiting.clone().noting("what it would do changed after each approval"));
            }
            match self.device.settle(&request, &self.settings).await {
                // Starting over reads the screen again, and the approval holds only if the change is the same.
                Ok(true) => {}
                Ok(false) => {
                    questions.pop().into_iter().for_each(Withdrawal::keep);
                    return result;
                }
                Err(mut refusal) => {
                    (refusal.0.risk, refusal.0.evidence) = (waiting.0.risk, waiting.0.evidence.clone());
                    return Err(refusal);
                }
            }
        }
    }
}

/// A reason is stored and shown before it is known whether the field is one for a password.
fn without_typed_text(reason: &str, arguments: &serde_json::Value) -> String {
    let typed = ALWAYS_SECRET.iter().chain(&["text"]).filter_map(|name| arguments[name].as_str());
    typed.filter(|text| text.len() > 2).fold(reason.to_owned(), |reason, text| reason.replace(text, MASK))
}

impl<O: Operation> IntoFuture for Call<O> {
    type Output = Result<Outcome<O::Output>>;
    type IntoFuture = Pin<Box<dyn Future<Output = Self::Output> + Send>>;

    fn into_future(self) -> Self::IntoFuture {
        Box::pin(self.run())
    }
}
