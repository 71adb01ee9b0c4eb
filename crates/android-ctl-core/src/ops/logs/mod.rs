//! Logs, crashes and events: the operations behind [`Device`](crate::Device)'s and [`Session`](crate::Session)'s
//! methods, and their results.

mod app_feed;
mod bookmark;
mod clear;
mod entry;
mod events;
mod filter;
mod finder;
mod first_frame;
mod follow;
mod history;
mod http_calls;
pub(crate) mod problems;
mod read;

pub(crate) use self::{
    app_feed::feed,
    bookmark::{Bookmark, read_on},
    first_frame::first_frame,
};
pub use self::{
    clear::ClearLogs,
    entry::Log,
    events::{EventBatch, Events, FollowEvents},
    follow::FollowLogs,
    http_calls::HttpCalls,
    problems::{ProblemList, Problems},
    read::ReadLogs,
};
pub use crate::android::{
    event::Event,
    events::EventKind,
    http_log::{CallState, HttpCall},
    log_entry::LogEntry,
    logcat::{Buffer, Level},
    problems::{Cause, Problem, ProblemKind},
};
use crate::{
    engine::Catalog,
    types::{Error, Result},
};

const LARGEST_LIMIT: u32 = 10_000;

pub(crate) fn register(catalog: &mut Catalog) {
    catalog
        .add::<ReadLogs>()
        .add::<FollowLogs>()
        .add::<ClearLogs>()
        .add::<Problems>()
        .add::<HttpCalls>()
        .add::<Events>()
        .add::<FollowEvents>();
}

fn limit(given: Option<u32>, default: u32) -> Result<usize> {
    match given.unwrap_or(default) {
        limit @ 1..=LARGEST_LIMIT => Ok(limit as usize),
        _ => Err(Error::invalid(format!("`limit` must be from 1 to {LARGEST_LIMIT}"))),
    }
}
