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

mod export;
mod flow;
mod sessions;
mod trace;

pub use android_ctl_core::redact::SECRET_PREFIX;
use android_ctl_core::{catalog::Catalog, quoted};
use android_ctl_support::locked;

pub use self::{
    flow::{Flow, FlowResult, Progress, StepResult, StepState, Suite, SuiteResult, Variables},
    sessions::{Ended, Recorder, Redactor},
};

/// Core's operations, and those for saved sessions.
pub fn catalog() -> Catalog {
    let mut catalog = Catalog::default();
    sessions::register(&mut catalog);
    catalog.add::<trace::SaveTrace>().add::<export::ExportSession>();
    catalog
}

/// `text` as part of a file's name, on any system.
fn file_name_for(text: &str) -> String {
    text.chars().take(60).map(|c| if c.is_alphanumeric() || c == '_' { c } else { '-' }).collect()
}

/// As a string of Python, JavaScript or YAML: in single quotes where that spares escapes, as it does for selectors.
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
