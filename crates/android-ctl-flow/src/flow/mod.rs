//! Flows: tests written in YAML, in Maestro's syntax or as operations of the catalog.

mod command;
mod discovery;
mod expression;
mod fields;
mod junit;
mod load;
mod operation;
mod outputs;
mod parse;
mod plan;
mod results;
mod run;
mod selector;
mod suite;
mod variables;
mod yaml;

use std::{
    path::{Path, PathBuf},
    sync::Arc,
};

use android_ctl_core::for_terminal;

use self::yaml::Node;
pub use self::{
    discovery::{TagFilter, find_flows},
    results::{FlowResult, Progress, StepResult, StepState, SuiteResult},
    suite::Suite,
    variables::Variables,
};

/// A flow that has been read and checked, with all its sub-flows.
pub struct Flow {
    path: PathBuf,
    name: String,
    tags: Vec<String>,
    properties: Vec<(String, String)>,
    variables: Variables,
    body: Body,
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

/// It is parsed once when it is loaded, and again when it runs, since a variable can then be the text that was copied.
struct Step {
    file: Arc<Path>,
    name: String,
    arguments: Node,
    /// As it was written, without what it types.
    text: String,
    /// The operations that it may call.
    operations: Vec<String>,
    body: Option<Body>,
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
