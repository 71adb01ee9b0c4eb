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
use self::{calls::MISSES, pictures::Recording};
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
    tell: &'a (dyn Fn(Progress) + Sync),
    result: FlowResult,
    copied: Text,
    recording: Option<Recording>,
    /// Those that it has launched, and whose crash no step has yet failed for.
    apps: Vec<String>,
    last_input: Instant,
    step: Current,
}

/// About the step that is running.
#[derive(Default)]
struct Current {
    app: Option<String>,
    is_optional: bool,
    /// Why it is not verified.
    doubt: Option<(Verification, String)>,
    /// What it did that its own words do not say.
    note: Option<String>,
    /// Whether the session has its failure, as it has that of a call.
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
        tell: &'a (dyn Fn(Progress) + Sync),
    ) -> Self {
        let mut options = suite.options.clone();
        options.observer = recorder.clone().map(|recorder| Arc::new(recorder) as _);
        let (redactor, last_input) = (recorder.as_ref().map(Recorder::redactor).unwrap_or_default(), Instant::now());
        let (copied, recording, apps, step) = Default::default();
        Self {
            suite,
            session,
            output,
            options,
            recorder,
            redactor,
            tell,
            result,
            copied,
            recording,
            apps,
            last_input,
            step,
        }
    }

    pub(super) async fn run(mut self, flow: &Flow) -> FlowResult {
        flow.variables.secrets().for_each(|secret| _ = self.redactor.learn(secret));
        let cursor = self.events(None).await.map(|(cursor, _)| cursor);
        let (started, variables) =
            (Instant::now(), flow.variables.clone().with("MAESTRO_DEVICE_UDID", &self.result.device));
        let ending = self
            .body(&flow.body, Scope { variables, app: None, depth: 0, is_optional: false, is_retried: false })
            .await;
        let ending = ending.and(self.stop_recording().await.map_err(|error| self.failure("the recording", error)));
        let ending = ending.and(self.check_for_crashes(cursor).await.map_err(|error| self.failure("the app", error)));
        self.result.elapsed_ms = started.elapsed().as_millis().try_into().unwrap_or(u64::MAX);
        let mut failure = ending.err();
        match self.recorder.as_ref().map(|recorder| recorder.finish(failure.as_ref().map(|failure| &*failure.text))) {
            Some(Ok(Some(ended))) => (self.result.session, self.result.trace) = (Some(ended.id), ended.trace),
            Some(Err(error)) => _ = failure.get_or_insert(self.failure("the session", error)),
            _ => {}
        }
        (self.result.code, self.result.failure) = failure.map(|failure| (failure.code, failure.text)).unzip();
        self.result.clone()
    }

    fn failure(&self, place: &str, error: Error) -> Failure {
        Failure { code: error.code(), text: format!("{place}: {}", self.redactor.text(Envelope::from(error).text())) }
    }

    fn body<'b>(&'b mut self, body: &'b Body, mut scope: Scope) -> BoxFuture<'b, Result<(), Failure>> {
        Box::pin(async move {
            let mut enter = || {
                scope.variables.set(COPIED, self.copied.clone());
                scope.variables = scope.variables.and(body.env.as_ref())?;
                let own = body.app.as_ref().map(|app| scope.variables.resolve(app)?.text()).transpose()?;
                scope.app = own.or(scope.app.take());
                Ok(())
            };
            enter().map_err(|fault: Fault| self.failure("the header", fault.into()))?;
            let mut ending = self.steps(&body.on_start, &scope).await;
            if ending.is_ok() {
                ending = self.steps(&body.steps, &scope).await;
            }
            ending.and(self.steps(&body.on_complete, &scope).await)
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
        self.step = Current { app: scope.app.clone(), is_optional: instruction.is_optional, ..Current::default() };
        if let Some(recorder) = &self.recorder {
            recorder.label(format!("{} [{}]", instruction.label.as_ref().unwrap_or(&step.text), step.short_place()));
            recorder.allow(if instruction.is_optional { &MISSES } else { &[] });
        }
        Ok((instruction, variables))
    }

    fn report(&mut self, step: &Step, text: &str, depth: usize, state: StepState, detail: Option<&str>) {
        self.result.unverified += u64::from(state == StepState::Unverified);
        self.result.warnings += u64::from(state == StepState::Warned);
        let (device, text) = (self.result.device.clone(), one_line(&self.redactor.known(text)));
        let detail = detail.map(|detail| self.redactor.known(detail));
        (self.tell)(Progress::Step(&StepResult { device, place: step.place(), text, depth, state, detail }));
    }

    async fn run_step(&mut self, step: &Step, scope: &Scope) -> Result<(), Failure> {
        let prepared = self.prepare(step, scope);
        let text =
            prepared.as_ref().ok().and_then(|(instruction, _)| instruction.label.clone()).unwrap_or(step.text.clone());
        let is_optional = prepared.as_ref().is_ok_and(|(instruction, _)| instruction.is_optional);
        let ending = match prepared.map(|(instruction, _)| instruction.command) {
            Ok(Command::Group(_)) => {
                let inner = Scope { is_optional: scope.is_optional || is_optional, ..scope.clone() };
                return self.group(step, &text, &inner).await.or_else(|failure| {
                    if is_optional && MISSES.contains(&failure.code) { Ok(()) } else { Err(failure) }
                });
            }
            Ok(command) => self.carry_out(command, step.folder()).await,
            Err(error) => Err(error),
        };
        self.result.steps += 1;
        let Err(error) = ending else {
            let (verification, why) = self.step.doubt.take().unzip();
            self.result.doubt = self.result.doubt.or(verification);
            let state = if why.is_some() { StepState::Unverified } else { StepState::Passed };
            let detail = self.step.note.take().into_iter().chain(why).reduce(|note, why| format!("{note}\n{why}"));
            self.report(step, &text, scope.depth, state, detail.as_deref());
            return Ok(());
        };
        if let Some(recorder) = self.recorder.as_ref().filter(|_| !self.step.is_failure_recorded) {
            recorder.add_failure(&error, self.step.picture.as_deref());
        }
        let failure = self.failure(&step.place(), error);
        let is_taken = MISSES.contains(&failure.code) && (is_optional || scope.is_optional)
            || is_a_test_failure(failure.code) && scope.is_retried;
        let detail = if is_taken { failure.text.lines().next().unwrap_or_default() } else { &failure.text };
        self.report(
            step,
            &text,
            scope.depth,
            if is_taken { StepState::Warned } else { StepState::Failed },
            Some(detail),
        );
        if is_taken && is_optional { Ok(()) } else { Err(failure) }
    }

    async fn group(&mut self, step: &Step, text: &str, scope: &Scope) -> Result<(), Failure> {
        for round in 0..MOST_ROUNDS {
            let next = self.next_round(step, scope, round).await.map_err(|error| self.failure(&step.place(), error))?;
            let Some(((rounds, inner), body)) = next.zip(step.body.as_ref()) else {
                (round == 0).then(|| self.report(step, text, scope.depth, StepState::Skipped, None));
                return Ok(());
            };
            (round == 0).then(|| self.report(step, text, scope.depth, StepState::Began, None));
            match (self.body(body, inner).await, rounds) {
                (Ok(()), Rounds::Repeat(_)) => tokio::task::yield_now().await,
                (Err(failure), Rounds::Retry(most)) if round < most && is_a_test_failure(failure.code) => {}
                (ending, _) => return ending,
            }
        }
        let endless =
            Error::new(Code::ExpectationFailed, format!("it has repeated {MOST_ROUNDS} times, which is the limit"));
        Err(self.failure(&step.place(), endless))
    }

    /// The scope for a group's steps, unless they are not to run again.
    async fn next_round(&mut self, step: &Step, scope: &Scope, round: u32) -> Result<Option<(Rounds, Scope)>> {
        let (Instruction { command: Command::Group(Group { env, condition, rounds, .. }), .. }, variables) =
            self.prepare(step, scope)?
        else {
            return Ok(None);
        };
        if matches!(rounds, Rounds::Repeat(Some(times)) if round >= times) || !self.holds(condition).await? {
            return Ok(None);
        }
        let is_retried = scope.is_retried || matches!(rounds, Rounds::Retry(most) if round < most);
        let variables = variables.and(env.as_ref())?;
        Ok(Some((
            rounds,
            Scope {
                variables,
                app: scope.app.clone(),
                depth: scope.depth + 1,
                is_optional: scope.is_optional,
                is_retried,
            },
        )))
    }

    async fn holds(&mut self, condition: Condition) -> Result<bool> {
        if condition.is_false || condition.is_for_another_platform {
            return Ok(false);
        }
        self.step.is_optional = true;
        self.recorder.iter().for_each(|recorder| _ = recorder.allow(&[Code::ExpectationFailed]));
        for (selector, is_visible) in condition.visibility {
            let Err(error) = self.expect(vec![(selector, is_visible)], None).await else { continue };
            match error.details().get("cause").and_then(|cause| cause.as_str()) {
                Some("covered") if !is_visible => {}
                Some("covered" | "not_found" | "off_screen") => return Ok(false),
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
        self.recorder.iter().for_each(|recorder| _ = recorder.finish(Some("it was interrupted")));
    }
}
