//! Ending an attempt: adding to its result what only the gate knows.

use android_ctl_support::locked;

use super::Context;
use crate::{
    engine::oversight::Verdict,
    types::{Category, Code, Delivery, Error, Evidence, Outcome, Plan, Result, Risk, Scope, Verification},
};

impl Context {
    /// An operation that swallows the gate's stop must not be reported as having done its work.
    pub(in crate::engine) fn check_was_not_stopped(&self) -> Result<()> {
        if locked(&self.progress).was_stopped {
            let message = format!("{} went on after the gate had stopped it", self.info.name);
            return Err(Error::new(Code::CommandFailed, message).with_hint("it must return any error of `authorize`"));
        }
        Ok(())
    }

    /// The plan of a dry run that found nothing to change.
    pub(in crate::engine) fn plan_of_reading(&self) -> Plan {
        let commands = std::mem::take(&mut locked(&self.progress).queries);
        Plan {
            action: format!("{}: only read the device", self.info.name),
            risk: self.info.risk,
            decision: self.planned_decision(&self.whole_call()),
            commands,
            page: None,
        }
    }

    /// Sets the result's risk and evidence, logs how a change ended, and gives up the device's turn.
    pub(in crate::engine) fn conclude<T>(self, result: Result<Outcome<T>>) -> Result<Outcome<T>> {
        let outcome = match result {
            Ok(outcome) if outcome.verified && self.has_let_others_in_since_sending() => {
                Outcome::new(Verification::IncidentalChange, outcome.data)
                    .with_hint("others could use the device while a person was asked, so the change may be theirs")
            }
            Ok(outcome) => outcome,
            Err(error) => return Err(self.conclude_failure(error)),
        };
        self.log_ending(&outcome.verification);
        let risk = locked(&self.progress).risk.max(outcome.risk);
        Ok(Outcome { risk, evidence: self.evidence(), ..outcome })
    }

    pub(in crate::engine) fn conclude_failure(self, error: Error) -> Error {
        self.log_ending(&error.code());
        let mut error = self.log_refusal(error, None);
        if self.has_changed_something() {
            error = after_a_change(error, self.info.category == Category::Input);
        }
        let has_sent = error.0.has_sent || self.has_sent();
        if !self.info.only_reads {
            error = error.with_detail("sent", has_sent);
        }
        error.0.has_sent = has_sent;
        error.0.risk = error.0.risk.max(Some(locked(&self.progress).risk));
        error.0.evidence = self.evidence();
        error
    }

    fn has_let_others_in_since_sending(&self) -> bool {
        locked(&self.progress).turn_releases_at_send.is_some_and(|then| then != self.turn.releases())
    }

    fn has_changed_something(&self) -> bool {
        let progress = locked(&self.progress);
        progress.sent > 0 && progress.risk > Risk::Read
    }

    fn log_ending(&self, ending: &dyn std::fmt::Display) {
        if self.has_changed_something() {
            // The change is made, so a failure to say how it ended must not hide its result.
            _ = self.audit(Verdict::Ended, None, Some(ending.to_string()));
        }
    }

    fn evidence(&self) -> Evidence {
        let identity = self.device.identity();
        let is_on_a_device = self.info.scope == Scope::Device;
        Evidence {
            backend: is_on_a_device.then_some(identity.backend),
            device: is_on_a_device.then_some(identity.device),
            elapsed_ms: self.started.elapsed().as_millis().try_into().unwrap_or(u64::MAX),
            ..locked(&self.progress).evidence.clone()
        }
    }
}

/// Says that the change may have been made, unless the error is itself the word on what became of it.
fn after_a_change(error: Error, is_input: bool) -> Error {
    use Code::*;
    let tells_the_effect = match error.code() {
        ExpectationFailed | TextMismatch | AppFailed | NotApplied | InstallFailed | TestsFailed | SomeFailed
        | InputBlocked | Threw | ScriptFailed => true,
        // A command answers for itself. Input gets no answer, so there these come from the read that followed.
        NotFound | NotPermitted | Unsupported | InvalidInput | CommandFailed | Locked => !is_input,
        _ => false,
    };
    if tells_the_effect || error.0.delivery == Delivery::Described {
        return error;
    }
    let look = if is_input { "read the screen" } else { "check the device" };
    let advice = format!("{look} before you repeat it");
    let hint = match error.hint() {
        Some(own) if !error.is_link_failure() => format!("{own}; {advice}"),
        _ => advice,
    };
    error.with_effect("the action may have been carried out, and its effect is unknown").with_hint(hint)
}
