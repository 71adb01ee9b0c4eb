//! What a flow would do, as far as that can be told with no device.

use android_ctl_core::{
    Decision, Outcome, Policy, Risk, Verification,
    catalog::{Catalog, Report},
};
use schemars::JsonSchema;
use serde::Serialize;

use super::{Body, Flow, LeftOut, Workspace};

#[derive(Serialize, JsonSchema)]
pub(super) struct Plans {
    flows: Vec<PlannedFlow>,
    left_out: Vec<LeftOut>,
    warnings: Vec<String>,
}

impl Plans {
    pub(super) fn of(workspace: &Workspace, catalog: &Catalog, policy: &Policy) -> Outcome<Self> {
        let flows: Vec<_> = workspace.flows.iter().map(|flow| PlannedFlow::of(flow, catalog, policy)).collect();
        let risk = flows.iter().flat_map(|flow| &flow.steps).map(|step| step.risk).max();
        let warnings = workspace.warnings().into_iter().map(str::to_owned).collect();
        let mut outcome =
            Outcome::new(Verification::DryRun, Self { flows, left_out: workspace.left_out.clone(), warnings });
        outcome.risk = risk.unwrap_or(Risk::Read);
        outcome
    }
}

impl Report for Plans {
    fn text(&self) -> String {
        let mut lines = vec![format!("flows that can run: {}", self.flows.len())];
        lines.extend(self.flows.iter().map(PlannedFlow::text));
        lines.extend(LeftOut::summary(&self.left_out).lines().map(str::to_owned));
        lines.join("\n")
    }
}

#[derive(Serialize, JsonSchema)]
struct PlannedFlow {
    name: String,
    steps: Vec<PlannedStep>,
}

#[derive(Serialize, JsonSchema)]
struct PlannedStep {
    place: String,
    text: String,
    depth: usize,
    /// The least. The screen can raise it.
    risk: Risk,
    decision: Decision,
}

impl PlannedFlow {
    fn of(flow: &Flow, catalog: &Catalog, policy: &Policy) -> Self {
        let mut planned = Self { name: flow.name.clone(), steps: Vec::new() };
        planned.add(&flow.body, 0, catalog, policy);
        planned
    }

    fn add(&mut self, body: &Body, depth: usize, catalog: &Catalog, policy: &Policy) {
        for step in body.on_start.iter().chain(&body.steps).chain(&body.on_complete) {
            let operations =
                || step.operations.iter().filter_map(|name| catalog.entry(name).ok()).map(|entry| entry.info);
            let risk = operations().map(|info| info.risk).max().unwrap_or(Risk::Read);
            let decisions: Vec<_> = operations().map(|info| policy.decide_on(info)).collect();
            let decision = [Decision::Refuse, Decision::Ask].into_iter().find(|worst| decisions.contains(worst));
            let decision = decision.unwrap_or(Decision::Run);
            self.steps.push(PlannedStep { place: step.location(), text: step.text.clone(), depth, risk, decision });
            if let Some(inner) = &step.body {
                self.add(inner, depth + 1, catalog, policy);
            }
        }
    }

    fn text(&self) -> String {
        let mut text = format!("flow {}", self.name);
        for step in &self.steps {
            text += &format!("\n{}{}", "  ".repeat(step.depth + 1), step.text);
            if step.decision != Decision::Run {
                text += &format!("  (risk: {}, decision: {})", step.risk, step.decision);
            }
        }
        text
    }
}
