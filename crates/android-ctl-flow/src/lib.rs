//! From a session to a test: recording what is done with a device, showing it, exporting it, and running flows.
//!
//! A [`Recorder`] keeps a session in the state folder. The operations that [`catalog`] adds read it back: as a list of
//! events, a brief for a model, a trace, or a test. A [`Suite`] runs [`Flow`]s, which are written in Maestro's syntax.
//!
//! ```no_run
//! # use android_ctl_core::{Device, Options, default_state_folder};
//! # use android_ctl_flow::Recorder;
//! # async fn record() -> android_ctl_core::Result<()> {
//! let recorder = Recorder::new(default_state_folder()?, "sign-in").trace_into("traces");
//! let device = Device::connect_with(None, Options::default().observer(recorder.clone())).await?;
//! device.tap("Sign in").await?;
//! println!("{:?}", recorder.finish(None)?.and_then(|ended| ended.trace));
//! # Ok(())
//! # }
//! ```
//!
//! Each operation is also a type, which a [`Session`](android_ctl_core::Session) calls:
//!
//! ```no_run
//! # use android_ctl_flow::{ExportSession, Language};
//! # async fn export(session: android_ctl_core::Session) -> android_ctl_core::Result<()> {
//! let test = session.call(ExportSession::new().to(Language::Pytest).name("sign in")).await?;
//! println!("{}", test.data.source);
//! # Ok(())
//! # }
//! ```

mod export;
mod flow;
mod sessions;
mod trace;

pub use android_ctl_core::redact::SECRET_PREFIX;
use android_ctl_core::{catalog::Catalog, quoted};
use android_ctl_support::locked;

pub use self::{
    export::{ExportSession, ExportedTest, Language, TestStart},
    flow::{
        FailedAttempt, Flow, FlowResult, FlowRun, LeftOut, Progress, RunFlow, Selection, StepResult, StepState, Suite,
        SuiteResult, Variables, Workspace,
    },
    sessions::{
        Brief, Ended, ListSessions, OpenSession, Recorder, Redactor, SessionContext, SessionEvent, SessionEventKind,
        SessionEvents, SessionList, SessionPage, SessionProblem, SessionProblemList, SessionProblems, SessionState,
        SessionSummary, ShowSession, ShownSession, keep_secrets,
    },
    trace::SaveTrace,
};

/// Core's operations, those for saved sessions, and `run_flow`.
pub fn catalog() -> Catalog {
    let mut catalog = Catalog::default();
    catalog
        .add::<ListSessions>()
        .add::<ShowSession>()
        .add::<SessionEvents>()
        .add::<SessionProblems>()
        .add::<SessionContext>()
        .add::<SaveTrace>()
        .add::<ExportSession>()
        .add::<RunFlow>();
    catalog
}

/// `text` as part of the name of a trace or a screenshot. Users read these names, so more of the text is kept than the
/// support crate's `file_name_for` keeps.
fn output_file_stem(text: &str) -> String {
    text.chars().take(60).map(|c| if c.is_alphanumeric() || c == '_' { c } else { '-' }).collect()
}

/// A string literal for Python, JavaScript or YAML. It uses single quotes when that avoids escapes, as in selectors.
fn string_literal(text: &str) -> String {
    let escaped = quoted(text);
    let has_only_quotes = text.contains('"') && escaped.len() == text.len() + text.matches('"').count() + 2;
    if has_only_quotes && !text.contains('\'') { format!("'{text}'") } else { escaped }
}

#[cfg(test)]
fn seeded() -> proptest::test_runner::Config {
    let rng_seed = proptest::test_runner::RngSeed::Fixed(1);
    proptest::test_runner::Config { rng_seed, failure_persistence: None, ..Default::default() }
}
