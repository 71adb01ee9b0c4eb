//! Operations by name, with JSON in and out.

mod define;
pub(crate) mod envelope;
mod operation;
pub(crate) mod parameter;
mod reference;

use std::{sync::Arc, time::Duration};

use android_ctl_support::text::{closest, excerpt};
use futures_util::future::BoxFuture;
use serde_json::{Map, Value};

pub(crate) use self::define::operation;
pub use self::{
    define::IntoArgument,
    envelope::Envelope,
    operation::Operation,
    parameter::{Kind, Parameter},
};
use super::{
    Call, Context, Device, Running, Session, Settings, Standing, Watcher,
    observe::{Observer, Step},
};
use crate::{
    policy::Approver,
    types::{Code, Error, Info, Result},
};

/// What an adapter may set for one call, besides the operation's own arguments.
#[derive(Debug, Clone, Default)]
#[non_exhaustive]
pub struct CallOptions {
    /// See [`Call::dry_run`].
    pub dry_run: bool,
    /// See [`Call::timeout`].
    pub timeout: Option<Duration>,
    /// See [`Call::reason`].
    pub reason: Option<String>,
    /// Who is asked about this call, in place of [`Options::approver`](crate::Options::approver).
    pub approver: Option<Arc<dyn Approver>>,
    /// The answers that stand for the caller's connection. Give each of its calls a clone of the same one.
    pub standing: Standing,
    /// Who is told of this call, in place of [`Options::observer`](crate::Options::observer).
    pub observer: Option<Arc<dyn Observer>>,
    watcher: Option<Watcher>,
}

impl CallOptions {
    /// Makes a call with these options, and gives its updates as they come: see [`Call::stream`].
    pub fn stream<'a, F: Future + Send + 'a>(self, call: impl FnOnce(Self) -> F) -> Running<'a, F::Output> {
        Running::new(|watcher| call(Self { watcher: Some(watcher), ..self }))
    }

    /// As [`stream`](Self::stream), for a caller that shows only [progress](crate::News::Progress). The call ends as one
    /// that nobody watches does, with all its lines in its result.
    pub fn stream_progress<'a, F: Future + Send + 'a>(self, call: impl FnOnce(Self) -> F) -> Running<'a, F::Output> {
        Running::new(|watcher| call(Self { watcher: Some(watcher.only_for_progress()), ..self }))
    }
}

type Runner = for<'a> fn(&'a Session, Value, Settings) -> BoxFuture<'a, Result<Envelope>>;

/// One operation, described.
#[derive(Clone)]
#[non_exhaustive]
pub struct Entry {
    /// Its name, category and least risk.
    pub info: Info,
    /// What it does, in one line.
    pub summary: String,
    /// The summary, then everything else that a caller should know.
    pub help: String,
    /// Its parameters, in order.
    pub parameters: Vec<Parameter>,
    result_schema: fn() -> Value,
    run: Runner,
}

impl Entry {
    pub(crate) fn new<P: schemars::JsonSchema, R: schemars::JsonSchema>(info: Info, run: Runner) -> Self {
        let (help, mut parameters) = parameter::describe::<P>();
        if let Some(package) = parameters.first_mut().filter(|_| info.for_app) {
            package.required = false;
            package.description += " Default: the project's app.";
        }
        let summary = help.split("\n\n").next().unwrap_or_default().to_owned();
        Self { info, summary, help, parameters, result_schema: written_schema::<R>, run }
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
pub fn written_schema<T: schemars::JsonSchema>() -> Value {
    let settings = schemars::generate::SchemaSettings::default().for_serialize();
    settings.into_generator().into_root_schema_for::<T>().to_value()
}

/// What can never be allowed needs no device.
pub(crate) fn admit(session: &Session, info: Info, settings: &Settings) -> Result<()> {
    let logged = |refusal| Context::new(session.host().clone(), info, settings.clone()).log_refusal(refusal, None);
    session.policy().admit(info).map_err(logged)
}

/// The place where a call runs. A failure to get that far is a step too.
async fn reach(session: &Session, info: Info, settings: &Settings, arguments: Value) -> Result<Device> {
    let reaching = async { admit(session, info, settings).map(|()| session.place_of(info))?.await.cloned() };
    reaching.await.inspect_err(|error| {
        settings
            .observer(session.options())
            .into_iter()
            .for_each(|observer| observer.step(Step::failed(info, arguments.clone(), error)));
    })
}

pub(crate) fn as_json(operation: &impl Operation) -> Value {
    serde_json::to_value(operation).unwrap_or_default()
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
        let entry = Entry::new::<O, O::Output>(O::INFO, |session, arguments, settings| {
            Box::pin(async move {
                let operation: O = parameter::deserialize(arguments)?;
                let (device, is_dry_run) =
                    (reach(session, O::INFO, &settings, as_json(&operation)).await?, settings.dry_run);
                let call = Call::new(device, operation, settings);
                if is_dry_run { call.dry_run().await.map(Envelope::from) } else { call.await.map(Envelope::from) }
            })
        });
        self.add_entry(entry)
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

    /// The operation of this name. Hyphens stand for underscores.
    pub fn entry(&self, name: &str) -> Result<&Entry> {
        let wanted = name.replace('-', "_");
        self.0.iter().find(|entry| entry.info.name == wanted).ok_or_else(|| {
            let error = Error::new(Code::InvalidInput, format!("there is no operation {}", excerpt(name)));
            match closest(&wanted, self.0.iter().map(|entry| entry.info.name)) {
                Some(likely) => error.with_hint(format!("did you mean {likely}?")),
                None => error,
            }
        })
    }

    /// The operations that share words with `query`, best first. An empty query gives them all.
    pub fn search(&self, query: &str) -> Vec<&Entry> {
        let query = query.to_lowercase();
        let words: Vec<_> = query.split(|c: char| !c.is_alphanumeric()).filter(|word| word.len() > 2).collect();
        let weight = |entry: &Entry, word: &str| {
            let category = entry.info.category.to_string();
            let places = [(entry.info.name, 8.0), (&category, 4.0), (&entry.summary, 4.0), (&entry.help, 1.0)];
            let has_word = |text: &str| {
                let stem = word.trim_end_matches('s');
                text.to_lowercase().split(|c: char| !c.is_alphanumeric()).any(|other| other.starts_with(stem))
            };
            places.into_iter().find(|(text, _)| has_word(text)).map_or(0.0, |(_, weight)| weight)
        };
        // A word that few operations have says more than one that many do.
        let words: Vec<_> = words
            .iter()
            .map(|word| (word, self.0.iter().filter(|entry| weight(entry, word) > 0.0).count().max(1)))
            .collect();
        let score = |entry| words.iter().map(|(word, users)| weight(entry, word) / *users as f64).sum::<f64>();
        let mut found: Vec<_> = self.0.iter().map(|entry| (score(entry), entry)).collect();
        found.retain(|(score, _)| *score > 0.0 || query.trim().is_empty());
        found.sort_by(|a, b| b.0.total_cmp(&a.0));
        found.into_iter().map(|(_, entry)| entry).collect()
    }

    /// Runs an operation through the session's gate. A failure is an envelope too.
    pub async fn call(&self, session: &Session, name: &str, arguments: Value, options: CallOptions) -> Envelope {
        let CallOptions { dry_run, timeout, reason, approver, standing, observer, watcher } = options;
        let standing = Some(standing);
        let settings =
            Settings { dry_run, timeout, reason, approver, standing, observer, watcher, ..Settings::default() };
        self.call_with(session, name, arguments, settings).await
    }

    pub(crate) async fn call_with(
        &self,
        session: &Session,
        name: &str,
        arguments: Value,
        settings: Settings,
    ) -> Envelope {
        let entry = match self.entry(name) {
            Ok(entry) => entry,
            Err(error) => return error.into(),
        };
        let mut settings = Settings { session: Some(session.clone()), catalog: Some(self.clone()), ..settings };
        let mut app = None;
        let run = async {
            if !entry.info.is_beyond_rules() {
                session.policy().check_names(self)?;
                let mut approved = session.config().grants().iter().map(|grant| self.entry(&grant.operation));
                approved
                    .try_for_each(|entry| match entry?.info {
                        info if info.open_ended => {
                            Err(Error::invalid(format!("no approval can stand for {}", info.name)))
                        }
                        _ => Ok(()),
                    })
                    .map_err(|error| error.noting("see `approved` in the configuration"))?;
            }
            let mut arguments = parameter::check(entry, arguments)?;
            if let (true, Ok(Some(only))) = (entry.info.for_app, session.policy().app_or_only(None)) {
                arguments.entry("package").or_insert(only.into());
            }
            if entry.info.for_app && !arguments.contains_key("package") {
                let found = app.insert(session.config().app().map_err(|error| error.noting("no `package` was given"))?);
                arguments.insert("package".to_owned(), found.package.clone().into());
            }
            let arguments = Value::from(arguments);
            let is_shown = entry.info.only_reads && session.policy().raises(entry.info);
            settings.arguments = is_shown.then(|| arguments.to_string());
            (entry.run)(session, arguments, settings).await
        };
        let envelope = run.await.unwrap_or_else(|mut error| {
            error.0.risk.get_or_insert(entry.info.risk);
            error.into()
        });
        app.iter().fold(envelope, Envelope::with_app)
    }
}
