//! Applying the policy to a change.

use android_ctl_support::locked;

use super::{Context, Permit, Stop};
use crate::{
    engine::{
        asking::ASK_FOR_A_DESK,
        oversight::{Verdict, halt},
    },
    policy::Grant,
    types::{Category, Change, Code, Decision, Error, Plan, Result, Risk},
};

impl Context {
    /// Refuses, before the device is touched, a call that could not be allowed whatever is on its screen.
    pub(crate) fn admit(&self) -> Result<()> {
        self.check_rule_names()?;
        self.policy().admit(self.info)?;
        if self.settings.is_a_step || self.is_inner() {
            self.info.check_as_a_step()?;
        }
        if self.policy().decide(self.info.risk) == Decision::Refuse {
            return Err(self.policy().refusal(&format!("use {}", self.info.name), self.info.risk));
        }
        self.check_not_halted()?;
        if self.info.risk > Risk::Read {
            self.check_nothing_is_pending()?;
        }
        // A read makes no change to ask about, so the question is about the call.
        let is_settled = self.settings.is_admitted || self.settings.approved.is_some();
        if self.info.only_reads && self.policy().raises(self.info) && !is_settled {
            self.pass(&self.whole_call(), Decision::Ask)?;
        }
        Ok(())
    }

    /// A call through a catalog has been checked against that.
    pub(in crate::engine) fn check_rule_names(&self) -> Result<()> {
        let is_typed = self.settings.catalog.is_none() && !self.is_inner() && !self.info.is_beyond_rules();
        if !is_typed || !self.policy().has_rules() {
            return Ok(());
        }
        let options = self.device.options();
        let catalog = options.catalog.clone().unwrap_or_default();
        // The user's configuration is for every program, and may name operations that this one does not have.
        let is_known_elsewhere = |name: &str, is_near_miss: bool| {
            name == self.info.name || !is_near_miss && options.catalog.is_none() && options.config.has_rule_about(name)
        };
        self.policy().check_names_except(&catalog, is_known_elsewhere)
    }

    pub(super) fn whole_call(&self) -> Change {
        let arguments = self.settings.arguments.iter().map(|arguments| format!("# with {arguments}"));
        Change::new(self.info.risk, format!("use {}", self.info.name), Vec::new()).with_remarks(arguments)
    }

    /// Passes a change through the gate. An operation must return any error from here as it is: in a dry run, and
    /// while a person is asked, that is how the gate ends it.
    pub fn authorize(&self, mut change: Change) -> Result<Permit<'_>> {
        change.risk = change.risk.max(self.info.risk);
        // Input may go to an app's dialogs, which only the screen can tell.
        if let Some(package) = change.package.as_deref().filter(|_| self.info.category != Category::Input) {
            self.policy().check_app(package)?;
        }
        for command in &change.commands {
            command.shell_line()?;
        }
        {
            let mut progress = locked(&self.progress);
            progress.risk = progress.risk.max(change.risk);
            if self.settings.dry_run {
                let (action, commands, decision) = (change.to_string(), change.shown_commands(), self.foresee(&change));
                progress.stop =
                    Some(Stop::Planned(Plan { action, risk: change.risk, decision, commands, page: change.page }));
                return Err(Error::new(Code::Cancelled, "a dry run stops here"));
            }
        }
        let decision = self.decide(change.risk, change.decided);
        if change.risk > Risk::Read || (decision != Decision::Run && !self.info.only_reads) {
            self.pass(&change, decision)?;
        }
        self.note_change();
        Ok(Permit::new(self, change.commands))
    }

    fn decide(&self, risk: Risk, decided: Option<Decision>) -> Decision {
        match self.policy().decide(risk) {
            Decision::Refuse => Decision::Refuse,
            _ if self.policy().raises(self.info) => Decision::Ask,
            by_risk => decided.unwrap_or(by_risk),
        }
    }

    /// What a dry run says. A hand-off does not show in it.
    pub(super) fn foresee(&self, change: &Change) -> Decision {
        match self.decide(change.risk, change.decided) {
            _ if halt::check(self.device.options(), change.risk).is_err() => Decision::Refuse,
            Decision::Ask if self.stands(change) => Decision::Run,
            decision => decision,
        }
    }

    /// Carries out a decision, and logs it.
    fn pass(&self, change: &Change, decision: Decision) -> Result<()> {
        let judged = halt::check(self.device.options(), change.risk).and_then(|()| self.check_nothing_is_pending());
        let judged = judged.and_then(|()| match decision {
            Decision::Run => Ok(Verdict::Allowed),
            Decision::Ask if self.stands(change) => {
                Ok(self.device.0.approvals.redeem(change).unwrap_or(Verdict::Standing))
            }
            Decision::Ask => self.require_approval(change),
            Decision::Refuse => Err(self.policy().refusal(&change.to_string(), change.risk)),
        });
        match judged {
            Ok(verdict) => {
                self.audit(verdict, Some(change), None).map_err(|error| error.with_effect("so the change was not made"))
            }
            Err(refusal) => Err(self.log_refusal(refusal, Some(change))),
        }
    }

    fn stands(&self, change: &Change) -> bool {
        let (device, mut in_memory) =
            (self.device.identity().device, self.settings.standing.iter().chain([&self.device.0.standing]));
        let mut configured = self.device.options().config.grants().iter();
        self.grant_for(change).is_some()
            && (in_memory.any(|standing| standing.covers(&device, self.info, change))
                || configured.any(|grant| grant.covers(self.info, change)))
    }

    /// What a rule raises is asked every time.
    fn grant_for(&self, change: &Change) -> Option<Grant> {
        Grant::for_change(self.info, change).filter(|_| !self.policy().raises(self.info))
    }

    fn require_approval(&self, change: &Change) -> Result<Verdict> {
        let (approvals, mut progress) = (&self.device.0.approvals, locked(&self.progress));
        // An approved action may take several steps, such as scrolling until something shows.
        if let Some((first, verdict)) = &progress.approved
            && change.risk <= first.risk
            && change.package == first.package
        {
            return Ok(*verdict);
        }
        let is_planned = |plan: &&Plan| {
            plan.risk == change.risk
                && plan.action == change.to_string()
                && plan.commands == change.shown_commands()
                && plan.page == change.page
        };
        let planned = self.settings.approved.as_ref().filter(is_planned).map(|_| Verdict::Approved);
        if let Some(verdict) = planned.or_else(|| approvals.redeem(change)) {
            progress.approved = Some((change.clone(), verdict));
            return Ok(verdict);
        }
        let error =
            Error::new(Code::ApprovalRequired, format!("a person must approve this: {change} (risk: {})", change.risk))
                .with_detail("commands", change.shown_commands());
        // An approved call starts over, which would repeat what has been sent.
        if progress.sent > 0 {
            return Err(error.with_hint("the screen changed during the action: read it, then call again"));
        }
        if !self.device.can_ask(&self.settings, change.risk) {
            return Err(error.noting("nobody can be asked").with_hint(self.remedy(change)));
        }
        let (device, reason) = (self.device.identity().device, self.settings.reason.clone());
        let request = approvals.open(
            device,
            self.info.name,
            change,
            self.grant_for(change),
            reason,
            self.device.approval_timeout(),
        )?;
        let error = error.with_detail("approval", &request).with_hint("repeat the call once they have");
        progress.stop = Some(Stop::Asked(request));
        Err(error)
    }

    fn remedy(&self, change: &Change) -> &'static str {
        if self.policy().is_agent() {
            ASK_FOR_A_DESK
        } else if change.risk < Risk::Root && !self.policy().raises(self.info) && change.decided != Some(Decision::Ask)
        {
            "run it in a terminal, or add `--allow-destructive`; a program can set an approver"
        } else {
            "run it in a terminal, or keep `android-ctl approvals` running in one; a program can set an approver"
        }
    }

    /// What a person is judging must hold still.
    fn check_nothing_is_pending(&self) -> Result<()> {
        match self.policy().is_agent().then(|| self.device.open_question()).flatten() {
            Some(request) => {
                // It may be about an app that this caller must not see.
                let what = if self.policy().apps().is_none() { &request.action } else { "an action" };
                Err(Error::new(Code::ApprovalRequired, format!("a person is being asked to approve: {what}"))
                    .with_hint("send no input until they have answered"))
            }
            _ => Ok(()),
        }
    }

    /// Whether a person would be asked about a change of this risk.
    pub(crate) fn would_ask(&self, risk: Risk) -> bool {
        self.decide(risk.max(self.info.risk), None) == Decision::Ask
    }
}
