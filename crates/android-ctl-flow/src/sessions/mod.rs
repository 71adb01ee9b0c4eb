//! Saved sessions: writing them, and reading them back.

mod brief;
mod digest;
mod event;
mod folder;
mod operations;
mod recorder;
mod redact;
mod series;
mod step;
mod writer;

use android_ctl_core::{
    Risk,
    catalog::{Catalog, Category, Info},
};

pub(crate) use self::{
    event::{Event, Header, SavedStep, SavedView, Traced, What},
    folder::Saved,
    redact::MASK,
};
pub use self::{
    recorder::{Ended, Recorder},
    redact::Redactor,
};

pub(crate) fn register(catalog: &mut Catalog) {
    catalog.add::<operations::ListSessions>().add::<operations::ShowSession>().add::<operations::SessionEvents>();
    catalog.add::<operations::SessionProblems>().add::<brief::SessionContext>();
}

/// For an operation whose first parameter is a session.
pub(crate) const fn reading(name: &'static str) -> Info {
    Info::new(name, Category::Sessions, Risk::Read).on_this_computer().positional(1)
}
