//! What an operation has while it runs: queries, its deadlines, and its turn at the device.

use std::{
    path::Path,
    sync::{Arc, Mutex},
    time::Duration,
};

use android_ctl_support::locked;
use tokio::{sync::OnceCell, time::Instant};

use crate::{
    backend::{Command, Output},
    engine::{
        Call, Catalog, Device, Operation, Options, Session, Standing, Store, Watcher, limits,
        observe::{Observation, Observer},
        oversight::Verdict,
        turn::Turn,
    },
    policy::{ApprovalRequest, Approver, Policy},
    types::{Category, Change, Code, Delivery, Error, Evidence, Info, Outcome, Plan, Result, Risk, RouteChoice, Scope},
};

#[derive(Clone, Default)]
pub(crate) struct Settings {
    pub(crate) timeout: Option<Duration>,
    pub(crate) reason: Option<String>,
    pub(crate) dry_run: bool,
    pub(crate) watcher: Option<Watcher>,
    pub(crate) session: Option<Session>,
    pub(crate) catalog: Option<Catalog>,
    pub(crate) approver: Option<Arc<dyn Approver>>,
    pub(crate) standing: Option<Standing>,
    /// For a read that a rule raises to a question: what to show of it.
    pub(crate) arguments: Option<String>,
    /// Whether an earlier attempt of this call got past [`Context::admit`].
    pub(crate) is_admitted: bool,
    /// For a task: what a person approved when it was submitted.
    pub(crate) approved: Option<Plan>,
    /// For a task: a word by which its processes can be found on the device.
    pub(crate) mark: Option<String>,
    /// In place of the device's own choice.
    pub(crate) route: Option<RouteChoice>,
    /// For a call that is made in the course of another: whether that one holds the turn.
    pub(crate) outer_has_turn: Option<bool>,
    /// Whether it is a [step](Context::step) of another call, whose caller does not see its result.
    pub(crate) is_a_step: bool,
    pub(crate) observer: Option<Arc<dyn Observer>>,
    pub(crate) observation: Option<Observation>,
}

impl Settings {
    /// Nobody is told of a dry run, or of a call that is part of another.
    pub(crate) fn observer(&self, options: &Options) -> Option<Arc<dyn Observer>> {
        let is_its_own = !self.dry_run && self.outer_has_turn.is_none() && self.route.is_none();
        self.observer.as_ref().or(options.observer.as_ref()).filter(|_| is_its_own).cloned()
    }
}

/// Why the gate ended an operation that had not failed.
pub(crate) enum Stop {
    Planned(Plan),
    Asked(ApprovalRequest),
}

pub(super) struct Progress {
    pub(super) risk: Risk,
    pub(super) evidence: Evidence,
    /// Changing commands that may have reached the device.
    pub(super) sent: usize,
    pub(super) approved: Option<(Change, Verdict)>,
    pub(super) stop: Option<Stop>,
    pub(super) queries: Vec<String>,
}

/// An operation's access to its device, for one call.
pub struct Context {
    pub(crate) device: Device,
    pub(super) info: Info,
    pub(crate) settings: Settings,
    pub(super) progress: Mutex<Progress>,
    turn: OnceCell<Turn>,
    started: Instant,
}

impl Context {
    pub(crate) fn new(device: Device, info: Info, settings: Settings) -> Self {
        let (device, evidence) = (device.pinned(settings.standing.as_ref()), Evidence::default());
        let progress = Progress { risk: info.risk, evidence, sent: 0, approved: None, stop: None, queries: Vec::new() };
        Self { device, info, settings, progress: Mutex::new(progress), turn: OnceCell::new(), started: Instant::now() }
    }

    /// For reading a device outside any call.
    pub(crate) fn standalone(device: Device, info: Info) -> Self {
        Self::new(device, info, Settings::default())
    }

    /// The same, if the rules let the caller use that operation without being asked.
    pub(crate) fn if_allowed(device: &Device, info: Info) -> Option<Self> {
        let policy = &device.options().policy;
        (policy.admit(info).is_ok() && !policy.raises(info)).then(|| Self::standalone(device.clone(), info))
    }

    /// The session's device, also for an operation that can do without one.
    pub(crate) async fn session_device(&self) -> Result<&Device> {
        match &self.settings.session {
            Some(session) if self.device.identity() == session.host().identity() => session.device().await,
            _ => Ok(&self.device),
        }
    }

    /// The folder for this device's state, if there is a state folder.
    pub fn device_folder(&self) -> Option<&Path> {
        self.store().folder()
    }

    /// Runs commands that change nothing, in one round trip. Anything else needs [`authorize`](Self::authorize).
    pub async fn query<const N: usize>(&self, commands: [Command; N]) -> Result<[Output; N]> {
        let mut outputs = self.query_all(&commands).await?.into_iter();
        Ok(std::array::from_fn(|_| outputs.next().unwrap_or_default()))
    }

    pub(crate) async fn query_all(&self, commands: &[Command]) -> Result<Vec<Output>> {
        if self.settings.dry_run {
            locked(&self.progress).queries.extend(commands.iter().map(Command::to_string));
        }
        self.device.guarded().run(commands, self.command_limit()).await
    }

    /// How long the caller will wait for something to come true.
    pub fn patience(&self) -> Duration {
        limits::patience(self.settings.timeout)
    }

    /// Whether this is a dry run, in which an operation must not write files on this computer either.
    pub fn is_dry_run(&self) -> bool {
        self.settings.dry_run
    }

    /// The timeout that the caller set, if any.
    pub fn explicit_timeout(&self) -> Option<Duration> {
        self.settings.timeout
    }

    pub(crate) fn command_limit(&self) -> Duration {
        limits::for_command(self.settings.timeout)
    }

    pub(crate) fn route_choice(&self) -> RouteChoice {
        let options = self.device.options();
        self.settings.route.or(options.route).or_else(|| options.config.route()).unwrap_or_default()
    }

    /// What the caller may do.
    pub fn policy(&self) -> &Policy {
        &self.device.0.options.policy
    }

    /// Runs `work` in the background until it ends, or until the session is closed.
    pub fn spawn_until_closed(&self, work: impl Future<Output = Result<()>> + Send + 'static) {
        self.device.options().board.run_here(work);
    }

    /// The folder for this user's state, if there is one.
    pub fn state_folder(&self) -> Option<&Path> {
        self.device.options().state_folder.as_deref()
    }

    /// The project's folder, if there is one.
    pub fn project(&self) -> Option<&Path> {
        self.device.options().config.project()
    }

    /// The operations that this one was called among.
    pub fn catalog(&self) -> Catalog {
        self.settings.catalog.clone().unwrap_or_default()
    }

    /// Whether this call may have changed anything on the device.
    pub(crate) fn has_sent(&self) -> bool {
        locked(&self.progress).sent > 0
    }

    pub(crate) fn screen_reads(&self) -> u32 {
        locked(&self.progress).evidence.screen_reads
    }

    pub(crate) fn session(&self) -> Result<&Session> {
        let missing = || Error::new(Code::Unsupported, format!("{} is called on a Session", self.info.name));
        self.settings.session.as_ref().ok_or_else(missing)
    }

    /// A context for reading another place, such as a session's device, in the course of this call.
    pub(crate) fn on(&self, device: &Device) -> Self {
        Self::new(device.clone(), self.info, self.settings.clone())
    }

    /// A context for a read that is not worth waiting for any longer than this.
    pub(crate) fn within(&self, timeout: Duration) -> Self {
        let settings = Settings { timeout: Some(timeout), observation: None, ..self.settings.clone() };
        Self::new(self.device.clone(), self.info, Settings { outer_has_turn: Some(self.has_turn()), ..settings })
    }

    pub(crate) fn on_route(&self, route: RouteChoice) -> Self {
        Self::new(self.device.clone(), self.info, Settings { route: Some(route), ..self.settings.clone() })
    }

    /// Another operation, which the gate judges on its own, for the same caller and within this call's turn.
    pub(crate) fn inner_call<O: Operation>(&self, operation: O) -> Call<O> {
        let Settings { timeout, reason, approver, standing, route, .. } = self.settings.clone();
        let outer_has_turn = Some(self.has_turn());
        let settings = Settings { timeout, reason, approver, standing, route, outer_has_turn, ..Settings::default() };
        Call::new(self.device.clone(), operation, settings)
    }

    /// Makes another call for the same caller. The gate judges it, and an observer is told of it, as if the caller had.
    ///
    /// Its timeout and reason are the caller's, unless they are set on what this returns. It has no plan, so an operation
    /// must [`authorize`](Self::authorize) before its first step, which is where a dry run ends.
    pub fn step<O: Operation>(&self, make: impl FnOnce(&Device) -> Call<O>) -> Call<O> {
        let settings = Settings {
            watcher: None,
            arguments: None,
            is_admitted: false,
            approved: None,
            observation: None,
            is_a_step: true,
            ..self.settings.clone()
        };
        Call::new(self.device.clone(), make(&self.device).operation, settings)
    }

    /// `text` without the secrets that the caller has typed, and without what looks like a credential.
    pub fn masked(&self, text: &str) -> String {
        let observer = self.settings.observer.as_ref().or(self.device.options().observer.as_ref());
        let text = self.device.options().redactor.text(text);
        observer.map(|observer| observer.masked(&text)).unwrap_or(text)
    }

    pub(crate) fn is_inner(&self) -> bool {
        self.settings.outer_has_turn.is_some()
    }

    fn has_turn(&self) -> bool {
        self.turn.initialized() || self.settings.outer_has_turn == Some(true)
    }

    pub(crate) fn store(&self) -> &Store {
        &self.device.0.store
    }

    /// Keeps every other caller away from the screen until this call ends.
    pub(crate) async fn hold_turn(&self) -> Result<()> {
        if !self.has_turn() {
            self.turn.get_or_try_init(|| self.device.0.queue.wait(limits::for_turn(self.settings.timeout))).await?;
        }
        Ok(())
    }

    /// Does `work` in this call's turn, or in a short one of its own.
    pub(crate) async fn in_turn<T>(&self, work: impl Future<Output = Result<T>>) -> Result<T> {
        let _turn = match self.has_turn() {
            true => None,
            false => Some(self.device.0.queue.wait(limits::for_turn(self.settings.timeout)).await?),
        };
        work.await
    }

    pub(crate) fn note(&self, add_to: impl FnOnce(&mut Evidence)) {
        add_to(&mut locked(&self.progress).evidence);
    }

    pub(crate) fn take_stop(&self) -> Option<Stop> {
        locked(&self.progress).stop.take()
    }

    /// The plan of a dry run that found nothing to change.
    pub(crate) fn plan_of_reading(&self) -> Plan {
        let commands = std::mem::take(&mut locked(&self.progress).queries);
        let decision = self.foresee(&self.whole_call());
        Plan {
            action: format!("{}: only read the device", self.info.name),
            risk: self.info.risk,
            decision,
            commands,
            page: None,
        }
    }

    /// Adds what only the gate knows to an operation's result.
    pub(crate) fn conclude<T>(self, result: Result<Outcome<T>>) -> Result<Outcome<T>> {
        let has_changed = {
            let progress = locked(&self.progress);
            progress.sent > 0 && progress.risk > Risk::Read
        };
        if has_changed {
            // The change is made, so a failure to say how it ended must not hide its result.
            let ending = result
                .as_ref()
                .map_or_else(|error| error.code().to_string(), |outcome| outcome.verification.to_string());
            _ = self.audit(Verdict::Ended, None, Some(ending));
        }
        let result = result.map_err(|error| self.log_refusal(error, None));
        let (identity, progress) = (self.device.identity(), locked(&self.progress));
        let on_device = self.info.scope == Scope::Device;
        let evidence = Evidence {
            backend: on_device.then_some(identity.backend),
            device: on_device.then_some(identity.device),
            elapsed_ms: self.started.elapsed().as_millis().try_into().unwrap_or(u64::MAX),
            ..progress.evidence.clone()
        };
        match result {
            Ok(outcome) => Ok(Outcome { risk: progress.risk.max(outcome.risk), evidence, ..outcome }),
            Err(mut error) => {
                if has_changed {
                    error = after_a_change(error, self.info.category == Category::Input);
                }
                error.0.has_sent |= progress.sent > 0;
                if !self.info.only_reads {
                    let has_sent = error.0.has_sent;
                    error = error.with_detail("sent", has_sent);
                }
                (error.0.risk, error.0.evidence) = (Some(progress.risk).max(error.0.risk), evidence);
                Err(error)
            }
        }
    }
}

/// Says that the change may have been made, unless the error is itself the word on what became of it.
fn after_a_change(error: Error, is_input: bool) -> Error {
    use Code::*;
    let tells_the_effect = match error.code() {
        ExpectationFailed | TextMismatch | AppFailed | NotApplied | InstallFailed | TestsFailed | SomeFailed
        | InputBlocked | Threw | ScriptFailed => true,
        // A command answers for itself. Input gets no answer, so there these come from the read that followed.
        NotFound | NotPermitted | Unsupported | InvalidInput | CommandFailed | Locked => !is_input,
        _ => false,
    };
    if tells_the_effect || error.0.delivery == Delivery::Described {
        return error;
    }
    let look = if is_input { "read the screen" } else { "check the device" };
    let advice = format!("{look} before you repeat it");
    let hint = match error.hint() {
        Some(own) if !error.is_link_failure() => format!("{own}; {advice}"),
        _ => advice,
    };
    error.with_effect("the action may have been carried out, and its effect is unknown").with_hint(hint)
}
