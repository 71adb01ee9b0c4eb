//! Flows: tests written in YAML, in Maestro's syntax or as operations of the catalog.

mod command;
mod description;
mod fields;
mod leniency;
mod load;
mod operation;
mod outputs;
mod parse;
mod plan;
mod report;
mod resolve;
mod results;
mod run;
mod run_flow;
mod script;
mod selector;
mod suite;
mod variables;
mod workspace;
mod yaml;

use std::{
    path::{Path, PathBuf},
    sync::Arc,
};

use android_ctl_core::for_terminal;

pub use self::{
    results::{FailedAttempt, FlowResult, LeftOut, Progress, StepResult, StepState, SuiteResult},
    run_flow::{FlowRun, RunFlow},
    suite::Suite,
    variables::Variables,
    workspace::{Selection, Workspace},
};
use self::{script::ScriptFile, yaml::Node};

/// A flow that has been read and checked, with all its sub-flows.
pub struct Flow {
    path: PathBuf,
    name: String,
    tags: Vec<String>,
    properties: Vec<(String, String)>,
    variables: Variables,
    body: Body,
    /// The real paths of its sub-flows.
    sub_flows: Vec<PathBuf>,
    scripts: Vec<PathBuf>,
    warnings: Vec<String>,
}

/// A file, or the steps inside a step.
#[derive(Default)]
struct Body {
    app: Option<Node>,
    env: Option<Node>,
    on_start: Vec<Step>,
    steps: Vec<Step>,
    on_complete: Vec<Step>,
}

/// It is parsed once when it is loaded, and again when it runs, since only then does every expression have a value.
struct Step {
    file: Arc<Path>,
    name: String,
    arguments: Node,
    /// As it was written, without what it types.
    text: String,
    /// The operations that it may call.
    operations: Vec<String>,
    body: Option<Body>,
    script: Option<Arc<ScriptFile>>,
}

impl Flow {
    /// The name in its header, or else its file's.
    pub fn name(&self) -> &str {
        &self.name
    }

    /// The tags in its header.
    pub fn tags(&self) -> &[String] {
        &self.tags
    }

    /// The keys in it that are ignored and the variables that have no value, each with its file and line.
    pub fn warnings(&self) -> &[String] {
        &self.warnings
    }
}

impl Step {
    fn location(&self) -> String {
        location(&self.file, self.arguments.line)
    }

    fn short_location(&self) -> String {
        location(self.file.file_name().unwrap_or_default().as_ref(), self.arguments.line)
    }

    fn folder(&self) -> &Path {
        self.file.parent().unwrap_or(Path::new(""))
    }
}

fn location(file: &Path, line: usize) -> String {
    one_line(&format!("{}:{line}", file.to_string_lossy()))
}

fn one_line(text: &str) -> String {
    for_terminal(text).replace('\n', "\\n")
}
