//! A run as JUnit XML, with a suite for each device.

use std::collections::BTreeMap;

use android_ctl_core::for_terminal;
use android_ctl_support::junit::{self, Case, Status};

use crate::flow::{FlowResult, SuiteResult, run::is_a_test_failure};

impl SuiteResult {
    /// As JUnit XML. A flow that could not be carried out, as when its device was lost, is an `error`.
    pub fn junit(&self) -> String {
        self.junit_named(None)
    }

    /// The same, with this name for each suite in place of its device's.
    pub fn junit_named(&self, name: Option<&str>) -> String {
        let mut by_device = BTreeMap::<&str, Vec<Case>>::new();
        for flow in &self.flows {
            by_device.entry(&flow.device).or_default().push(case(flow));
        }
        for flow in &self.left_out {
            let Some(device) = &flow.skipped_on else { continue };
            let file = for_terminal(&flow.file.to_string_lossy());
            let name = for_terminal(&flow.file.file_stem().unwrap_or_default().to_string_lossy());
            let message = flow.reason.clone();
            by_device.entry(device).or_default().push(Case {
                name,
                class: file,
                status: Status::Skipped,
                message,
                ..Case::default()
            });
        }
        let suite = |(device, cases)| junit::Suite {
            name: for_terminal(name.unwrap_or(device)),
            hostname: for_terminal(device),
            cases,
        };
        let suites: Vec<_> = by_device.into_iter().map(suite).collect();
        junit::report("flows", &suites)
    }
}

fn case(flow: &FlowResult) -> Case {
    let file = for_terminal(&flow.file.to_string_lossy());
    let mut properties = flow.properties.clone();
    if let Some(id) = &flow.session {
        properties.push(("session".to_owned(), id.clone()));
    }
    if let Some(path) = &flow.trace {
        properties.push(("trace".to_owned(), path.to_string_lossy().into_owned()));
    }
    properties.push(("unverified_steps".to_owned(), flow.unverified.to_string()));
    if flow.flaky {
        properties.push(("flaky".to_owned(), "true".to_owned()));
    }
    properties
        .extend(flow.failed_attempts.iter().map(|attempt| ("failed_attempt".to_owned(), attempt.failure.clone())));
    Case {
        name: for_terminal(&flow.name),
        class: file.clone(),
        file: Some(file),
        duration_ms: flow.elapsed_ms,
        properties: properties.iter().map(|(name, value)| (for_terminal(name), for_terminal(value))).collect(),
        status: match flow.code {
            None => Status::Passed,
            Some(code) if is_a_test_failure(code) => Status::Failure,
            Some(_) => Status::Error,
        },
        message: for_terminal(flow.failure.as_deref().unwrap_or_default()),
    }
}
