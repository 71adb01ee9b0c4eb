//! Getting a person's answer: from a hand-off, the caller's approver or a desk at another terminal.

use std::{future::pending, time::Duration};

use super::{Device, Settings};
use crate::{
    engine::oversight::{AuditEntry, HandOff, Verdict, audit_log, desk, halt},
    policy::{Answer, ApprovalRequest, Approver},
    types::{Code, Error, Result, Risk},
};

pub(super) const ASK_FOR_A_DESK: &str =
    "ask the user to keep `android-ctl approvals` or `android-ctl web` open, then call again";
const DEFAULT_PATIENCE: Duration = Duration::from_secs(120);
const LOOK: Duration = Duration::from_millis(100);

/// Closes a question in the audit log, unless it is forgotten.
struct Unanswered<'a>(&'a Device, &'a ApprovalRequest);

impl Drop for Unanswered<'_> {
    fn drop(&mut self) {
        self.0.note(self.1, Verdict::Unanswered);
    }
}

impl Device {
    pub(super) fn approval_timeout(&self) -> Duration {
        let options = self.options();
        options.approval_timeout.or(options.config.approval_timeout()).unwrap_or(DEFAULT_PATIENCE)
    }

    fn approver<'a>(&'a self, settings: &'a Settings) -> Option<&'a dyn Approver> {
        settings.approver.as_deref().or(self.options().approver.as_deref())
    }

    fn hand_off_for(&self, risk: Risk) -> Option<HandOff> {
        HandOff::of(self).ok().filter(|hand_off| hand_off.may_cover(risk))
    }

    fn has_desk(&self) -> bool {
        !self.options().is_unattended && self.options().state_folder.as_deref().is_some_and(desk::has_listener)
    }

    fn can_reach_a_person(&self, settings: &Settings) -> bool {
        self.approver(settings).is_some() || self.has_desk()
    }

    pub(super) fn can_ask(&self, settings: &Settings, risk: Risk) -> bool {
        self.can_reach_a_person(settings) || self.hand_off_for(risk).is_some()
    }

    /// A question about this device that waits for a person, in any process.
    pub(super) fn open_question(&self) -> Option<ApprovalRequest> {
        let elsewhere = || desk::question_about(self.options().state_folder.as_deref()?, &self.hardware());
        self.pending_approvals().into_iter().next().or_else(elsewhere)
    }

    /// Returns whether the call should start over.
    pub(super) async fn settle(&self, request: &ApprovalRequest, settings: &Settings) -> Result<bool> {
        let approvals = &self.0.approvals;
        if let Some(hand_off) = self.hand_off_for(request.risk)
            && hand_off.status().await?.is_some()
        {
            approvals.approve(&request.id, Verdict::HandedOff)?;
            return Ok(true);
        }
        if !self.can_reach_a_person(settings) {
            // They left just now, which the gate will say.
            return approvals.decline(&request.id).map(|_| true);
        }
        let unanswered = Unanswered(self, request);
        let Some(answer) = self.put(request, settings).await? else {
            return approvals.decline(&request.id).map(|_| true);
        };
        if answer != Answer::Unreachable {
            std::mem::forget(unanswered);
        }
        match answer {
            Answer::Unreachable => {
                let message = format!("a person must approve this, and could not be asked: {}", request.action);
                return Err(Error::new(Code::ApprovalRequired, message).with_hint(ASK_FOR_A_DESK));
            }
            Answer::Defer => {}
            Answer::DeclineUnseen => {
                self.note(request, Verdict::Refused);
                let message = format!("the client declined, perhaps without asking anybody, to {}", request.action);
                return Err(Error::new(Code::Denied, message).with_hint(ASK_FOR_A_DESK));
            }
            Answer::Decline => {
                self.note(request, Verdict::Declined);
                return Err(Error::new(Code::Denied, format!("a person declined to {}", request.action)));
            }
            Answer::Approve | Answer::ApproveForConnection | Answer::ApproveAlways => {
                match (approvals.approve(&request.id, Verdict::Approved)?, answer) {
                    (Some(grant), Answer::ApproveForConnection) => {
                        settings.standing.as_ref().unwrap_or(&self.0.standing).add(&request.device, grant);
                    }
                    (Some(grant), Answer::ApproveAlways) => {
                        self.options()
                            .config
                            .save_grant(&grant)
                            .map_err(|error| error.with_effect("so nothing was done"))?;
                        self.0.standing.add(&request.device, grant);
                    }
                    _ => {}
                }
            }
        }
        Ok(answer != Answer::Defer)
    }

    /// `None` when a halt or a hand-off begins meanwhile, and the gate must decide again.
    async fn put(&self, request: &ApprovalRequest, settings: &Settings) -> Result<Option<Answer>> {
        let notice = match &self.options().state_folder {
            Some(folder) => Some(desk::Posting::of_question(folder, request, self.hardware()).await?),
            None => None,
        };
        let own = async {
            match self.approver(settings) {
                Some(approver) => match approver.ask(request).await {
                    Answer::Unreachable | Answer::DeclineUnseen if self.has_desk() => pending().await,
                    answer => answer,
                },
                None => pending().await,
            }
        };
        let at_the_desk = async {
            match &notice {
                Some(notice) => notice.answer().await,
                None => pending().await,
            }
        };
        let overtaken = async {
            while halt::check(self.options(), request.risk).is_ok() && self.hand_off_for(request.risk).is_none() {
                tokio::time::sleep(LOOK).await;
            }
        };
        let limit = self.approval_timeout();
        tokio::select! {
            answer = own => Ok(Some(answer)),
            answer = at_the_desk => Ok(Some(answer)),
            () = overtaken => Ok(None),
            () = tokio::time::sleep(limit) => {
                let message = format!("nobody answered within {limit:.0?} whether to {}", request.action);
                Err(Error::new(Code::ApprovalRequired, message).with_hint("make the call again when they are there"))
            }
        }
    }

    /// The requests that wait for a person. While there is one, an agent's input is refused.
    pub fn pending_approvals(&self) -> Vec<ApprovalRequest> {
        self.0.approvals.pending()
    }

    /// Records a person's answer to a pending request. No operation reaches this, so an agent cannot.
    pub fn answer_approval(&self, id: &str, approve: bool) -> Result<()> {
        match approve {
            true => self.0.approvals.approve(id, Verdict::Approved).map(drop),
            false => self.0.approvals.decline(id).map(|request| self.note(&request, Verdict::Declined)),
        }
    }

    fn note(&self, request: &ApprovalRequest, verdict: Verdict) {
        let ApprovalRequest { device, operation, risk, action, commands, reason, .. } = request.clone();
        let entry = AuditEntry::new(device, &operation, self.options().policy.is_agent(), risk, verdict);
        let entry = AuditEntry { action: Some(action), commands, reason, ..entry };
        self.options()
            .state_folder
            .iter()
            .for_each(|folder| _ = audit_log::append(folder, &entry, &self.options().redactor));
    }
}
