//! A run as a file for CI or for a person.

mod html;
mod junit;

use super::SuiteResult;

/// By this, a later run knows a report that it may replace.
const MARKS: [&str; 2] = [r#"<testsuites name="flows""#, r#"<html lang="en" class="flows">"#];

impl SuiteResult {
    /// Whether this is the start of one of its reports.
    pub fn is_report(start: &[u8]) -> bool {
        let start = String::from_utf8_lossy(start);
        start.lines().nth(1).is_some_and(|line| MARKS.iter().any(|mark| line.starts_with(mark)))
    }
}
