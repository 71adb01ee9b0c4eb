//! Running one flow on one device: its steps, conditions and repeats.

mod apps;
mod calls;
mod commands;
mod compare;
mod pictures;
mod random;

use std::{path::Path, sync::Arc};

use android_ctl_core::{
    Code, Error, Result, Session, Verification,
    catalog::{CallOptions, Envelope},
};
use futures_util::future::BoxFuture;
use tokio::time::Instant;

pub(super) use self::calls::is_a_test_failure;
use self::{calls::OPTIONAL_FAILURES, pictures::Recording};
use super::{
    Body, Flow, FlowResult, Progress, Step, StepResult, StepState, Suite, Variables,
    command::{Command, Condition, Group, Instruction, Rounds},
    one_line,
    variables::COPIED,
    yaml::{Fault, Text},
};
use crate::{Recorder, sessions::Redactor};

/// A condition that never changes must not hold a CI job for ever.
const MOST_ROUNDS: u32 = 10_000;

pub(super) struct Runner<'a> {
    suite: &'a Suite,
    session: &'a Session,
    output: &'a Path,
    options: CallOptions,
    recorder: Option<Recorder>,
    redactor: Redactor,
    on_progress: &'a (dyn Fn(Progress) + Sync),
    result: FlowResult,
    copied: Text,
    recording: Option<Recording>,
    /// The apps that the flow has launched. A step that fails for a crash empties it, so no crash is reported twice.
    apps: Vec<String>,
    last_input: Instant,
    step: CurrentStep,
}

/// About the step that is running.
#[derive(Default)]
struct CurrentStep {
    app: Option<String>,
    is_optional: bool,
    /// Why it is not verified.
    unverified_reason: Option<(Verification, String)>,
    /// An extra line for its result, such as the permissions that it granted.
    note: Option<String>,
    /// Whether the recorder already has its failure. That is so when a call failed.
    is_failure_recorded: bool,
    /// A PNG that shows its failure.
    picture: Option<Vec<u8>>,
}

#[derive(Clone)]
struct Scope {
    variables: Variables,
    app: Option<String>,
    depth: usize,
    /// Whether a step around it is optional.
    is_optional: bool,
    /// Whether a step around it will be tried again.
    is_retried: bool,
}

struct Failure {
    code: Code,
    text: String,
}

impl From<Fault> for Error {
    fn from(fault: Fault) -> Self {
        Self::invalid(one_line(&fault.message))
    }
}

impl<'a> Runner<'a> {
    pub(super) fn new(
        suite: &'a Suite,
        session: &'a Session,
        output: &'a Path,
        recorder: Option<Recorder>,
        result: FlowResult,
        on_progress: &'a (dyn Fn(Progress) + Sync),
    ) -> Self {
        let mut options = suite.options.clone();
        options.observer = recorder.clone().map(|recorder| Arc::new(recorder) as _);
        let redactor = recorder.as_ref().map(Recorder::redactor).unwrap_or_default();
        Self {
            suite,
            session,
            output,
            options,
            recorder,
            redactor,
            on_progress,
            result,
            copied: Text::default(),
            recording: None,
            apps: Vec::new(),
            last_input: Instant::now(),
            step: CurrentStep::default(),
        }
    }

    pub(super) async fn run(mut self, flow: &Flow) -> FlowResult {
        for secret in flow.variables.secrets() {
            self.redactor.learn(secret);
        }
        let cursor = self.events(None).await.map(|(cursor, _)| cursor);
        let started = Instant::now();
        let variables = flow.variables.clone().with("MAESTRO_DEVICE_UDID", &self.result.device);
        let scope = Scope { variables, app: None, depth: 0, is_optional: false, is_retried: false };
        let result = self.body(&flow.body, scope).await;
        let result = result.and(self.stop_recording().await.map_err(|error| self.failure("the recording", error)));
        let result = result.and(self.check_for_crashes(cursor).await.map_err(|error| self.failure("the app", error)));
        self.result.elapsed_ms = started.elapsed().as_millis().try_into().unwrap_or(u64::MAX);
        let mut failure = result.err();
        if let Some(recorder) = &self.recorder {
            match recorder.finish(failure.as_ref().map(|failure| &*failure.text)) {
                Ok(Some(ended)) => {
                    self.result.session = Some(ended.id);
                    self.result.trace = ended.trace;
                }
                Ok(None) => {}
                Err(error) => {
                    failure.get_or_insert(self.failure("the session", error));
                }
            }
        }
        if let Some(Failure { code, text }) = failure {
            self.result.code = Some(code);
            self.result.failure = Some(text);
        }
        self.result.clone()
    }

    fn failure(&self, place: &str, error: Error) -> Failure {
        Failure { code: error.code(), text: format!("{place}: {}", self.redactor.text(Envelope::from(error).text())) }
    }

    /// Gives `scope` the variables and the app that a body's header sets.
    fn apply_header(&self, body: &Body, scope: &mut Scope) -> Result<(), Fault> {
        scope.variables.set(COPIED, self.copied.clone());
        scope.variables = scope.variables.with_env(body.env.as_ref())?;
        if let Some(app) = &body.app {
            scope.app = Some(scope.variables.resolve(app)?.text()?);
        }
        Ok(())
    }

    fn body<'b>(&'b mut self, body: &'b Body, mut scope: Scope) -> BoxFuture<'b, Result<(), Failure>> {
        Box::pin(async move {
            self.apply_header(body, &mut scope).map_err(|fault| self.failure("the header", fault.into()))?;
            let mut result = self.steps(&body.on_start, &scope).await;
            if result.is_ok() {
                result = self.steps(&body.steps, &scope).await;
            }
            result.and(self.steps(&body.on_complete, &scope).await)
        })
    }

    async fn steps(&mut self, steps: &[Step], scope: &Scope) -> Result<(), Failure> {
        for step in steps {
            self.run_step(step, scope).await?;
        }
        Ok(())
    }

    fn prepare(&mut self, step: &Step, scope: &Scope) -> Result<(Instruction, Variables)> {
        let mut variables = scope.variables.clone();
        variables.set(COPIED, self.copied.clone());
        let instruction = step.instruction(&self.suite.catalog, &variables)?;
        self.step =
            CurrentStep { app: scope.app.clone(), is_optional: instruction.is_optional, ..CurrentStep::default() };
        if let Some(recorder) = &self.recorder {
            recorder.label(format!("{} [{}]", instruction.label.as_ref().unwrap_or(&step.text), step.short_location()));
            recorder.allow(if instruction.is_optional { &OPTIONAL_FAILURES } else { &[] });
        }
        Ok((instruction, variables))
    }

    fn report(&mut self, step: &Step, text: &str, depth: usize, state: StepState, detail: Option<&str>) {
        self.result.unverified += u64::from(state == StepState::Unverified);
        self.result.warnings += u64::from(state == StepState::Warned);
        let device = self.result.device.clone();
        let text = one_line(&self.redactor.known(text));
        let detail = detail.map(|detail| self.redactor.known(detail));
        (self.on_progress)(Progress::Step(&StepResult { device, place: step.location(), text, depth, state, detail }));
    }

    fn report_success(&mut self, step: &Step, text: &str, depth: usize) {
        let (verification, why) = self.step.unverified_reason.take().unzip();
        self.result.unverified_reason = self.result.unverified_reason.or(verification);
        let state = if why.is_some() { StepState::Unverified } else { StepState::Passed };
        let detail = match (self.step.note.take(), why) {
            (Some(note), Some(why)) => Some(format!("{note}\n{why}")),
            (note, why) => note.or(why),
        };
        self.report(step, text, depth, state, detail.as_deref());
    }

    async fn run_step(&mut self, step: &Step, scope: &Scope) -> Result<(), Failure> {
        let prepared = self.prepare(step, scope);
        let text =
            prepared.as_ref().ok().and_then(|(instruction, _)| instruction.label.clone()).unwrap_or(step.text.clone());
        let is_optional = prepared.as_ref().is_ok_and(|(instruction, _)| instruction.is_optional);
        let result = match prepared.map(|(instruction, _)| instruction.command) {
            Ok(Command::Group(_)) => {
                let inner = Scope { is_optional: scope.is_optional || is_optional, ..scope.clone() };
                return match self.group(step, &text, &inner).await {
                    Err(failure) if is_optional && OPTIONAL_FAILURES.contains(&failure.code) => Ok(()),
                    result => result,
                };
            }
            Ok(command) => self.execute(command, step.folder()).await,
            Err(error) => Err(error),
        };
        self.result.steps += 1;
        let Err(error) = result else {
            self.report_success(step, &text, scope.depth);
            return Ok(());
        };
        if let Some(recorder) = self.recorder.as_ref().filter(|_| !self.step.is_failure_recorded) {
            recorder.add_failure(&error, self.step.picture.as_deref());
        }
        let failure = self.failure(&step.location(), error);
        let is_tolerated = OPTIONAL_FAILURES.contains(&failure.code) && (is_optional || scope.is_optional)
            || is_a_test_failure(failure.code) && scope.is_retried;
        let detail = if is_tolerated { failure.text.lines().next().unwrap_or_default() } else { &failure.text };
        let state = if is_tolerated { StepState::Warned } else { StepState::Failed };
        self.report(step, &text, scope.depth, state, Some(detail));
        if is_tolerated && is_optional { Ok(()) } else { Err(failure) }
    }

    async fn group(&mut self, step: &Step, text: &str, scope: &Scope) -> Result<(), Failure> {
        for round in 0..MOST_ROUNDS {
            let next =
                self.next_round(step, scope, round).await.map_err(|error| self.failure(&step.location(), error))?;
            let Some(((rounds, inner), body)) = next.zip(step.body.as_ref()) else {
                if round == 0 {
                    self.report(step, text, scope.depth, StepState::Skipped, None);
                }
                return Ok(());
            };
            if round == 0 {
                self.report(step, text, scope.depth, StepState::Began, None);
            }
            match (self.body(body, inner).await, rounds) {
                (Ok(()), Rounds::Repeat(_)) => tokio::task::yield_now().await,
                (Err(failure), Rounds::Retry(most)) if round < most && is_a_test_failure(failure.code) => {}
                (result, _) => return result,
            }
        }
        let endless =
            Error::new(Code::ExpectationFailed, format!("it has repeated {MOST_ROUNDS} times, which is the limit"));
        Err(self.failure(&step.location(), endless))
    }

    /// The scope for a group's steps, unless they are not to run again.
    async fn next_round(&mut self, step: &Step, scope: &Scope, round: u32) -> Result<Option<(Rounds, Scope)>> {
        let (instruction, variables) = self.prepare(step, scope)?;
        let Command::Group(Group { env, condition, rounds, .. }) = instruction.command else { return Ok(None) };
        if matches!(rounds, Rounds::Repeat(Some(times)) if round >= times) || !self.holds(condition).await? {
            return Ok(None);
        }
        let is_retried = scope.is_retried || matches!(rounds, Rounds::Retry(most) if round < most);
        let inner = Scope {
            variables: variables.with_env(env.as_ref())?,
            app: scope.app.clone(),
            depth: scope.depth + 1,
            is_optional: scope.is_optional,
            is_retried,
        };
        Ok(Some((rounds, inner)))
    }

    async fn holds(&mut self, condition: Condition) -> Result<bool> {
        if condition.is_false || condition.is_for_another_platform {
            return Ok(false);
        }
        self.step.is_optional = true;
        if let Some(recorder) = &self.recorder {
            recorder.allow(&[Code::ExpectationFailed]);
        }
        for (selector, is_visible) in condition.visibility {
            let Err(error) = self.expect(vec![(selector, is_visible)], None).await else { continue };
            match error.cause() {
                Some(Code::Covered) if !is_visible => {}
                Some(Code::Covered | Code::NotFound | Code::OffScreen) => return Ok(false),
                // A screen that cannot be read decides nothing.
                _ => return Err(error),
            }
        }
        Ok(true)
    }
}

impl Drop for Runner<'_> {
    /// After a flow has ended, this does nothing.
    fn drop(&mut self) {
        if let Some(recorder) = &self.recorder {
            _ = recorder.finish(Some("it was interrupted"));
        }
    }
}
