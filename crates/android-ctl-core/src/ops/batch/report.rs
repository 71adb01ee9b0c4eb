//! One envelope for the steps of a batch.

use schemars::JsonSchema;
use serde::Serialize;

use crate::{
    engine::Envelope,
    types::{Error, Evidence, Image, Info, Outcome, Report, Risk, Verification},
};

/// What a batch did.
#[derive(Serialize, JsonSchema)]
pub(super) struct Steps {
    /// The envelope of each step that was started.
    steps: Vec<Started>,
    /// The names of the others.
    not_run: Vec<&'static str>,
    #[serde(skip)]
    verdict: String,
}

/// One step of a batch, with its envelope.
#[derive(Serialize, JsonSchema)]
#[schemars(rename = "Step")]
pub(super) struct Started {
    /// Its operation.
    pub(super) name: &'static str,
    #[serde(flatten)]
    #[schemars(with = "crate::engine::catalog::envelope::Wire")]
    pub(super) envelope: Envelope,
}

impl Steps {
    fn sections(&self) -> String {
        let started =
            self.steps.iter().zip(1..).map(|(step, at)| format!("== {at} {}\n{}", step.name, step.envelope.text()));
        let rest = (!self.not_run.is_empty()).then(|| format!("== not run: {}", self.not_run.join(", ")));
        started.chain(rest).collect::<Vec<_>>().join("\n")
    }
}

impl Report for Steps {
    fn text(&self) -> String {
        format!("{}\n{}", self.verdict, self.sections())
    }

    fn image(&self) -> Option<&Image> {
        self.steps.iter().rev().find_map(|step| step.envelope.image())
    }
}

/// The risk that a step was judged at.
pub(super) fn risk_of(envelope: &Envelope) -> Risk {
    envelope.result().map_or_else(|error| error.0.risk.unwrap_or(Risk::Read), |outcome| outcome.risk)
}

pub(super) fn summarise(steps: Vec<Started>, rest: &[Info], is_dry_run: bool) -> Envelope {
    let (started, total) = (steps.len(), steps.len() + rest.len());
    let (evidence, risk) = (evidence_of(&steps), steps.iter().map(|step| risk_of(&step.envelope)).max());
    let risk = rest.iter().filter(|_| is_dry_run).map(|info| info.risk).fold(risk.unwrap_or(Risk::Read), Risk::max);
    let mut all = Steps { steps, not_run: rest.iter().map(|info| info.name).collect(), verdict: String::new() };

    if let Some(cause) = all.steps.last().and_then(|step| step.envelope.result().err()) {
        let mut error = Error::new(cause.code(), format!("step {started} of {total} failed: {cause}"))
            .with_view(all.sections())
            .with_detail("steps", &all.steps)
            .with_detail("not_run", &all.not_run);
        if started > 1 && !is_dry_run {
            error = error.with_hint("the steps before it were carried out, so do not repeat them");
        }
        (error.0.risk, error.0.evidence) = (Some(risk), evidence);
        return error.into();
    }
    let outcomes = all.steps.iter().flat_map(|step| step.envelope.result());
    let verifications: Vec<_> = outcomes.map(|outcome| outcome.verification).collect();
    let (verification, verdict) = match verifications.iter().zip(1..).find(|(how, _)| !how.is_verified()) {
        _ if is_dry_run && rest.is_empty() => (Verification::DryRun, "dry run: every step is planned".to_owned()),
        _ if is_dry_run => {
            (Verification::DryRun, format!("dry run: the steps after {started} depend on it, so they are not planned"))
        }
        Some((why, at)) => (*why, format!("NOT verified ({why}): step {at} of {total}")),
        None => {
            let how = verifications.iter().rfind(|how| **how != Verification::Observed);
            (how.copied().unwrap_or(Verification::Observed), format!("verified: {total} of {total} steps"))
        }
    };
    all.verdict = verdict;
    Envelope::without_verdict(Outcome { risk, evidence, ..Outcome::new(verification, all) })
}

fn evidence_of(steps: &[Started]) -> Evidence {
    let each =
        steps.iter().map(|step| step.envelope.result().map_or_else(|error| &error.0.evidence, |done| &done.evidence));
    each.fold(Evidence::default(), |sum, step| Evidence {
        backend: sum.backend.or(step.backend.clone()),
        route: sum.route.or(step.route.clone()),
        device: sum.device.or(step.device.clone()),
        popups: [sum.popups, step.popups.clone()].concat(),
        screen_reads: sum.screen_reads.saturating_add(step.screen_reads),
        elapsed_ms: sum.elapsed_ms.saturating_add(step.elapsed_ms),
        ..sum
    })
}
