//! Instrumentation results as JUnit XML.

use std::collections::BTreeMap;

use android_ctl_support::junit::{self, Case, Status, Suite};

use super::{TestResult, TestStatus};

/// One `testsuite` for each class. A `failure` of the run is one more case, so that CI cannot show green.
pub(crate) fn junit(name: &str, device: &str, tests: &[TestResult], failure: Option<&str>) -> String {
    let run = failure.map(|cause| TestResult {
        class: name.to_owned(),
        name: "run".to_owned(),
        status: TestStatus::Crashed,
        stack: Some(cause.to_owned()),
        duration_ms: None,
    });
    let mut by_class = BTreeMap::<&str, Vec<Case>>::new();
    for test in tests.iter().chain(&run) {
        by_class.entry(&test.class).or_default().push(case(test));
    }
    let suite = |(class, cases): (&str, _)| Suite { name: class.to_owned(), hostname: device.to_owned(), cases };
    junit::report(name, &by_class.into_iter().map(suite).collect::<Vec<_>>())
}

fn case(test: &TestResult) -> Case {
    let status = match test.status {
        TestStatus::Passed => Status::Passed,
        TestStatus::Failed => Status::Failure,
        TestStatus::Crashed => Status::Error,
        TestStatus::Ignored | TestStatus::AssumptionFailed => Status::Skipped,
    };
    let unexplained = if status == Status::Error { "the run ended during this test" } else { "" };
    Case {
        name: test.name.clone(),
        class: test.class.clone(),
        duration_ms: test.duration_ms.unwrap_or(0),
        status,
        message: test.stack.as_deref().unwrap_or(unexplained).to_owned(),
        ..Case::default()
    }
}
