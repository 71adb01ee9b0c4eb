//! A test that a runner has begun on a connection: core's [`Test`], with a trace and the runner's own settings.

use std::{
    path::{Path, PathBuf},
    sync::{Arc, Mutex},
};

use android_ctl_core::{
    Code, Error, Result, Session, Verification,
    catalog::{CallOptions, Category, Envelope, Info},
    default_state_folder,
    test::{AppStart, Test},
};
use android_ctl_flow::{Recorder, SaveTrace};
use android_ctl_support::{file_name_for, folder_name_for};
use android_ctl_virtual::VirtualPhone;
use serde::Deserialize;
use serde_json::{Map, Value, json};

use crate::{connection::Shared, locked};

#[derive(Deserialize)]
#[serde(rename_all = "snake_case")]
pub(crate) enum TestRequest {
    Begin(TestOptions),
    /// With no package, the project's.
    StartApp {
        package: Option<String>,
        is_named: bool,
        clear: bool,
        grant: bool,
    },
    Check,
    SaveEvidence {
        failure: String,
    },
    End {
        /// How many that began after it go on, as a session's fixture does that began within a module.
        #[serde(default)]
        later: usize,
    },
}

#[derive(Deserialize)]
pub(crate) struct TestOptions {
    name: String,
    /// Tells it from every other test of the run.
    id: String,
    /// From 0.
    retry: u32,
    /// Its place among the test's devices, from 0.
    device: usize,
    output: PathBuf,
    trace: bool,
    strict: bool,
    update_screenshots: bool,
}

/// What each call needs to know of the innermost test.
pub(crate) struct TestCalls {
    options: TestOptions,
    folder: PathBuf,
    unverified: Vec<String>,
    /// Those of the last screenshot that did not match, by name.
    pictures: Vec<(&'static str, String)>,
}

pub(crate) struct OpenTest {
    test: Test,
    /// The calls and the recorder of what it is within, which go on after it.
    outer: (Option<TestCalls>, Option<Recorder>),
}

/// The innermost is the last.
pub(crate) type OpenTests = Arc<tokio::sync::Mutex<Vec<OpenTest>>>;
pub(crate) type CurrentTest = Mutex<Option<TestCalls>>;

impl TestCalls {
    fn new(options: TestOptions) -> Self {
        let hash = folder_name_for(&options.id);
        let hash = hash.get(hash.len() - 8..).unwrap_or_default();
        let retry = if options.retry > 0 { format!("-retry{}", options.retry) } else { String::new() };
        let mut folder = options.output.join(format!("{}-{hash}{retry}", file_name_for(&options.name)));
        folder.extend((options.device > 0).then(|| format!("device-{}", options.device + 1)));
        Self { options, folder, unverified: Vec::new(), pictures: Vec::new() }
    }

    /// Gives a screenshot assertion the runner's settings.
    pub(crate) fn prepare(&self, name: &str, arguments: &mut Map<String, Value>) {
        if name == "expect_screenshot" {
            let defaults =
                [("out", json!(self.folder.to_string_lossy())), ("update", json!(self.options.update_screenshots))];
            for (name, default) in defaults {
                let value = arguments.entry(name).or_insert(Value::Null);
                *value = Some(value.take()).filter(|given| !given.is_null()).unwrap_or(default);
            }
        }
    }

    /// Takes note of how a call has ended. In a strict test, an action that was not verified fails.
    pub(crate) fn conclude(&mut self, info: Info, line: Option<&str>, envelope: Envelope) -> Envelope {
        match envelope.result() {
            Err(error) if info.name == "expect_screenshot" => {
                let path = |name| Some((name, error.details().get(name)?.as_str()?.to_owned()));
                self.pictures = ["expected", "actual", "diff"].into_iter().filter_map(path).collect();
            }
            // Some password fields report no length.
            Ok(outcome) if [Verification::TextMasked, Verification::DryRun].contains(&outcome.verification) => {}
            Ok(outcome) if !outcome.verified && info.category == Category::Input => {
                let said = envelope.text().lines().next().unwrap_or_default();
                if self.options.strict {
                    let hint = "give the action `expect`, to say what should follow";
                    return Error::new(Code::ExpectationFailed, said).with_hint(hint).into();
                }
                self.unverified.push(line.map_or(said.to_owned(), |line| format!("{line}: {said}")));
            }
            _ => {}
        }
        envelope
    }
}

fn no_test() -> Error {
    Error::invalid("no test has begun on this device")
}

/// One that keeps out the secrets which `earlier` has seen, as a test must those of its fixtures.
fn new_recorder(shared: &Shared, name: &str, earlier: Option<&Recorder>) -> Result<Recorder> {
    let recorder = match earlier {
        Some(earlier) => earlier.sibling().named(name),
        None => Recorder::new(default_state_folder()?, name).project(shared.options()?.config()?.project()),
    };
    Ok(recorder.tracing())
}

impl TestRequest {
    /// The set-up and the tidying are not part of the trace, so `options` has no observer.
    pub(crate) async fn handle(self, shared: &Shared, options: CallOptions) -> Result<Value> {
        let session = shared.session()?;
        let mut tests = shared.tests.lock().await;
        if let Self::Begin(wishes) = self {
            let test = Test::begin(&session, &options).await?;
            let earlier = locked(&shared.recorder).clone();
            let recorder = wishes.trace.then(|| new_recorder(shared, &wishes.name, earlier.as_ref())).transpose()?;
            *locked(&shared.recorder) = recorder;
            tests.push(OpenTest {
                test,
                outer: (locked(&shared.current_test).replace(TestCalls::new(wishes)), earlier),
            });
            return Ok(Value::Null);
        }
        let test = &mut tests.last_mut().ok_or_else(no_test)?.test;
        match self {
            Self::StartApp { package, is_named, clear, grant } => {
                let package = match package {
                    Some(package) => package,
                    None => session.project_app().await?.data.package,
                };
                let is_virtual = session.device().await?.identity().device == VirtualPhone::NAME;
                let start = AppStart::of(&package).clear(clear).grant(grant).inferred(!is_named && !is_virtual);
                test.start_app(start, &options).await.map(|()| package.into())
            }
            Self::Check => {
                let found = test.new_problems().await;
                let unverified =
                    locked(&shared.current_test).as_mut().map(|calls| std::mem::take(&mut calls.unverified));
                let unverified: Vec<_> = unverified.into_iter().flatten().map(|said| session.masked(&said)).collect();
                let warnings = test.take_warnings();
                Ok(
                    json!({"crashes": found.crashes, "errors": found.errors, "unverified": unverified, "warnings": warnings}),
                )
            }
            Self::SaveEvidence { failure } => save_evidence(shared, &session, test, &failure, options).await,
            Self::Begin(_) => Err(no_test()),
            Self::End { later } => {
                let at = (tests.len() - 1).checked_sub(later).ok_or_else(no_test)?;
                let OpenTest { test, outer } = tests.remove(at);
                let own = if let Some(next) = tests.get_mut(at) {
                    std::mem::replace(&mut next.outer, outer).1
                } else {
                    *locked(&shared.current_test) = outer.0;
                    std::mem::replace(&mut *locked(&shared.recorder), outer.1)
                };
                let warnings = test.end(&options).await;
                own.map_or(Ok(()), |own| own.discard()).map(|()| warnings.into())
            }
        }
    }
}

async fn save_evidence(
    shared: &Shared,
    session: &Session,
    test: &Test,
    failure: &str,
    mut options: CallOptions,
) -> Result<Value> {
    let (folder, pictures) = match &mut *locked(&shared.current_test) {
        Some(calls) => (calls.folder.clone(), std::mem::take(&mut calls.pictures)),
        None => return Err(no_test()),
    };
    // These reads are the trace's last steps, so it ends with the screen as the test left it.
    let recorder = locked(&shared.recorder).take();
    options.observer = recorder.clone().map(|recorder| Arc::new(recorder) as _);
    let mut all: Vec<_> =
        test.save_evidence(&folder, &options).await.into_iter().map(|it| (it.name, it.file)).collect();
    if let Some(recorder) = recorder {
        all.push(("trace", save_trace(session, &recorder, &folder, failure).await));
    }
    all.extend(pictures.into_iter().map(|(name, path)| (name, Ok(path.into()))));
    let described = |(name, file): (&str, Result<PathBuf>)| match file {
        Ok(path) => json!({"name": name, "path": path.to_string_lossy()}),
        Err(error) => json!({"name": name, "text": format!("not saved: {error}")}),
    };
    Ok(all.into_iter().map(described).collect())
}

async fn save_trace(session: &Session, recorder: &Recorder, folder: &Path, failure: &str) -> Result<PathBuf> {
    let id = recorder.finish(Some(failure))?.map(|ended| ended.id).unwrap_or_default();
    let saved = session.call(SaveTrace::new().id(id).out(folder.join("trace.html")).force(true)).await?;
    Ok(saved.data.path.into())
}

/// For a connection that is closed in the middle of its tests.
pub(crate) async fn end_all(tests: &OpenTests) {
    let mut tests = tests.lock().await;
    while let Some(OpenTest { test, outer: (_, recorder) }) = tests.pop() {
        test.end(&CallOptions::default()).await;
        // The outermost test is within the program's own session, if any.
        _ = recorder.filter(|_| !tests.is_empty()).map(|recorder| recorder.discard());
    }
}
