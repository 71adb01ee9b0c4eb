//! The JavaScript of one flow: its `${...}` expressions and its script files.
//!
//! The engine is started only when something more than a variable's name has to be evaluated.

#[cfg_attr(not(feature = "javascript"), path = "no_engine.rs")]
mod engine;
#[cfg(feature = "javascript")]
mod error;
#[cfg(feature = "javascript")]
mod http;
#[cfg(feature = "javascript")]
mod limits;
#[cfg(feature = "javascript")]
mod lines;

use std::{collections::HashSet, path::Path};

use android_ctl_core::{Code, Error, Result, Session, catalog::CallOptions};
use regex::Regex;
use tokio::{runtime::Handle, sync::watch};

use self::engine::Engine;
use super::{
    Variables,
    variables::COPIED,
    yaml::{Gap, Text},
};

/// An expression with one of these words has a value only when the flow runs.
const RUN_TIME_WORDS: [&str; 7] = ["output", "http", "faker", "console", "Date", "random", "copiedText"];
/// How many closing braces are tried as the end of an expression.
const MOST_BRACES: usize = 500;

/// What the scripts of a running flow can reach.
#[derive(Clone)]
#[cfg_attr(not(feature = "javascript"), expect(dead_code))]
pub(super) struct Host {
    /// Requests pass its gate.
    pub(super) session: Session,
    pub(super) options: CallOptions,
    pub(super) runtime: Handle,
    /// Its sender is dropped when the flow is given up.
    pub(super) flow: watch::Receiver<()>,
}

/// A file that `runScript` names.
#[derive(Clone)]
pub(super) struct ScriptFile {
    name: String,
    source: String,
}

impl ScriptFile {
    pub(super) fn new(path: &Path, source: String) -> Self {
        Self { name: super::one_line(&path.to_string_lossy()), source }
    }
}

/// The default only checks: it runs nothing that could have an effect. Its methods block.
#[derive(Default)]
pub(super) struct Scripts {
    host: Option<Host>,
    engine: Option<Engine>,
    /// The names that a script may have set.
    assigned: HashSet<String>,
    /// How many steps hold the one that is running.
    depth: usize,
}

fn words(source: &str) -> impl Iterator<Item = &str> {
    source.split(|c: char| !c.is_alphanumeric() && c != '_' && c != '$').filter(|word| !word.is_empty())
}

pub(super) fn is_a_name(source: &str) -> bool {
    words(source).next() == Some(source)
        && !source.starts_with(|c: char| c.is_ascii_digit())
        && !["true", "false", "null"].contains(&source)
}

/// Whether `source` seems to give `name` a value.
fn is_assigned_in(source: &str, name: &str) -> bool {
    let name = regex::escape(name);
    let assignment = Regex::new(&format!(r"{name}\s*([-+*/%|&?]{{0,2}}=[^=]|\+\+|--)|(\+\+|--)\s*{name}"));
    assignment.is_ok_and(|assignment| assignment.is_match(source))
}

impl Scripts {
    pub(super) fn running(host: Host) -> Self {
        Self { host: Some(host), ..Self::default() }
    }

    pub(super) fn is_checking(&self) -> bool {
        self.host.is_none()
    }

    fn engine(&mut self) -> Result<&mut Engine> {
        let engine = self.engine.take().map_or_else(|| Engine::new(self.host.clone()), Ok)?;
        Ok(self.engine.insert(engine))
    }

    /// Goes into the steps that another holds, or back out. What they declared with `var` is then forgotten.
    pub(super) fn set_depth(&mut self, depth: usize) {
        self.depth = depth;
        if let Some(engine) = &mut self.engine {
            engine.keep_scopes(depth + 1);
        }
    }

    /// Drops what a script has put in `maestro.copiedText`.
    pub(super) fn note_copy(&mut self) {
        if let Some(engine) = &mut self.engine {
            engine.forget(COPIED);
        }
    }

    /// What `console` has been given since the last time.
    pub(super) fn take_log(&mut self) -> Vec<String> {
        self.engine.as_mut().map(Engine::take_log).unwrap_or_default()
    }

    /// Splits what follows `${` at the first brace that ends an expression. `None` if it has no closing brace.
    pub(super) fn split<'a>(&mut self, text: &'a str, variables: &Variables) -> Result<Option<(&'a str, &'a str)>> {
        let mut last_error = None;
        for (end, _) in text.match_indices('}').take(MOST_BRACES) {
            let source = text[..end].trim();
            if !source.is_empty()
                && !is_a_name(source)
                && variables.get(source).is_none()
                && let Err(error) = self.engine()?.check_expression(source)
            {
                last_error = Some(error);
                continue;
            }
            return Ok(Some((source, &text[end + 1..])));
        }
        last_error.map_or(Ok(None), Err)
    }

    pub(super) fn evaluate(&mut self, source: &str, variables: &Variables) -> Result<Text> {
        let is_assigned = self.assigned.contains(source);
        let is_unknown = |word: &str| {
            self.assigned.contains(word)
                || variables.get(word).map_or(RUN_TIME_WORDS.contains(&word), |text| text.gap == Some(Gap::Unknown))
        };
        if self.is_checking() && words(source).any(is_unknown) {
            return Ok(Text::unknown());
        }
        match variables.get(source) {
            Some(text) if !is_assigned => return Ok(text.clone()),
            None if source.is_empty() => return Ok(Text::default()),
            None if self.engine.is_none() && is_a_name(source) => return Ok(Text::undefined()),
            _ => {}
        }
        match self.run(source, variables, true) {
            Ok(Some(text)) => {
                Ok(Text { is_secret: variables.has_a_secret_in(&text, words(source)), text, ..Text::default() })
            }
            Ok(None) => Ok(Text::undefined()),
            // It may depend on what an earlier step does, or never be reached.
            Err(_) if self.is_checking() => Ok(Text::unknown()),
            Err(error) => Err(error),
        }
    }

    /// Runs an expression for its effect.
    pub(super) fn execute(&mut self, source: &str, variables: &Variables) -> Result<()> {
        let may_be_set = |word: &&str| variables.get(word).is_none() || is_assigned_in(source, word);
        self.assigned.extend(words(source).filter(may_be_set).map(str::to_owned));
        if self.is_checking() { Ok(()) } else { self.run(source, variables, false).map(drop) }
    }

    fn run(&mut self, source: &str, variables: &Variables, wants_value: bool) -> Result<Option<String>> {
        let depth = self.depth;
        self.engine_with(variables)?.evaluate(source, depth, wants_value)
    }

    fn engine_with(&mut self, variables: &Variables) -> Result<&mut Engine> {
        self.assigned.insert(COPIED.to_owned());
        let assigned = self.assigned.clone();
        let engine = self.engine()?;
        engine.set_variables(variables, &assigned)?;
        Ok(engine)
    }

    pub(super) fn run_file(&mut self, file: &ScriptFile, variables: &Variables) -> Result<()> {
        if self.is_checking() { self.engine()?.check_file(file) } else { self.engine_with(variables)?.run_file(file) }
    }
}

/// The error for a flow that was given up while its script ran.
pub(super) fn interruption() -> Error {
    Error::new(Code::Cancelled, "the run was interrupted")
}
