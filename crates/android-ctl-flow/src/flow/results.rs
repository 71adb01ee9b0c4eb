//! How steps, flows and a whole run went.

use std::{fmt, path::PathBuf};

use android_ctl_core::{Code, Risk, Verification, catalog::Report, quoted};
use schemars::JsonSchema;
use serde::Serialize;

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
#[derive(Debug, Clone, Serialize, JsonSchema)]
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
    #[serde(skip)]
    pub(super) properties: Vec<(String, String)>,
    #[serde(skip)]
    pub(super) risk: Risk,
    /// The verification of the first step that was not verified.
    #[serde(skip)]
    pub(super) unverified_reason: Option<Verification>,
}

/// A run of flows.
#[derive(Debug, Clone, Serialize, JsonSchema)]
#[non_exhaustive]
pub struct SuiteResult {
    /// In the order in which they ended.
    pub flows: Vec<FlowResult>,
}

impl SuiteResult {
    pub(super) fn failures(&self) -> impl Iterator<Item = &FlowResult> {
        self.flows.iter().filter(|flow| flow.failure.is_some())
    }
}

impl Report for SuiteResult {
    fn text(&self) -> String {
        format!("flows passed: {} of {}", self.flows.len() - self.failures().count(), self.flows.len())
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
            Self::FlowEnded(flow) => {
                let verdict = if flow.failure.is_some() { "FAIL" } else { "ok" };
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
