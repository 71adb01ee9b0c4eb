//! The steps of every call: admit it, run the operation, ask a person if the gate says so, and tell the observer.

use android_ctl_support::redact::MASK;
use futures_util::future::BoxFuture;
use serde_json::Value;

use super::{
    Context, Device, Envelope, Invocation,
    asking::Asked,
    erased::{AnyOperation, AnyOutcome},
    observe::{ALWAYS_SECRET, Observation},
    timeouts,
};
use crate::{
    policy::ApprovalRequest,
    types::{Error, Outcome, Plan, Result, Stop, Verification},
};

/// A screen that differs each time it is approved would otherwise ask for ever.
const MOST_QUESTIONS: usize = 3;

pub(crate) struct Runner {
    device: Device,
    operation: Box<dyn AnyOperation>,
    invocation: Invocation,
    observation: Option<Observation>,
    /// Whether an attempt has got past [`Context::admit`].
    is_admitted: bool,
}

/// How one run of the operation ended.
enum Attempt {
    Finished(Result<AnyOutcome>),
    /// Nothing has been sent. The error is the call's result if the answer is deferred, and the hint is for when nobody
    /// can be asked.
    NeedsApproval(ApprovalRequest, Error, String),
}

impl Runner {
    pub(crate) fn new(device: Device, operation: Box<dyn AnyOperation>, mut invocation: Invocation) -> Self {
        invocation.options.timeout = invocation.options.timeout.or(device.options().timeout);
        Self { device, operation, invocation, observation: None, is_admitted: false }
    }

    /// Boxed, so that no caller's future has this one's size or code.
    pub(crate) fn run(mut self) -> BoxFuture<'static, Result<AnyOutcome>> {
        Box::pin(async move {
            self.device.put_back_once().await;
            if let Some(reason) = &mut self.invocation.options.reason {
                *reason = without_typed_text(reason, &self.operation.arguments());
            }
            if let Some(observer) = self.invocation.observer(self.device.options()) {
                let (info, arguments) = (self.operation.info(), self.operation.arguments());
                self.observation = Some(Observation::begin(observer, &self.device, info, arguments).await);
            }
            let result = self.run_until_settled().await;
            if let Some(observation) = self.observation {
                let envelope = Envelope::of_result(&result);
                observation.end(&self.device, envelope).await;
            }
            result
        })
    }

    /// Runs the operation as far as its first change.
    pub(crate) fn dry_run(mut self) -> BoxFuture<'static, Result<Outcome<Plan>>> {
        Box::pin(async move {
            self.invocation.options.dry_run = true;
            let cx = Context::new(self.device.clone(), self.operation.info(), self.invocation.clone());
            let plan = match self.rehearse(&cx).await {
                Ok(()) => Ok(cx.plan_of_reading()),
                Err(mut error) => match error.0.stop.take() {
                    Some(Stop::DryRun(plan)) => Ok(plan),
                    _ => Err(error),
                },
            };
            cx.conclude(plan.map(|plan| Outcome::new(Verification::DryRun, plan)))
        })
    }

    async fn rehearse(&self, cx: &Context) -> Result<()> {
        let info = self.operation.info();
        cx.check_rule_names()?;
        cx.policy().admit(info)?;
        // The errors of such a read would show what a person has yet to allow to be read.
        if info.only_reads && cx.policy().raises(info) {
            return Ok(());
        }
        self.operation.attempt(cx).await?;
        cx.check_was_not_stopped()
    }

    async fn run_until_settled(&mut self) -> Result<AnyOutcome> {
        let device = self.device.clone();
        // A call that ends or is dropped takes its questions with it, and any approval that it did not use.
        let mut questions = Vec::new();
        loop {
            let (request, waiting, remedy) = match self.attempt().await {
                Attempt::Finished(result) => return result,
                Attempt::NeedsApproval(request, waiting, remedy) => (request, waiting, remedy),
            };
            let question = device.shared.approvals.withdraw_on_drop(&request.id);
            if questions.len() == MOST_QUESTIONS {
                return Err(waiting.noting("what it would do changed after each approval"));
            }
            match self.ask(&request, &remedy).await {
                // Starting over reads the screen again, and the approval holds only if the change is the same.
                Ok(Asked::StartOver) => questions.push(question),
                Ok(Asked::Deferred) => {
                    question.keep();
                    return Err(waiting);
                }
                Err(mut refusal) => {
                    refusal.0.risk = waiting.0.risk;
                    refusal.0.evidence = waiting.0.evidence;
                    return Err(refusal);
                }
            }
        }
    }

    /// The context, and so the device's turn, ends with the attempt.
    async fn attempt(&mut self) -> Attempt {
        let cx = Context::new(self.device.clone(), self.operation.info(), self.invocation.clone());
        let cx = cx.observed_by(self.observation.clone());
        let work = async {
            cx.admit(self.is_admitted)?;
            self.is_admitted = true;
            cx.check_lease().await?;
            let outcome = self.operation.attempt(&cx).await?;
            cx.check_was_not_stopped().map(|()| outcome)
        };
        let result = tokio::select! {
            biased;
            result = work => result,
            refusal = cx.halted() => Err(refusal),
            loss = cx.lease_lost() => Err(loss),
        };
        let mut error = match result {
            Ok(outcome) => return Attempt::Finished(cx.conclude(Ok(outcome))),
            Err(error) => error,
        };
        let Some(Stop::NeedsApproval(change)) = error.0.stop.take() else {
            return Attempt::Finished(cx.conclude(Err(error)));
        };
        match cx.open_request(&change) {
            Ok(request) => {
                let waiting = error.with_detail("approval", &request).with_hint("repeat the call once they have");
                let remedy = cx.remedy(&change);
                Attempt::NeedsApproval(request, cx.conclude_failure(waiting), remedy)
            }
            Err(error) => Attempt::Finished(cx.conclude(Err(error))),
        }
    }

    /// Nobody waits for the device while a person thinks, so the turn of an outer call is given up meanwhile.
    async fn ask(&self, request: &ApprovalRequest, remedy: &str) -> Result<Asked> {
        let Some(turn) = self.invocation.outer_turn() else {
            return self.device.ask(request, &self.invocation.caller, remedy).await;
        };
        turn.release().await;
        let asked = self.device.ask(request, &self.invocation.caller, remedy).await?;
        // Any other answer ends the outer call too.
        if let Asked::StartOver = asked {
            turn.hold(&self.device.shared.queue, timeouts::for_turn(self.invocation.options.timeout)).await?;
        }
        Ok(asked)
    }
}

/// A reason is stored and shown before it is known whether the field is one for a password.
fn without_typed_text(reason: &str, arguments: &Value) -> String {
    let mut reason = reason.to_owned();
    for name in ALWAYS_SECRET.iter().chain(&["text"]) {
        if let Some(typed) = arguments[name].as_str().filter(|typed| typed.len() > 2) {
            reason = reason.replace(typed, MASK);
        }
    }
    reason
}
