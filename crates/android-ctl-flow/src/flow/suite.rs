//! Running flows, on one device or spread over several.

use std::{
    collections::VecDeque,
    path::{Path, PathBuf},
    sync::Mutex,
    time::Duration,
};

use android_ctl_core::{
    Code, Error, Fleet, Lease, Policy, Result, Session,
    catalog::{CallOptions, Catalog, Envelope},
    quoted,
};
use android_ctl_support::poll_until;
use futures_util::{FutureExt, future::join_all};

use super::{
    FailedAttempt, Flow, FlowResult, LeftOut, Progress, SuiteResult, Workspace, plan::Plans, results::OUTSIDE_CAUSES,
    run::Runner, script::interruption,
};
use crate::{Recorder, locked, output_file_stem};

const LEASE_WAIT: Duration = Duration::from_secs(600);
/// How often a device that waits for its lease looks whether other devices have done all the work.
const QUEUE_POLL: Duration = Duration::from_millis(100);

/// Flows to run, and how. Each step passes the gate of the session that it runs on.
pub struct Suite {
    pub(super) catalog: Catalog,
    workspace: Workspace,
    pub(super) options: CallOptions,
    pub(super) updates_screenshots: bool,
    output: PathBuf,
    /// The state folder, and the project.
    recording: Option<(PathBuf, Option<PathBuf>)>,
    is_traced: bool,
    is_for_every_device: bool,
    takes_leases: bool,
    retries: u32,
}

/// What the devices take from: each item is one flow, or the flows that must run in order.
type Queue<'a> = Mutex<VecDeque<&'a [Flow]>>;

/// One device's part in a run.
struct Worker<'a, Stop> {
    suite: &'a Suite,
    session: &'a Session,
    shard: usize,
    queue: &'a Queue<'a>,
    output: PathBuf,
    run: &'a Run<'a>,
    stop: Stop,
}

/// What the workers share.
struct Run<'a> {
    result: Mutex<SuiteResult>,
    on_progress: &'a (dyn Fn(Progress) + Sync),
}

impl Run<'_> {
    fn add(&self, result: FlowResult) {
        (self.on_progress)(Progress::FlowEnded(&result));
        locked(&self.result).flows.push(result);
    }
}

impl Suite {
    /// Its screenshots, recordings and traces go into `output`.
    pub fn new(catalog: Catalog, flows: Vec<Flow>, output: impl Into<PathBuf>) -> Self {
        Self::of_workspace(catalog, flows.into(), output)
    }

    /// The same for the flows of a workspace, in its order.
    pub fn of_workspace(catalog: Catalog, workspace: Workspace, output: impl Into<PathBuf>) -> Self {
        Self {
            catalog,
            workspace,
            options: CallOptions::default(),
            updates_screenshots: false,
            output: output.into(),
            recording: None,
            is_traced: false,
            is_for_every_device: false,
            takes_leases: true,
            retries: 0,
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

    /// Runs a flow that has failed up to so many more times. One that then passes is [flaky](FlowResult::flaky).
    #[must_use]
    pub fn retries(self, retries: u32) -> Self {
        Self { retries, ..self }
    }

    /// Takes no [`Lease`] on its devices, for a caller that holds them already.
    #[must_use]
    pub fn without_leases(self) -> Self {
        Self { takes_leases: false, ..self }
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
        Plans::of(&self.workspace, &self.catalog, policy).into()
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
        let (ordered, others) = self.workspace.flows.split_at(self.workspace.ordered);
        let items = || [ordered].into_iter().chain(others.chunks(1)).filter(|flows| !flows.is_empty());
        let queues: Vec<Queue> = (0..queue_count).map(|_| Mutex::new(items().collect())).collect();
        let result = SuiteResult { flows: Vec::new(), left_out: self.workspace.left_out.clone() };
        let run = Run { result: result.into(), on_progress };
        let devices = || members.iter().zip(queues.iter().cycle());
        let workers = devices().enumerate().map(|(index, ((name, session), queue))| {
            let output = if queues.len() > 1 { self.output.join(output_file_stem(name)) } else { self.output.clone() };
            let shard = self.workspace.shard_index.unwrap_or(index);
            Worker { suite: self, session, shard, queue, output, run: &run, stop: stop.clone() }.work()
        });
        let endings = join_all(workers).await;
        for (((name, _), queue), ending) in devices().zip(endings) {
            let Err(lost) = ending else { continue };
            for flow in std::mem::take(&mut *locked(queue)).into_iter().flatten() {
                run.add(not_run(flow, name, &lost));
            }
        }
        locked(&run.result).clone()
    }

    fn recorder(&self, flow: &Flow, output: &Path) -> Option<Recorder> {
        let (state, project) = self.recording.as_ref()?;
        let recorder = Recorder::new(state, &flow.name).project(project.as_deref());
        Some(if self.is_traced { recorder.trace_into(output) } else { recorder })
    }
}

fn not_run(flow: &Flow, device: &str, why: &Error) -> FlowResult {
    let failure = Some(format!("it was not run: {why}"));
    FlowResult { failure, code: Some(why.code()), ..FlowResult::of(flow, device) }
}

impl<Stop: Future<Output = ()> + Clone> Worker<'_, Stop> {
    async fn unless_stopped<T>(&self, work: impl Future<Output = Result<T>>) -> Result<T> {
        tokio::select! {
            result = work => result,
            () = self.stop.clone() => Err(interruption()),
        }
    }

    /// Takes flows from the queue until it is empty. After an error, the device takes no more.
    async fn work(self) -> Result<()> {
        let device = self.unless_stopped(self.session.device()).await?.identity().device;
        // It is kept to the end, since a flow often relies on what an earlier one has left on the device.
        let _lease = if self.suite.takes_leases { self.unless_stopped(self.lease(&device)).await? } else { None };
        while let Some(flows) = { locked(self.queue).pop_front() } {
            self.run_in_order(flows, &device).await?;
        }
        Ok(())
    }

    /// `None` also if no flow is left by the time that the device would be free.
    async fn lease(&self, device: &str) -> Result<Option<Lease>> {
        match Lease::of(self.session, Duration::ZERO).await {
            Err(error) if error.code() == Code::Busy => (self.run.on_progress)(Progress::Waiting { device }),
            lease => return lease,
        }
        tokio::select! {
            lease = Lease::of(self.session, LEASE_WAIT) => lease,
            () = poll_until(QUEUE_POLL, || locked(self.queue).is_empty().then_some(())) => Ok(None),
        }
    }

    async fn run_in_order(&self, flows: &[Flow], device: &str) -> Result<()> {
        let mut rest = flows.iter();
        while let Some(flow) = rest.next() {
            let result = self.run_with_retries(flow, device).await;
            let code = result.code;
            self.run.add(result);
            if let Err(lost) = self.check_can_go_on(code, device).await {
                rest.for_each(|flow| self.run.add(not_run(flow, device, &lost)));
                return Err(lost);
            }
            if code.is_some() && self.suite.workspace.stops_on_failure {
                let reason = format!("{} failed before it, and `continueOnFailure` is false", quoted(&flow.name));
                let skipped = rest.map(|flow| LeftOut {
                    file: flow.path.clone(),
                    reason: reason.clone(),
                    skipped_on: Some(device.to_owned()),
                });
                locked(&self.run.result).left_out.extend(skipped);
                break;
            }
        }
        Ok(())
    }

    /// `code` is that of the last flow's failure.
    async fn check_can_go_on(&self, code: Option<Code>, device: &str) -> Result<()> {
        self.stop.clone().now_or_never().map_or(Ok(()), |()| Err(interruption()))?;
        match code {
            Some(code @ (Code::NoDevice | Code::AdbUnavailable | Code::Disconnected)) => {
                let lost = |_| Error::new(code, format!("the device {} was lost", quoted(device)));
                self.session.wait_until_ready().timeout_ms(10_000).await.map(drop).map_err(lost)
            }
            _ => Ok(()),
        }
    }

    async fn run_with_retries(&self, flow: &Flow, device: &str) -> FlowResult {
        let mut failed_attempts = Vec::new();
        loop {
            let result = self.run_once(flow, device).await;
            let may_retry = failed_attempts.len() < self.suite.retries as usize
                && result.code.is_some_and(|code| !OUTSIDE_CAUSES.contains(&code));
            if !may_retry {
                let flaky = result.failure.is_none() && !failed_attempts.is_empty();
                return FlowResult { flaky, failed_attempts, ..result };
            }
            (self.run.on_progress)(Progress::Retrying(&result));
            let FlowResult { failure, session, trace, .. } = result;
            failed_attempts.push(FailedAttempt { failure: failure.unwrap_or_default(), session, trace });
        }
    }

    async fn run_once(&self, flow: &Flow, device: &str) -> FlowResult {
        let on_progress = self.run.on_progress;
        on_progress(Progress::FlowStarted { name: &flow.name, device });
        let recorder = self.suite.recorder(flow, &self.output);
        let blank = FlowResult::of(flow, device);
        let runner = Runner::new(self.suite, self.session, &self.output, recorder, blank.clone(), on_progress);
        let result = self.unless_stopped(runner.run(flow, self.shard).map(Ok)).await;
        result.unwrap_or_else(|error| FlowResult {
            failure: Some(error.to_string()),
            code: Some(error.code()),
            ..blank
        })
    }
}
