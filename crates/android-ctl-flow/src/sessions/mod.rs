//! Saved sessions: writing them, and reading them back.

pub(crate) mod apps;
mod brief;
mod event;
mod folder;
pub(crate) mod labeller;
mod last_screen;
mod open;
mod operations;
mod recorder;
mod secrets;
mod series;
mod step;
mod summary;
mod writer;

use android_ctl_core::{
    Risk,
    catalog::{Category, Info},
};

pub(crate) use self::{
    event::{Event, EventData, Header, SavedStep, SavedView, StepTrace},
    folder::SavedSession,
    last_screen::is_for_a_toast,
};
pub(crate) use android_ctl_core::redact::MASK;
pub use android_ctl_core::redact::Redactor;

pub use self::{
    brief::{Brief, SessionContext},
    open::OpenSession,
    operations::{
        ListSessions, SessionEvent, SessionEventKind, SessionEvents, SessionList, SessionPage, SessionProblemList,
        SessionProblems, ShowSession, ShownSession,
    },
    recorder::{Ended, Recorder},
    secrets::keep_secrets,
    summary::{SessionProblem, SessionState, SessionSummary},
};

/// The `Info` of an operation that reads a saved session, which is its first parameter.
pub(crate) const fn session_operation(name: &'static str) -> Info {
    Info::new(name, Category::Sessions, Risk::Read).on_this_computer().positional(1)
}
