//! Every operation by name, with JSON in and out. Adapters build their commands and tools from this.
//!
//! Another crate adds an operation by implementing [`Operation`] and calling [`Catalog::add`].

mod envelope;
mod operation;
mod parameter;

use std::{pin::Pin, time::Duration};

use serde_json::{Map, Value};

pub(crate) use self::operation::{SessionOperation, operation};
pub use self::{
    envelope::Envelope,
    operation::{Category, Info, IntoArgument, Operation, Report},
    parameter::{Kind, Parameter},
};
use crate::{
    Code, Error, Result, Session,
    text::{closest, excerpt},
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
}

type Running<'a> = Pin<Box<dyn Future<Output = Result<Envelope>> + Send + 'a>>;
type Runner = for<'a> fn(&'a Session, Value, CallOptions) -> Running<'a>;

/// One operation, described.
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
    fn new<P: schemars::JsonSchema, R: schemars::JsonSchema>(info: Info, run: Runner) -> Self {
        let (help, parameters) = parameter::describe::<P>();
        let summary = help.split("\n\n").next().unwrap_or_default().to_owned();
        Self { info, summary, help, parameters, result_schema: || schemars::schema_for!(R).to_value(), run }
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

/// A set of operations.
pub struct Catalog(Vec<Entry>);

impl Default for Catalog {
    /// The operations of this crate.
    fn default() -> Self {
        let mut catalog = Self(Vec::new());
        crate::host::register(&mut catalog);
        crate::ui::register(&mut catalog);
        crate::apps::register(&mut catalog);
        catalog
    }
}

impl Catalog {
    /// Adds an operation, replacing any of the same name.
    pub fn add<O: Operation>(&mut self) -> &mut Self {
        self.insert(Entry::new::<O, O::Output>(O::INFO, |session, arguments, options| {
            Box::pin(async move {
                let operation: O = parameter::deserialize(arguments)?;
                let mut call = session.device().await?.call(operation);
                if let Some(timeout) = options.timeout {
                    call = call.timeout(timeout);
                }
                if let Some(reason) = options.reason {
                    call = call.reason(reason);
                }
                if options.dry_run { call.dry_run().await.map(Envelope::from) } else { call.await.map(Envelope::from) }
            })
        }))
    }

    pub(crate) fn add_for_session<O: SessionOperation>(&mut self) -> &mut Self {
        self.insert(Entry::new::<O, O::Output>(O::INFO, |session, arguments, _| {
            Box::pin(async move { parameter::deserialize::<O>(arguments)?.run(session).await.map(Envelope::from) })
        }))
    }

    fn insert(&mut self, entry: Entry) -> &mut Self {
        self.0.retain(|other| other.info.name != entry.info.name);
        self.0.push(entry);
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
        let score = |entry: &Entry| -> usize {
            let category = entry.info.category.to_string();
            let places = [(entry.info.name, 8), (&category, 4), (&entry.summary, 2), (&entry.help, 1)];
            let hits = |(text, weight): (&str, usize)| {
                let text = text.to_lowercase();
                weight * words.iter().filter(|word| text.contains(word.trim_end_matches('s'))).count()
            };
            places.into_iter().map(hits).sum()
        };
        let mut found: Vec<_> = self.0.iter().map(|entry| (score(entry), entry)).collect();
        found.retain(|(score, _)| *score > 0 || query.trim().is_empty());
        found.sort_by_key(|(score, _)| std::cmp::Reverse(*score));
        found.into_iter().map(|(_, entry)| entry).collect()
    }

    /// Runs an operation through the session's gate. A failure is an envelope too.
    pub async fn call(&self, session: &Session, name: &str, arguments: Value, options: CallOptions) -> Envelope {
        let entry = match self.entry(name) {
            Ok(entry) => entry,
            Err(error) => return error.into(),
        };
        let run = async { (entry.run)(session, parameter::check(entry, arguments)?, options).await };
        run.await.unwrap_or_else(|mut error| {
            error.0.risk.get_or_insert(entry.info.risk);
            error.into()
        })
    }
}
