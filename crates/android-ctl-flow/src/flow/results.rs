//! How steps, flows and a whole run went.

use std::{collections::BTreeMap, fmt, path::PathBuf};

use android_ctl_core::{
    Code, Error, Outcome, Result, Risk,
    catalog::{Envelope, Report},
    quoted,
};
use android_ctl_support::text::shown;
use schemars::JsonSchema;
use serde::Serialize;

use super::Flow;

const FILES_SHOWN: usize = 5;

/// Something that a run has to say on its way. `Display` gives its lines.
#[derive(Serialize)]
#[serde(tag = "type", rename_all = "snake_case")]
#[non_exhaustive]
pub enum Progress<'a> {
    /// A flow begins.
    #[non_exhaustive]
    FlowStarted {
        /// Its name.
        name: &'a str,
        /// Where it runs.
        device: &'a str,
    },
    /// A step has ended, or one that holds others begins.
    Step(&'a StepResult),
    /// A flow has failed, and is run again.
    Retrying(&'a FlowResult),
    /// Another run or test has leased a device, and this one waits for it.
    #[non_exhaustive]
    Waiting {
        /// Its serial.
        device: &'a str,
    },
    /// A flow has ended.
    FlowEnded(&'a FlowResult),
}

/// How a step went.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum StepState {
    /// It holds other steps, which follow.
    Began,
    /// Its effect was observed, or its assertion held.
    Passed,
    /// It was carried out, and no effect was observed.
    Unverified,
    /// It failed, and was optional or is tried again.
    Warned,
    /// Its condition did not hold.
    Skipped,
    /// It failed.
    Failed,
}

/// One step of a flow.
#[derive(Debug, Clone, Serialize)]
#[non_exhaustive]
pub struct StepResult {
    /// Where it ran.
    pub device: String,
    /// Its file and line.
    pub place: String,
    /// Its label, or else the step as it was written, without what it types.
    pub text: String,
    /// How many steps hold it.
    pub depth: usize,
    /// How it went.
    pub state: StepState,
    /// Why, unless it passed.
    pub detail: Option<String>,
}

/// One flow on one device.
#[derive(Debug, Clone, PartialEq, Serialize, JsonSchema)]
#[non_exhaustive]
pub struct FlowResult {
    /// Its name.
    pub name: String,
    /// Its file.
    pub file: PathBuf,
    /// Where it ran.
    pub device: String,
    /// The file and line at which it failed, and why. `None` if it passed.
    pub failure: Option<String>,
    /// The code of that failure.
    pub code: Option<Code>,
    /// How many steps ran.
    pub steps: u64,
    /// How many of them had no effect that could be observed.
    pub unverified: u64,
    /// How many failed, and were optional or tried again.
    pub warnings: u64,
    /// How long it took.
    pub elapsed_ms: u64,
    /// The id of its saved session.
    pub session: Option<String>,
    /// Its trace.
    pub trace: Option<PathBuf>,
    /// Whether it passed only when it was run again.
    pub flaky: bool,
    /// Its earlier runs, which failed. The other fields are about the last.
    pub failed_attempts: Vec<FailedAttempt>,
    #[serde(skip)]
    pub(super) properties: Vec<(String, String)>,
    #[serde(skip)]
    pub(super) risk: Risk,
}

/// A run of a flow that was followed by another.
#[derive(Debug, Clone, PartialEq, Serialize, JsonSchema)]
#[non_exhaustive]
pub struct FailedAttempt {
    /// The file and line at which it failed, and why.
    pub failure: String,
    /// The id of its saved session.
    pub session: Option<String>,
    /// Its trace.
    pub trace: Option<PathBuf>,
}

/// A flow that was found and not run.
#[derive(Debug, Clone, PartialEq, Serialize, JsonSchema)]
#[non_exhaustive]
pub struct LeftOut {
    /// Its file.
    pub file: PathBuf,
    /// Why.
    pub reason: String,
    /// The device on which it would have run, if an earlier failure kept it from that.
    #[serde(skip)]
    pub(super) skipped_on: Option<String>,
}

impl LeftOut {
    /// A line for each reason, with the first few files.
    pub(super) fn summary(all: &[Self]) -> String {
        let mut by_reason = BTreeMap::<&str, Vec<String>>::new();
        for flow in all {
            by_reason.entry(&flow.reason).or_default().push(shown(&flow.file).to_string());
        }
        let line = |(reason, files): (&str, Vec<String>)| {
            let more = if files.len() > FILES_SHOWN { ", …" } else { "" };
            format!("left out: {} ({reason}): {}{more}", files.len(), files[..files.len().min(FILES_SHOWN)].join(", "))
        };
        by_reason.into_iter().map(line).collect::<Vec<_>>().join("\n")
    }
}

/// A run of flows.
#[derive(Debug, Clone, PartialEq, Serialize, JsonSchema)]
#[non_exhaustive]
pub struct SuiteResult {
    /// In the order in which they ended.
    pub flows: Vec<FlowResult>,
    /// The flows that were not run.
    pub left_out: Vec<LeftOut>,
}

impl SuiteResult {
    pub(super) fn failures(&self) -> impl Iterator<Item = &FlowResult> {
        self.flows.iter().filter(|flow| flow.failure.is_some())
    }

    pub(super) fn headline(&self) -> String {
        format!("flows passed: {} of {}", self.flows.len() - self.failures().count(), self.flows.len())
    }

    /// A line for each flaky flow, and for each reason to leave flows out.
    fn remarks(&self) -> Vec<String> {
        let flaky = self.flows.iter().filter(|flow| flow.flaky);
        let flaky = flaky.map(|flow| format!("flaky: {} passed on try {}", flow.name, flow.failed_attempts.len() + 1));
        flaky.chain(LeftOut::summary(&self.left_out).lines().map(str::to_owned)).collect()
    }
}

impl Report for SuiteResult {
    fn text(&self) -> String {
        [vec![self.headline()], self.remarks()].concat().join("\n")
    }
}

impl FlowResult {
    pub(super) fn of(flow: &Flow, device: &str) -> Self {
        Self {
            name: flow.name.clone(),
            file: flow.path.clone(),
            device: device.to_owned(),
            failure: None,
            code: None,
            steps: 0,
            unverified: 0,
            warnings: 0,
            elapsed_ms: 0,
            session: None,
            trace: None,
            flaky: false,
            failed_attempts: Vec::new(),
            properties: flow.properties.clone(),
            risk: Risk::Read,
        }
    }

    pub(super) fn verdict(&self) -> &'static str {
        match self.failure {
            Some(_) => "FAIL",
            None if self.flaky => "flaky",
            None => "ok",
        }
    }
}

/// The codes of failures that say nothing about the app or the flow.
pub(super) const OUTSIDE_CAUSES: [Code; 7] = [
    Code::Denied,
    Code::ApprovalRequired,
    Code::NoDevice,
    Code::AmbiguousDevice,
    Code::AdbUnavailable,
    Code::Busy,
    Code::Cancelled,
];

impl From<SuiteResult> for Envelope {
    /// If all flows failed for the same outside cause, such as a refusal or a missing device, the error has that code.
    fn from(run: SuiteResult) -> Self {
        run.into_outcome(1).map_or_else(Self::from, Self::from)
    }
}

impl SuiteResult {
    /// An error shows so many lines of each flow's failure.
    pub(super) fn into_outcome(self, lines_shown: usize) -> Result<Outcome<Self>> {
        let Some(first) = self.failures().next().and_then(|flow| flow.code) else {
            let unverified: u64 = self.flows.iter().map(|flow| flow.unverified).sum();
            let risk = self.flows.iter().map(|flow| flow.risk).max();
            let mut outcome = Outcome::observed(self);
            outcome.risk = risk.unwrap_or(Risk::Read);
            if unverified > 0 {
                let hint =
                    format!("steps with no effect that could be seen: {unverified}; only an assertion fails a flow");
                outcome = outcome.with_hint(hint);
            }
            return Ok(outcome);
        };
        let is_shared = OUTSIDE_CAUSES.contains(&first) && self.failures().all(|flow| flow.code == Some(first));
        let failures = self.failures().map(|flow| {
            let lines: Vec<_> = flow.failure.iter().flat_map(|text| text.lines()).take(lines_shown).collect();
            format!("{}: {}", flow.name, lines.join("\n"))
        });
        let view = failures.chain(self.remarks()).collect::<Vec<_>>().join("\n");
        Err(Error::new(if is_shared { first } else { Code::TestsFailed }, self.headline())
            .with_view(view)
            .with_detail("flows", &self.flows)
            .with_detail("left_out", &self.left_out))
    }
}

impl fmt::Display for Progress<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::FlowStarted { name, device } => write!(f, "flow {name} on {}", quoted(device)),
            Self::Step(step) => {
                let indent = "  ".repeat(step.depth);
                let state = match step.state {
                    StepState::Began => "",
                    StepState::Passed => "ok",
                    StepState::Unverified => "NOT verified",
                    StepState::Warned => "warning",
                    StepState::Skipped => "skipped",
                    StepState::Failed => "FAIL",
                };
                write!(f, "{state:12} {indent}{}", step.text)?;
                for line in step.detail.as_deref().unwrap_or_default().lines() {
                    write!(f, "\n{:12} {indent}  {line}", "")?;
                }
                Ok(())
            }
            Self::Waiting { device } => write!(f, "waiting for {}, which another run has leased", quoted(device)),
            Self::FlowEnded(flow) | Self::Retrying(flow) => {
                let verdict = if matches!(self, Self::Retrying(_)) { "retrying" } else { flow.verdict() };
                let seconds = flow.elapsed_ms as f64 / 1000.0;
                write!(
                    f,
                    "{verdict} {} on {} in {seconds:.1} s; steps: {}",
                    flow.name,
                    quoted(&flow.device),
                    flow.steps
                )?;
                for (what, count) in [("not verified", flow.unverified), ("warnings", flow.warnings)] {
                    if count > 0 {
                        write!(f, ", {what}: {count}")?;
                    }
                }
                if let Some(id) = &flow.session {
                    write!(f, "; session {id}")?;
                }
                if let Some(path) = &flow.trace {
                    write!(f, "\ntrace: {}", quoted(&path.to_string_lossy()))?;
                }
                Ok(())
            }
        }
    }
}
