//! Running an app's instrumentation tests.

use std::path::PathBuf;

use android_ctl_support::text::{barred, printable, word};

use crate::{
    android::{
        self, activity,
        instrument::{self, Parser, TestResult, TestStatus},
        packages,
    },
    engine::{Context, News, Operation, SavedFile, Stream, operation},
    host_files::Destination,
    ops::{own_app, ui::slot},
    types::{Category, Change, Code, Error, Info, Outcome, Report, Result, Risk, record},
};

const FAILURES_SHOWN: usize = 20;
const STACK_LINES_SHOWN: usize = 8;

operation! {
    /// Run an app's instrumentation tests, such as Espresso or Compose tests.
    ///
    /// The app and its test APK must be installed. A failed test, a crash, a run that is cut short and a run with no
    /// tests are all errors, with the results in `run`. The JUnit file is written then too.
    ///
    /// Keywords: am instrument, instrumented, Espresso, androidTest, JUnit, connectedAndroidTest, UI tests.
    RunTests as run_tests {
        /// The app, or its test package.
        package: String,
    }
    optional {
        /// Only these, each a class or class#method.
        tests: Vec<String>,
        /// For the runner, each key=value.
        arguments: Vec<String>,
        /// The runner's class, when there are several.
        runner: String,
        /// A new file for a JUnit XML report.
        out: PathBuf,
        /// Replace an existing file.
        force: bool,
    }
}

record! {
    /// The results of a run.
    TestRun {
        /// As `package/class`.
        runner: String,
        /// How many passed.
        passed: usize,
        /// How many failed or crashed.
        failed: usize,
        /// How many were ignored, or failed an assumption.
        skipped: usize,
        /// Why the run did not reach its end.
        aborted: Option<String>,
        /// Each test.
        tests: Vec<TestResult>,
        /// The JUnit report.
        report: Option<SavedFile>,
    }
}

impl TestResult {
    pub(crate) fn full_name(&self) -> String {
        format!("{}#{}", self.class, self.name)
    }

    fn has_failed(&self) -> bool {
        matches!(self.status, TestStatus::Failed | TestStatus::Crashed)
    }
}

impl TestRun {
    fn counts(&self) -> String {
        format!("{} passed, {} failed, {} skipped", self.passed, self.failed, self.skipped)
    }

    fn details(&self) -> Vec<String> {
        let failures = self.tests.iter().filter(|test| test.has_failed()).take(FAILURES_SHOWN).map(|test| {
            let stack: Vec<_> = test.stack.iter().flat_map(|stack| stack.lines()).take(STACK_LINES_SHOWN).collect();
            format!("failed: {}\n{}", printable(&test.full_name()), barred(&stack.join("\n"))).trim_end().to_owned()
        });
        failures.chain(self.report.iter().map(SavedFile::text)).collect()
    }
}

impl Report for TestRun {
    fn text(&self) -> String {
        [vec![self.counts()], self.details()].concat().join("\n")
    }
}

impl RunTests {
    /// The runner, and the package that it tests.
    async fn find_runner(&self, cx: &Context) -> Result<(String, String)> {
        let package = self.package.trim();
        activity::check_package(package)?;
        let [listed] = cx.query([packages::instrumentations()]).await?;
        android::check("pm list instrumentation", &listed)?;
        let listed = listed.text();
        let mut runners = packages::parse_instrumentations(&listed);
        runners.retain(|(runner, target)| *target == package || runner.split('/').next() == Some(package));
        runners.retain(|(runner, _)| self.runner.as_ref().is_none_or(|class| runner.ends_with(class.trim())));
        match runners.as_slice() {
            [(runner, target)] => Ok(((*runner).to_owned(), (*target).to_owned())),
            [] => Err(Error::new(Code::NotFound, format!("no such test runner is installed for {package}"))
                .with_hint("install the APK that `gradlew assembleDebugAndroidTest` builds")),
            several => {
                let names: Vec<_> = several.iter().map(|(runner, _)| word(runner)).collect();
                Err(Error::new(Code::Ambiguous, format!("{package} has the runners {}", names.join(", ")))
                    .with_hint("choose one with `runner`"))
            }
        }
    }
}

/// Adds each result to `tests`, and reports it, as the runner prints it.
async fn read_results(
    cx: &Context,
    stream: &mut Stream,
    parser: &mut Parser,
    tests: &mut Vec<TestResult>,
) -> Result<()> {
    while let Some(lines) = stream.lines().await? {
        let finished: Vec<_> = lines.lines().filter_map(|line| parser.line(line)).collect();
        for test in finished {
            cx.tell(News::Test(test.clone())).await;
            tests.push(test);
        }
        if let Some(total) = parser.expected() {
            let done = tests.len() as u64;
            cx.tell(News::Progress { what: "tests", done, total: total.into(), unit: "tests" }).await;
        }
    }
    Ok(())
}

impl Operation for RunTests {
    type Output = TestRun;
    const INFO: Info = Info::new("run_tests", Category::Apps, Risk::Modify).positional(1).for_app();

    async fn run(self, cx: &Context) -> Result<Outcome<TestRun>> {
        let force = self.force == Some(true);
        let report = self.out.as_deref().map(|out| Destination::check(cx.policy(), out, force)).transpose()?;
        let (runner, target) = self.find_runner(cx).await?;
        let selected = self.tests.as_deref().unwrap_or_default();
        let command = instrument::command(&runner, selected, self.arguments.as_deref().unwrap_or_default())?;
        let change = Change::new(Risk::Modify, format!("run the tests of {}", word(&target)), vec![command]);
        let user = activity::user(&cx.query([activity::current_user()]).await?[0])?;
        let mut permit = cx.authorize(own_app::within(cx, &target, change).await?)?;
        // UI Automator tests fail at once while anything else is connected to UiAutomation.
        slot::reclaim(cx).await?;
        // The tests run in the app's process, which outlives `am`.
        let stop_app = permit.unless_done(vec![activity::force_stop(&target, user)]);
        let mut stream = permit.spawn_next().await?;
        let mut parser = Parser::default();
        let mut tests = Vec::new();
        let link = async {
            read_results(cx, &mut stream, &mut parser, &mut tests).await?;
            stop_app.dismiss();
            Ok::<(), Error>(())
        };
        let link = link.await;
        for line in stream.ending().stderr.lines() {
            parser.line(line);
        }
        let ending = parser.finish();
        tests.extend(ending.unfinished);

        let aborted = match &link {
            Err(lost) => Some(lost.to_string()),
            Ok(()) => ending.failure.or_else(|| tests.is_empty().then(|| "no test ran".to_owned())),
        };
        let xml = instrument::junit(&runner, &cx.device.identity().device, &tests, aborted.as_deref());
        let report = report.map(|report| SavedFile::write(cx, report, xml.as_bytes())).transpose()?;
        let passed = tests.iter().filter(|test| test.status == TestStatus::Passed).count();
        let failed = tests.iter().filter(|test| test.has_failed()).count();
        let run = TestRun { runner, passed, failed, skipped: tests.len() - passed - failed, aborted, tests, report };
        let error = match (link, &run.aborted) {
            (Err(lost), _) => lost.noting(run.counts()),
            (_, Some(why)) => Error::new(Code::TestsFailed, format!("{}; {}", printable(why), run.counts())),
            _ if failed > 0 => Error::new(Code::TestsFailed, run.counts()),
            _ => return Ok(Outcome::observed(run)),
        };
        Err(error.with_view(run.details().join("\n")).with_detail("run", run))
    }
}
