//! Reading the runner's reports line by line. `am` exits with 0 after failures and crashes, so only these tell.

use std::{collections::HashMap, mem};

use android_ctl_support::text::{excerpt, word};
use tokio::time::Instant;

use super::{RunEnd, TestResult, TestStatus};

const LONGEST_VALUE: usize = 16 * 1024;
const CUT_MARK: &str = "\n[cut at 16 KiB]";
const KEPT_KEYS: [&str; 7] = ["class", "test", "stack", "numtests", "Error", "shortMsg", "longMsg"];
const STARTED: i32 = 1;
const RAN_TO_THE_END: i32 = -1;

#[derive(Default)]
pub(crate) struct Parser {
    block: StatusBlock,
    expected: Option<u32>,
    running: Option<(TestResult, Instant)>,
    ended: u32,
    any_failed: bool,
    /// The runner's own summary counts a failure.
    summary_failed: bool,
    /// A fatal exception has been announced, and the next line names it.
    fatal_follows: bool,
    final_code: Option<i32>,
    /// The first one, as later ones tend to be its consequences.
    failure: Option<String>,
    first_stray_line: Option<String>,
}

/// The values that come before one code.
#[derive(Default)]
struct StatusBlock {
    kind: Option<Kind>,
    values: HashMap<&'static str, String>,
    /// The value that a line with no prefix continues, if it is kept.
    open: Option<&'static str>,
}

#[derive(Clone, Copy, PartialEq)]
enum Kind {
    Status,
    Result,
}

impl StatusBlock {
    /// Opens the value that `line` starts, if it starts one. `am` prints a report whole and each key once, so a line
    /// that breaks either rule is part of a value.
    fn open_value<'a>(&mut self, line: &'a str) -> Option<&'a str> {
        let (kind, pair) = match line.split_once(": ")? {
            ("INSTRUMENTATION_STATUS", pair) => (Kind::Status, pair),
            ("INSTRUMENTATION_RESULT", pair) => (Kind::Result, pair),
            _ => return None,
        };
        let (key, value) = pair.split_once('=')?;
        if !self.admits(kind) || self.values.contains_key(key) {
            return None;
        }
        self.kind = Some(kind);
        self.open = KEPT_KEYS.into_iter().find(|kept| *kept == key);
        Some(value)
    }

    fn admits(&self, kind: Kind) -> bool {
        self.kind.is_none_or(|open| open == kind)
    }

    fn append(&mut self, line: &str) {
        let Some(key) = self.open else { return };
        let value = self.values.entry(key).and_modify(|value| value.push('\n')).or_default();
        let fits = line.floor_char_boundary(LONGEST_VALUE.saturating_sub(value.len()));
        value.push_str(&line[..fits]);
        if fits < line.len() || value.len() > LONGEST_VALUE {
            value.push_str(CUT_MARK);
            self.open = None;
        }
    }

    /// Keys are sorted, so a test's name follows its stack trace, and a code before the name is part of the trace.
    fn awaits_test_name(&self) -> bool {
        self.values.contains_key("class") && self.values.contains_key("stack") && !self.values.contains_key("test")
    }

    fn get(&self, key: &str) -> Option<&str> {
        self.values.get(key).map(|value| value.trim_end()).filter(|value| !value.is_empty())
    }
}

impl Parser {
    /// Takes a line without its newline, and returns the test that it ends.
    pub(crate) fn line(&mut self, line: &str) -> Option<TestResult> {
        let line = line.trim_end_matches('\r');
        let code = |prefix, kind| line.strip_prefix(prefix)?.trim().parse().ok().filter(|_| self.block.admits(kind));
        let status_code = code("INSTRUMENTATION_STATUS_CODE:", Kind::Status);
        if let Some(code) = status_code.filter(|_| !self.block.awaits_test_name()) {
            return self.end_status(code);
        }
        if let Some(code) = code("INSTRUMENTATION_CODE:", Kind::Result) {
            self.end_run(code);
            return None;
        }
        let text = self.block.open_value(line).unwrap_or(line);
        self.block.append(text);
        match self.block.kind {
            Some(Kind::Status) => {}
            Some(Kind::Result) => self.read_summary(text.trim()),
            None => self.read_stray(text.trim()),
        }
        None
    }

    /// How many tests the runner announced.
    pub(crate) fn expected(&self) -> Option<u32> {
        self.expected
    }

    pub(crate) fn finish(self) -> RunEnd {
        let failure = self.failure.clone().or_else(|| self.incompleteness());
        let unfinished =
            self.running.map(|(test, start)| TestResult { duration_ms: milliseconds_since(start), ..test });
        RunEnd { unfinished, failure }
    }

    fn incompleteness(&self) -> Option<String> {
        let missing = self.expected.filter(|expected| self.ended < *expected);
        Some(match (self.final_code, &self.running, missing) {
            (None, ..) => match &self.first_stray_line {
                Some(line) => format!("the output ended before the run did, and said {line}"),
                None => "the output ended before the run did".to_owned(),
            },
            (Some(code), ..) if code != RAN_TO_THE_END => format!("the runner stopped with code {code}"),
            (_, Some((test, _)), _) => never_ended(test),
            (.., Some(expected)) => format!("only {} of {expected} tests ran", self.ended),
            _ if self.summary_failed && !self.any_failed => "the runner counts a failure outside any test".to_owned(),
            _ => return None,
        })
    }

    fn fail(&mut self, cause: String) {
        self.failure.get_or_insert(cause);
    }

    fn end_status(&mut self, code: i32) -> Option<TestResult> {
        let block = mem::take(&mut self.block);
        let status = match code {
            STARTED => TestStatus::Crashed,
            0 => TestStatus::Passed,
            -1 | -2 => TestStatus::Failed,
            -3 => TestStatus::Ignored,
            -4 => TestStatus::AssumptionFailed,
            _ => return None,
        };
        let stack = block.get("stack");
        let (Some(class), Some(name)) = (block.get("class"), block.get("test")) else {
            if let Some(cause) = block.get("Error").or(stack).filter(|_| status == TestStatus::Failed) {
                self.fail(format!("the tests could not run: {}", excerpt(cause)));
            }
            return None;
        };
        self.expected = block.get("numtests").and_then(|count| count.parse().ok()).or(self.expected);
        let class = class.to_owned();
        let name = name.to_owned();
        let stack = stack.map(str::to_owned);
        let test = TestResult { class, name, status, stack, duration_ms: None };
        if code == STARTED {
            if let Some((lost, _)) = self.running.replace((test, Instant::now())) {
                self.fail(never_ended(&lost));
            }
            return None;
        }
        let started = self.running.take_if(|(running, _)| running.class == test.class && running.name == test.name);
        self.ended = self.ended.saturating_add(1);
        self.any_failed |= status == TestStatus::Failed;
        Some(TestResult { duration_ms: started.and_then(|(_, start)| milliseconds_since(start)), ..test })
    }

    fn end_run(&mut self, code: i32) {
        let block = mem::take(&mut self.block);
        self.final_code = Some(code);
        let Some(short) = block.get("shortMsg").or(block.get("Error")) else { return };
        let what = if short == "keyDispatchingTimedOut" { "the app stopped responding" } else { "the run stopped" };
        self.fail(format!("{what}: {}", excerpt(block.get("longMsg").unwrap_or(short))));
    }

    /// After a fatal exception the runner still claims to have run to the end.
    fn read_summary(&mut self, line: &str) {
        if mem::take(&mut self.fatal_follows) {
            self.fail(format!("the runner threw {}", excerpt(line)));
        }
        self.fatal_follows = line.trim_start_matches(|c: char| c.is_ascii_digit() || ") ".contains(c))
            == "Fatal exception when running tests";
        self.summary_failed |= self.fatal_follows || line == "FAILURES!!!";
    }

    fn read_stray(&mut self, line: &str) {
        if let Some(cause) = line.strip_prefix("INSTRUMENTATION_ABORTED:") {
            self.fail(format!("Android aborted the run: {}", excerpt(cause)));
        } else if line.contains("INSTRUMENTATION_FAILED:") || line.starts_with("Error: ") {
            self.fail(format!("the tests could not run: {}", excerpt(line)));
        } else if !line.is_empty() && !line.starts_with("Exception occurred while executing") {
            self.first_stray_line.get_or_insert_with(|| excerpt(line));
        }
    }
}

fn never_ended(test: &TestResult) -> String {
    format!("{}#{} started and never ended", word(&test.class), word(&test.name))
}

fn milliseconds_since(start: Instant) -> Option<u64> {
    start.elapsed().as_millis().try_into().ok()
}
