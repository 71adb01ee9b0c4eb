//! `am instrument -r -w`: the command, its output as test results, and those as JUnit XML.

mod junit;
mod parser;
#[cfg(test)]
mod tests;

use std::time::Duration;

use schemars::JsonSchema;
use serde::Serialize;

pub(crate) use self::{junit::junit, parser::Parser};
use crate::{
    backend::Command,
    types::{Error, Result},
};

/// A runner prints nothing while a test runs.
const LONGEST_TEST: Duration = Duration::from_secs(30 * 60);

/// Runs `tests`, each a class or `class#method`, or all of them if there are none. Each argument is `key=value`.
pub(crate) fn command(runner: &str, tests: &[String], arguments: &[String]) -> Result<Command> {
    let mut command = Command::new("am").args(["instrument", "-r", "-w"]).lasting(LONGEST_TEST);
    if !tests.is_empty() {
        command = command.args(["-e", "class", &tests.join(",")]);
    }
    for argument in arguments {
        let (key, value) =
            argument.split_once('=').ok_or_else(|| Error::invalid("an argument for the runner is key=value"))?;
        command = command.args(["-e", key, value]);
    }
    Ok(command.arg(runner))
}

/// How one instrumented test ended.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, JsonSchema)]
#[non_exhaustive]
pub struct TestResult {
    /// The test's class, with its package.
    pub class: String,
    /// The test's method, with any parameters that the runner adds.
    pub name: String,
    /// The verdict.
    pub status: TestStatus,
    /// The stack trace of a failure or of a failed assumption, cut at 16 KiB.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub stack: Option<String>,
    /// The time between the reports of the test's start and end, measured on this computer.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub duration_ms: Option<u64>,
}

/// The verdict on one instrumented test.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash, Serialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum TestStatus {
    /// It ran and passed.
    Passed,
    /// An assertion failed, or it threw.
    Failed,
    /// It is marked to be skipped.
    Ignored,
    /// It stopped early because an assumption did not hold.
    AssumptionFailed,
    /// It was still running when the run ended.
    Crashed,
}

/// What is known once the output has ended.
#[derive(Debug)]
pub(crate) struct RunEnd {
    /// The test that was running, as [`TestStatus::Crashed`].
    pub(crate) unfinished: Option<TestResult>,
    /// Why the run did not start or did not reach its end, on one line. `None` only for a complete run.
    pub(crate) failure: Option<String>,
}
