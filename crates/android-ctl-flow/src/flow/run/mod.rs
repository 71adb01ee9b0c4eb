//! Running one flow on one device: its steps, conditions and repeats.

mod apps;
mod calls;
mod commands;
mod pictures;
mod random;
mod scripts;
mod travel;

use std::{path::Path, sync::Arc};

use android_ctl_core::{
    Code, Error, Result, Session,
    catalog::{CallOptions, Envelope},
    for_terminal,
    host::LocationGuard,
    observe::Observer,
};
use futures_util::future::BoxFuture;
use percent_encoding::{AsciiSet, NON_ALPHANUMERIC, utf8_percent_encode};
use tokio::time::Instant;

pub(super) use self::calls::is_a_test_failure;
#[cfg(feature = "javascript")]
pub(super) use self::random::WORD_LISTS;
use self::{calls::OPTIONAL_FAILURES, pictures::Recording, scripts::ScriptRunner};
use super::{
    Body, Flow, FlowResult, Progress, Step, StepResult, StepState, Suite, Variables,
    command::{Command, Condition, Group, Instruction, Rounds, Script},
    one_line, parse,
    variables::DEVICE,
    yaml::{Fault, Node, Text},
};
use crate::{Recorder, sessions::Redactor, sessions::labeller::Labeller};

/// A condition that never changes must not hold a CI job for ever.
const MOST_ROUNDS: u32 = 10_000;
/// What `encodeURIComponent` escapes, which is how a script puts a secret in an address.
const URI_COMPONENT: &AsciiSet = &NON_ALPHANUMERIC
    .remove(b'-')
    .remove(b'_')
    .remove(b'.')
    .remove(b'!')
    .remove(b'~')
    .remove(b'*')
    .remove(b'\'')
    .remove(b'(')
    .remove(b')');

pub(super) struct Runner<'a> {
    suite: &'a Suite,
    session: &'a Session,
    output: &'a Path,
    options: CallOptions,
    /// That of the flow's own session.
    recorder: Option<Recorder>,
    /// It stands before that recorder, or before the observer of whoever runs the flow.
    labeller: Option<Arc<Labeller>>,
    redactor: Redactor,
    on_progress: &'a (dyn Fn(Progress) + Sync),
    result: FlowResult,
    scripts: ScriptRunner,
    copied: Option<Text>,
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
    must_change: bool,
    /// Why it is not verified.
    unverified_reason: Option<String>,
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
    /// As the header has it, since a script may yet give it its value.
    app: Option<Node>,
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
        fault.error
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
        let redactor = recorder.as_ref().map(Recorder::redactor).unwrap_or_default();
        let observer = recorder.clone().map(|recorder| Arc::new(recorder) as _).or(options.observer);
        let labeller = observer.map(|observer| Arc::new(Labeller::new(observer, redactor.clone())));
        options.observer = labeller.clone().map(|labeller| labeller as _);
        Self {
            suite,
            session,
            output,
            scripts: ScriptRunner::new(session, &options),
            options,
            recorder,
            labeller,
            redactor,
            on_progress,
            result,
            copied: None,
            recording: None,
            apps: Vec::new(),
            last_input: Instant::now(),
            step: CurrentStep::default(),
        }
    }

    pub(super) async fn run(mut self, flow: &Flow, shard: usize) -> FlowResult {
        for secret in flow.variables.secrets() {
            for spelling in [secret, &utf8_percent_encode(secret, URI_COMPONENT).to_string()] {
                match &self.labeller {
                    Some(labeller) => labeller.hide(spelling),
                    None => _ = self.redactor.learn(spelling),
                }
            }
        }
        let cursor = self.events(None).await.map(|(cursor, _)| cursor);
        let started = Instant::now();
        let variables = flow.variables.clone().with(DEVICE, &self.result.device).in_shard(shard);
        let scope = Scope { variables, app: None, depth: 0, is_optional: false, is_retried: false };
        let location = self.session.device().await.ok().map(LocationGuard::new);
        let result = self.body(&flow.body, scope).await;
        let result = result.and(self.stop_recording().await.map_err(|error| self.failure("the recording", error)));
        let result =
            result.and(self.reset_location(location).await.map_err(|error| self.failure("the location", error)));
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

    fn body<'b>(&'b mut self, body: &'b Body, mut scope: Scope) -> BoxFuture<'b, Result<(), Failure>> {
        Box::pin(async move {
            let variables = self.with_env(&scope, body.env.as_ref()).await;
            scope.variables = variables.map_err(|error| self.failure("the header", error))?;
            scope.app = body.app.clone().or(scope.app);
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

    /// Evaluates the step's expressions, once each, and reads it.
    async fn prepare(&mut self, step: &Step, scope: &Scope) -> Result<Instruction> {
        let is_optional = parse::is_optional(&step.arguments).is_ok_and(|is_optional| is_optional);
        self.step = CurrentStep { is_optional, ..CurrentStep::default() };
        self.label(step, &step.text);
        let arguments = self.resolve(scope, &step.name, &step.arguments).await?;
        let instruction = parse::instruction(&self.suite.catalog, &step.name, &arguments, step.folder())?;
        self.step.is_optional = instruction.is_optional;
        self.step.must_change = instruction.must_change;
        self.label(step, instruction.label.as_ref().unwrap_or(&step.text));
        if let Some(app) = scope.app.as_ref().filter(|_| instruction.command.needs_the_flows_app()) {
            self.step.app = Some(self.resolve(scope, "appId", app).await?.text()?);
        }
        Ok(instruction)
    }

    /// Tells the observer which step its next calls are for.
    fn label(&self, step: &Step, text: &str) {
        if let Some(labeller) = &self.labeller {
            labeller.set_label(format!("{text} [{}]", step.short_location()));
            labeller.allow(if self.step.is_optional { &OPTIONAL_FAILURES } else { &[] });
        }
    }

    fn report(&mut self, step: &Step, text: &str, depth: usize, state: StepState, detail: Option<&str>) {
        self.result.unverified += u64::from(state == StepState::Unverified);
        self.result.warnings += u64::from(state == StepState::Warned);
        let device = self.result.device.clone();
        let text = one_line(&self.redactor.known(text));
        let printed = self.scripts.take_log().into_iter().map(|line| for_terminal(&self.redactor.text(&line)));
        let lines: Vec<_> = printed.chain(detail.map(|detail| self.redactor.known(detail))).collect();
        let detail = (!lines.is_empty()).then(|| lines.join("\n"));
        (self.on_progress)(Progress::Step(&StepResult { device, place: step.location(), text, depth, state, detail }));
    }

    fn report_success(&mut self, step: &Step, text: &str, depth: usize) {
        let why = self.step.unverified_reason.take();
        let state = if why.is_some() { StepState::Unverified } else { StepState::Passed };
        let detail = match (self.step.note.take(), why) {
            (Some(note), Some(why)) => Some(format!("{note}\n{why}")),
            (note, why) => note.or(why),
        };
        self.report(step, text, depth, state, detail.as_deref());
    }

    async fn run_step(&mut self, step: &Step, scope: &Scope) -> Result<(), Failure> {
        let prepared = self.prepare(step, scope).await;
        let text =
            prepared.as_ref().ok().and_then(|instruction| instruction.label.clone()).unwrap_or(step.text.clone());
        let is_optional = self.step.is_optional;
        let result = match prepared.map(|instruction| instruction.command) {
            Ok(Command::Group(group)) => {
                let inner = Scope { is_optional: scope.is_optional || is_optional, ..scope.clone() };
                return match self.group(step, group, &text, &inner).await {
                    Err(failure) if is_optional && OPTIONAL_FAILURES.contains(&failure.code) => Ok(()),
                    result => result,
                };
            }
            Ok(Command::Script(Script { condition, env, .. })) => match self.holds(condition).await {
                Ok(true) => self.run_script(step, scope, env.as_ref()).await,
                Ok(false) => {
                    self.report(step, &text, scope.depth, StepState::Skipped, None);
                    return Ok(());
                }
                Err(error) => Err(error),
            },
            Ok(command) => self.execute(command, step.folder()).await,
            Err(error) => Err(error),
        };
        self.result.steps += 1;
        let Err(error) = result else {
            self.report_success(step, &text, scope.depth);
            return Ok(());
        };
        if let (Some(recorder), Some(labeller), false) = (&self.recorder, &self.labeller, self.step.is_failure_recorded)
        {
            recorder.add_failure(&error, labeller.label(), labeller.allows(error.code()), self.step.picture.as_deref());
        }
        let failure = self.failure(&step.location(), error);
        let is_tolerated = OPTIONAL_FAILURES.contains(&failure.code) && (is_optional || scope.is_optional)
            || is_a_test_failure(failure.code) && scope.is_retried;
        let detail = if is_tolerated { failure.text.lines().next().unwrap_or_default() } else { &failure.text };
        let state = if is_tolerated { StepState::Warned } else { StepState::Failed };
        self.report(step, &text, scope.depth, state, Some(detail));
        if is_tolerated && is_optional { Ok(()) } else { Err(failure) }
    }

    async fn group(&mut self, step: &Step, group: Group, text: &str, scope: &Scope) -> Result<(), Failure> {
        for round in 0..MOST_ROUNDS {
            let next = self.next_round(step, &group, text, scope, round).await;
            let next = next.map_err(|error| {
                let failure = self.failure(&step.location(), error);
                self.report(step, text, scope.depth, StepState::Failed, Some(&failure.text));
                failure
            })?;
            let Some((inner, body)) = next.zip(step.body.as_ref()) else {
                if round == 0 {
                    self.report(step, text, scope.depth, StepState::Skipped, None);
                }
                return Ok(());
            };
            if round == 0 {
                self.report(step, text, scope.depth, StepState::Began, None);
            }
            let result = self.body(body, inner).await;
            self.scripts.leave_scope(scope.depth);
            match (result, group.rounds) {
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
    async fn next_round(
        &mut self,
        step: &Step,
        group: &Group,
        text: &str,
        scope: &Scope,
        round: u32,
    ) -> Result<Option<Scope>> {
        if matches!(group.rounds, Rounds::Repeat(Some(times)) if round >= times) {
            return Ok(None);
        }
        self.label(step, text);
        let condition = match step.arguments.get("while") {
            Some(condition) if round > 0 => parse::condition(&self.resolve(scope, "while", condition).await?)?,
            _ => group.condition.clone(),
        };
        if !self.holds(condition).await? {
            return Ok(None);
        }
        Ok(Some(Scope {
            variables: self.with_env(scope, group.env.as_ref()).await?,
            app: scope.app.clone(),
            depth: scope.depth + 1,
            is_optional: scope.is_optional,
            is_retried: scope.is_retried || matches!(group.rounds, Rounds::Retry(most) if round < most),
        }))
    }

    async fn holds(&mut self, condition: Condition) -> Result<bool> {
        if condition.is_false || condition.is_for_another_platform {
            return Ok(false);
        }
        self.step.is_optional = true;
        if let Some(labeller) = &self.labeller {
            labeller.allow(&[Code::ExpectationFailed]);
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
