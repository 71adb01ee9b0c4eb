//! Running flows, on one device or spread over several.

use std::{
    collections::VecDeque,
    path::{Path, PathBuf},
    sync::Mutex,
    time::Duration,
};

use android_ctl_core::{
    Code, Error, Fleet, Outcome, Policy, Result, Risk, Session, Verification,
    catalog::{CallOptions, Catalog, Envelope, Report},
    quoted,
};
use futures_util::{FutureExt, future::join_all};
use schemars::JsonSchema;
use serde::Serialize;

use super::{Flow, FlowResult, Progress, SuiteResult, plan::PlannedFlow, run::Runner};
use crate::{Recorder, locked, output_file_stem};

/// Flows to run, and how. Each step passes the gate of the session that it runs on.
pub struct Suite {
    pub(super) catalog: Catalog,
    flows: Vec<Flow>,
    pub(super) options: CallOptions,
    pub(super) updates_screenshots: bool,
    output: PathBuf,
    /// The state folder, and the project.
    recording: Option<(PathBuf, Option<PathBuf>)>,
    is_traced: bool,
    is_for_every_device: bool,
}

#[derive(Serialize, JsonSchema)]
struct Plans {
    flows: Vec<PlannedFlow>,
}

impl Report for Plans {
    fn text(&self) -> String {
        let mut lines = vec![format!("flows that can run: {}", self.flows.len())];
        lines.extend(self.flows.iter().map(PlannedFlow::text));
        lines.join("\n")
    }
}

impl Suite {
    /// Its screenshots, recordings and traces go into `output`.
    pub fn new(catalog: Catalog, flows: Vec<Flow>, output: impl Into<PathBuf>) -> Self {
        Self {
            catalog,
            flows,
            options: CallOptions::default(),
            updates_screenshots: false,
            output: output.into(),
            recording: None,
            is_traced: false,
            is_for_every_device: false,
        }
    }

    /// Saves a session for each flow.
    #[must_use]
    pub fn recorded(self, state_folder: impl Into<PathBuf>, project: Option<&Path>) -> Self {
        Self { recording: Some((state_folder.into(), project.map(Path::to_owned))), ..self }
    }

    /// Writes a trace of each flow that is [recorded](Self::recorded).
    #[must_use]
    pub fn traced(self) -> Self {
        Self { is_traced: true, ..self }
    }

    /// Runs each flow on every device, and not on the first that is free.
    #[must_use]
    pub fn on_every_device(self) -> Self {
        Self { is_for_every_device: true, ..self }
    }

    /// Has `assertScreenshot` write its reference where that is missing or differs.
    #[must_use]
    pub fn updating_screenshots(self) -> Self {
        Self { updates_screenshots: true, ..self }
    }

    /// Waits so long for an element, in place of Maestro's 17 s.
    #[must_use]
    pub fn timeout(mut self, timeout: Duration) -> Self {
        self.options.timeout = Some(timeout);
        self
    }

    /// Every step, with its least risk and what `policy` would decide. It needs no device.
    pub fn plan(&self, policy: &Policy) -> Envelope {
        let flows: Vec<_> = self.flows.iter().map(|flow| PlannedFlow::of(flow, &self.catalog, policy)).collect();
        let risk = flows.iter().flat_map(|flow| &flow.steps).map(|step| step.risk).max();
        let mut outcome = Outcome::new(Verification::DryRun, Plans { flows });
        outcome.risk = risk.unwrap_or(Risk::Read);
        outcome.into()
    }

    /// Runs them all, whichever fail. A device that is lost takes no more.
    pub async fn run(&self, fleet: &Fleet, on_progress: &(dyn Fn(Progress) + Sync)) -> SuiteResult {
        self.run_until(fleet, on_progress, std::future::pending()).await
    }

    /// The same, but when `stop` ends, the flows that are left fail as `cancelled`.
    pub async fn run_until(
        &self,
        fleet: &Fleet,
        on_progress: &(dyn Fn(Progress) + Sync),
        stop: impl Future<Output = ()>,
    ) -> SuiteResult {
        let stop = stop.shared();
        let members = fleet.members();
        let queue_count = if self.is_for_every_device { members.len() } else { 1 };
        let queues: Vec<_> = (0..queue_count).map(|_| Mutex::new(VecDeque::from_iter(&self.flows))).collect();
        let results = Mutex::new(Vec::new());
        let add_result = |result: FlowResult| {
            on_progress(Progress::FlowEnded(&result));
            locked(&results).push(result);
        };
        let workers = members.iter().zip(queues.iter().cycle()).map(|((name, session), queue)| {
            let output = if queues.len() > 1 { self.output.join(output_file_stem(name)) } else { self.output.clone() };
            self.run_on_device(session, queue, output, on_progress, &add_result, stop.clone())
        });
        let worker_results = join_all(workers).await;
        for (((name, _), queue), result) in members.iter().zip(queues.iter().cycle()).zip(worker_results) {
            let Err(lost) = result else { continue };
            while let Some(flow) = { locked(queue).pop_front() } {
                add_result(FlowResult {
                    failure: Some(format!("it was not run: {lost}")),
                    code: Some(lost.code()),
                    ..FlowResult::of(flow, name)
                });
            }
        }
        SuiteResult { flows: std::mem::take(&mut locked(&results)) }
    }

    async fn run_on_device(
        &self,
        session: &Session,
        queue: &Mutex<VecDeque<&Flow>>,
        output: PathBuf,
        on_progress: &(dyn Fn(Progress) + Sync),
        add_result: &(dyn Fn(FlowResult) + Sync),
        stop: impl Future<Output = ()> + Clone,
    ) -> Result<()> {
        let interruption = || Error::new(Code::Cancelled, "the run was interrupted");
        let device = tokio::select! {
            device = session.device() => device?.identity().device,
            () = stop.clone() => return Err(interruption()),
        };
        while let Some(flow) = { locked(queue).pop_front() } {
            on_progress(Progress::FlowStarted { name: &flow.name, device: &device });
            let runner = Runner::new(
                self,
                session,
                &output,
                self.recorder(flow, &output),
                FlowResult::of(flow, &device),
                on_progress,
            );
            let result = tokio::select! {
                result = runner.run(flow) => result,
                () = stop.clone() => {
                    let failure = Some(interruption().to_string());
                    add_result(FlowResult { failure, code: Some(Code::Cancelled), ..FlowResult::of(flow, &device) });
                    return Err(interruption());
                }
            };
            let lost =
                result.code.filter(|code| [Code::NoDevice, Code::AdbUnavailable, Code::Disconnected].contains(code));
            add_result(result);
            if let Some(code) = lost
                && session.wait_until_ready().timeout_ms(10_000).await.is_err()
            {
                return Err(Error::new(code, format!("the device {} was lost", quoted(&device))));
            }
        }
        Ok(())
    }

    fn recorder(&self, flow: &Flow, output: &Path) -> Option<Recorder> {
        let (state, project) = self.recording.as_ref()?;
        let recorder = Recorder::new(state, &flow.name).project(project.as_deref());
        Some(if self.is_traced { recorder.trace_into(output) } else { recorder })
    }
}

impl FlowResult {
    fn of(flow: &Flow, device: &str) -> Self {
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
            properties: flow.properties.clone(),
            risk: Risk::Read,
            unverified_reason: None,
        }
    }
}

impl From<SuiteResult> for Envelope {
    /// It is verified only if every step was. If all flows failed for the same outside cause, such as a refusal or a
    /// missing device, the error has that code.
    fn from(run: SuiteResult) -> Self {
        let Some(first) = run.failures().next().and_then(|flow| flow.code) else {
            let unverified_reason = run.flows.iter().find_map(|flow| flow.unverified_reason);
            let risk = run.flows.iter().map(|flow| flow.risk).max();
            let mut outcome = Outcome::new(unverified_reason.unwrap_or(Verification::Observed), run);
            outcome.risk = risk.unwrap_or(Risk::Read);
            if unverified_reason.is_some() {
                outcome = outcome
                    .with_hint("some steps had no effect that could be observed; only an assertion makes that fail");
            }
            return outcome.into();
        };
        let outside_causes = [
            Code::Denied,
            Code::ApprovalRequired,
            Code::NoDevice,
            Code::AmbiguousDevice,
            Code::AdbUnavailable,
            Code::Cancelled,
        ];
        let is_shared = outside_causes.contains(&first) && run.failures().all(|flow| flow.code == Some(first));
        let lines = run.failures().map(|flow| {
            format!("{}: {}", flow.name, flow.failure.iter().flat_map(|text| text.lines()).next().unwrap_or_default())
        });
        let view = lines.collect::<Vec<_>>().join("\n");
        Error::new(if is_shared { first } else { Code::TestsFailed }, run.text())
            .with_view(view)
            .with_detail("flows", &run.flows)
            .into()
    }
}
