//! Saved sessions: writing them, and reading them back.

mod brief;
mod digest;
mod event;
mod folder;
mod operations;
mod recorder;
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
};
pub(crate) use android_ctl_core::redact::MASK;
pub use android_ctl_core::redact::Redactor;

pub use self::recorder::{Ended, Recorder};

pub(crate) fn register(catalog: &mut Catalog) {
    catalog.add::<operations::ListSessions>().add::<operations::ShowSession>().add::<operations::SessionEvents>();
    catalog.add::<operations::SessionProblems>().add::<brief::SessionContext>();
}

/// For an operation whose first parameter is a session.
pub(crate) const fn reading(name: &'static str) -> Info {
    Info::new(name, Category::Sessions, Risk::Read).on_this_computer().positional(1)
}
