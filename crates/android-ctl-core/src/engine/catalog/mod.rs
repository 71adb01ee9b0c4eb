//! Operations by name, with JSON in and out.

mod define;
pub(crate) mod envelope;
mod operation;
pub(crate) mod parameter;
mod reference;
mod search;

use std::{
    ops::Deref,
    sync::{Arc, OnceLock},
    time::Duration,
};

use android_ctl_support::text::{closest, excerpt};
use futures_util::future::BoxFuture;
use schemars::JsonSchema;
use serde_json::{Map, Value};

pub(crate) use self::define::operation;
pub use self::{
    define::IntoArgument,
    envelope::Envelope,
    operation::Operation,
    parameter::{Kind, Parameter},
};
use super::{
    Caller, Context, RunOptions, Running, Session, Standing, Watcher, erased::AnyOperation, observe::Observer,
    runner::Runner,
};
use crate::{
    configuration::ProjectApp,
    engine::Invocation,
    policy::{Approver, Policy},
    types::{Code, Error, Info, Result},
};

/// What an adapter may set for one call, besides the operation's own arguments.
#[derive(Debug, Clone, Default)]
#[non_exhaustive]
pub struct CallOptions {
    /// See [`Call::dry_run`](crate::Call::dry_run).
    pub dry_run: bool,
    /// See [`Call::timeout`](crate::Call::timeout).
    pub timeout: Option<Duration>,
    /// See [`Call::reason`](crate::Call::reason).
    pub reason: Option<String>,
    /// Who is asked about this call, in place of [`Options::approver`](crate::Options::approver).
    pub approver: Option<Arc<dyn Approver>>,
    /// The answers that stand for the caller's connection. Give each of its calls a clone of the same one.
    pub standing: Standing,
    /// Who is told of this call, in place of [`Options::observer`](crate::Options::observer).
    pub observer: Option<Arc<dyn Observer>>,
    /// The ref of the field that a person is typing into. `type_text` and `press_key` then send nothing unless it still
    /// has the focus.
    pub expected_focus: Option<String>,
    watcher: Option<Watcher>,
}

impl CallOptions {
    /// Makes a call with these options, and gives its updates as they come: see [`Call::stream`](crate::Call::stream).
    pub fn stream<'a, F: Future + Send + 'a>(self, call: impl FnOnce(Self) -> F) -> Running<'a, F::Output> {
        Running::new(|watcher| call(Self { watcher: Some(watcher), ..self }))
    }

    /// As [`stream`](Self::stream), for a caller that shows only [progress](crate::News::Progress). The call ends as one
    /// that nobody watches does, with all its lines in its result.
    pub fn stream_progress<'a, F: Future + Send + 'a>(self, call: impl FnOnce(Self) -> F) -> Running<'a, F::Output> {
        Running::new(|watcher| call(Self { watcher: Some(watcher.only_for_progress()), ..self }))
    }
}

/// How an entry is run, given its checked arguments.
#[derive(Clone, Copy)]
pub(crate) enum Handler {
    /// They make an operation, which is then called as any other.
    Operation(fn(Value) -> Result<Box<dyn AnyOperation>>),
    /// It makes calls of its own, as a batch does.
    Calls(for<'a> fn(&'a Session, Value, Invocation) -> BoxFuture<'a, Result<Envelope>>),
}

/// One operation. It dereferences to its [`Description`].
#[derive(Clone)]
#[non_exhaustive]
pub struct Entry {
    /// Its name, category and least risk.
    pub info: Info,
    /// Made at its first use. Describing every operation would be a quarter of a short command's work.
    description: OnceLock<Description>,
    parameter_schema: fn() -> Value,
    result_schema: fn() -> Value,
    handler: Handler,
}

/// An operation's help and parameters.
#[derive(Clone)]
#[non_exhaustive]
pub struct Description {
    /// What it does, in one line.
    pub summary: String,
    /// The summary, then everything else that a caller should know.
    pub help: String,
    /// Other words and phrases by which people look for it: a paragraph of its doc comment that starts with `Keywords:`.
    pub keywords: Vec<String>,
    /// Its parameters, in order.
    pub parameters: Vec<Parameter>,
}

impl Deref for Entry {
    type Target = Description;

    fn deref(&self) -> &Description {
        self.description.get_or_init(|| self.describe())
    }
}

impl Entry {
    /// `P` has the parameters, and `R` is the result.
    pub(crate) fn new<P: JsonSchema, R: JsonSchema>(info: Info, handler: Handler) -> Self {
        Self {
            info,
            description: OnceLock::new(),
            parameter_schema: parameter::schema::<P>,
            result_schema: written_schema::<R>,
            handler,
        }
    }

    fn describe(&self) -> Description {
        let (help, mut parameters) = parameter::describe(&(self.parameter_schema)());
        if let Some(package) = parameters.first_mut().filter(|_| self.info.for_app) {
            package.required = false;
            package.description += " Default: the project's app.";
        }
        let (help, keywords) = help.split_once("\n\nKeywords: ").unwrap_or((&help, ""));
        let keywords = keywords.trim_end_matches('.').split_terminator(", ").map(str::to_owned).collect();
        let summary = help.split("\n\n").next().unwrap_or_default().to_owned();
        Description { summary, help: help.to_owned(), keywords, parameters }
    }

    async fn run(&self, session: &Session, arguments: Value, mut invocation: Invocation) -> Result<Envelope> {
        let is_approved_as_a_whole = self.info.only_reads && session.policy().raises(self.info);
        invocation.options.shown_arguments = is_approved_as_a_whole.then(|| arguments.to_string());
        match self.handler {
            Handler::Operation(parse) => run_operation(session, parse(arguments)?, invocation).await,
            Handler::Calls(run) => run(session, arguments, invocation).await,
        }
    }

    /// The arguments with each value in its parameter's type, or what is wrong with them. It needs no device.
    pub fn check(&self, arguments: Value) -> Result<Map<String, Value>> {
        parameter::check(self, arguments)
    }

    /// A JSON Schema for the arguments, with no references or alternatives, so that every model API accepts it.
    pub fn input_schema(&self) -> Map<String, Value> {
        parameter::flat_schema(&self.parameters)
    }

    /// A JSON Schema for the envelope's `data`.
    pub fn result_schema(&self) -> Value {
        (self.result_schema)()
    }
}

/// A JSON Schema for a type as it is written, in which a field that is always there is required.
pub fn written_schema<T: JsonSchema>() -> Value {
    let settings = schemars::generate::SchemaSettings::default().for_serialize();
    settings.into_generator().into_root_schema_for::<T>().to_value()
}

/// Refuses, with no need of a device, an operation that the caller could never be allowed.
pub(crate) fn admit(session: &Session, info: Info, invocation: &Invocation) -> Result<()> {
    let logged = |refusal| Context::new(session.host().clone(), info, invocation.clone()).log_refusal(refusal, None);
    session.policy().admit(info).map_err(logged)
}

async fn run_operation(
    session: &Session,
    operation: Box<dyn AnyOperation>,
    invocation: Invocation,
) -> Result<Envelope> {
    let info = operation.info();
    let reached = match admit(session, info, &invocation) {
        Ok(()) => session.device_for(info).await,
        Err(refusal) => Err(refusal),
    };
    let device = match reached {
        Ok(device) => device.clone(),
        Err(error) => {
            // A call that did not get as far as its device is recorded too.
            if let Some(observer) = invocation.observer(session.options()) {
                let call = session.options().builtins.recorder.begin(info, operation.arguments(), false);
                observer.step(call.into_step(error.clone().into()));
            }
            return Err(error);
        }
    };
    let is_dry_run = invocation.options.dry_run;
    let runner = Runner::new(device, operation, invocation);
    if is_dry_run { runner.dry_run().await.map(Envelope::from) } else { Ok(Envelope::of(&runner.run().await?)) }
}

impl Policy {
    /// Fails if a rule names something that is not in the catalog. Every call checks this too.
    pub fn check_names(&self, catalog: &Catalog) -> Result<()> {
        self.check_names_except(catalog.infos(), |_, _| false)
    }
}

/// A set of operations.
#[derive(Clone)]
pub struct Catalog(Arc<Vec<Entry>>);

impl Catalog {
    pub(crate) fn empty() -> Self {
        Self(Arc::default())
    }

    /// Adds an operation, replacing any of the same name.
    pub fn add<O: Operation>(&mut self) -> &mut Self {
        let handler = Handler::Operation(|arguments| Ok(Box::new(parameter::deserialize::<O>(arguments)?)));
        self.add_entry(Entry::new::<O, O::Output>(O::INFO, handler))
    }

    pub(crate) fn add_entry(&mut self, entry: Entry) -> &mut Self {
        let entries = Arc::make_mut(&mut self.0);
        entries.retain(|other| other.info.name != entry.info.name);
        entries.push(entry);
        self
    }

    /// Every operation.
    pub fn entries(&self) -> &[Entry] {
        &self.0
    }

    pub(crate) fn infos(&self) -> impl Iterator<Item = Info> {
        self.0.iter().map(|entry| entry.info)
    }

    /// The operation of this name. Hyphens stand for underscores.
    pub fn entry(&self, name: &str) -> Result<&Entry> {
        let wanted = name.replace('-', "_");
        self.0.iter().find(|entry| entry.info.name == wanted).ok_or_else(|| {
            let error = Error::new(Code::InvalidInput, format!("there is no operation {}", excerpt(name)));
            let by_meaning =
                || self.search(name).first().filter(|_| !name.trim().is_empty()).map(|entry| entry.info.name);
            match closest(&wanted, self.0.iter().map(|entry| entry.info.name)).or_else(by_meaning) {
                Some(likely) => error.with_hint(format!("did you mean {likely}?")),
                None => error,
            }
        })
    }

    /// Runs an operation through the session's gate. A failure is an envelope too.
    pub async fn call(&self, session: &Session, name: &str, arguments: Value, options: CallOptions) -> Envelope {
        let CallOptions { dry_run, timeout, reason, approver, standing, observer, expected_focus, watcher } = options;
        let invocation = Invocation {
            caller: Caller { approver, standing: Some(standing), observer, ..Caller::default() },
            options: RunOptions { dry_run, timeout, reason, expected_focus, watcher, ..RunOptions::default() },
            ..Invocation::default()
        };
        self.call_with(session, name, arguments, invocation).await
    }

    /// Boxed, so that no adapter's future has this one's size or code.
    pub(crate) fn call_with<'a>(
        &'a self,
        session: &'a Session,
        name: &'a str,
        arguments: Value,
        mut invocation: Invocation,
    ) -> BoxFuture<'a, Envelope> {
        invocation.caller.session = Some(session.clone());
        invocation.caller.catalog = Some(self.clone());
        Box::pin(async move {
            let entry = match self.entry(name) {
                Ok(entry) => entry,
                Err(error) => return error.into(),
            };
            let failure = |mut error: Error| {
                error.0.risk.get_or_insert(entry.info.risk);
                Envelope::from(error)
            };
            let (arguments, app) = match self.prepare(session, entry, arguments) {
                Ok(prepared) => prepared,
                Err(error) => return failure(error),
            };
            let envelope = entry.run(session, arguments, invocation).await.unwrap_or_else(failure);
            match app {
                Some(app) => envelope.with_app(&app),
                None => envelope,
            }
        })
    }

    /// Checks the caller's rules and the arguments. The project's app is returned if it stands in for a `package`.
    fn prepare(&self, session: &Session, entry: &Entry, arguments: Value) -> Result<(Value, Option<ProjectApp>)> {
        if !entry.info.is_beyond_rules() {
            session.policy().check_names(self)?;
            self.check_stored_approvals(session)
                .map_err(|error| error.noting("see `approved` in the configuration"))?;
        }
        let mut arguments = parameter::check(entry, arguments)?;
        if !entry.info.for_app || arguments.contains_key("package") {
            return Ok((arguments.into(), None));
        }
        if let Ok(Some(only)) = session.policy().app_or_only(None) {
            arguments.insert("package".to_owned(), only.into());
            return Ok((arguments.into(), None));
        }
        let app = session.config().app().map_err(|error| error.noting("no `package` was given"))?;
        arguments.insert("package".to_owned(), app.package.clone().into());
        Ok((arguments.into(), Some(app)))
    }

    fn check_stored_approvals(&self, session: &Session) -> Result<()> {
        for grant in session.config().grants() {
            let info = self.entry(&grant.operation)?.info;
            if info.open_ended {
                return Err(Error::invalid(format!("no approval can stand for {}", info.name)));
            }
        }
        Ok(())
    }
}
